"""Finds the windows in which a feature cannot be known, because it was declared too late."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from datetime import UTC, datetime

from hexlake.base.period import Period, minute_start
from hexlake.config.feature_set import FeatureSet
from hexlake.lake.feature_record import Unknown, Unrecorded
from hexlake.lake.schema import Schema

# With more in one period, all of a side's products count as unknown. That keeps the record small.
_MOST_PRODUCTS = 200


def unrecorded(schema: Schema, wanted: FeatureSet) -> tuple[Unrecorded, ...]:
    """For the schema once it has the wanted set. `events` must have the measures' columns."""
    had, has = (
        {(measure.name, side) for measure in features.measures for side in measure.sides}
        for features in (schema.features, wanted)
    )
    spans = [span for span in schema.record.unrecorded if (span.measure, span.side) in has]
    for measure, side in sorted(has - had):
        spans += _find(schema, measure, side, datetime.now(UTC), Period())
    return tuple(spans)


def beyond_events(schema: Schema, wanted: FeatureSet) -> tuple[Unknown, ...]:
    """For the schema once it has the wanted set."""
    found = []
    for side in wanted.sides:
        had = {column.name for column in schema.features.columns_of(side)}
        has = [column.name for column in wanted.columns_of(side)]
        found += [
            replace(each, names=tuple(name for name in each.names if name in has))
            for each in schema.record.beyond_events
            if each.side == side
        ]
        products = defaultdict(list)
        for row in schema.run("expired_events", side=side, uses_counts=not schema.has_own_features):
            products[row["first_minute"], row["last_minute"]].append(row["product"])
        # A batch run leaves whole rows alone, as far as the longest window reaches.
        new = tuple(name for name in has if name not in had)
        found += [
            Unknown(side, new, first, last + wanted.windows[-1], _few(members))
            for (first, last), members in products.items()
        ]
    return tuple(each for each in found if each.names)


def narrow(schema: Schema, side: str, open_from: datetime | None) -> Period | None:
    """Notes that events without a measure have gone, as when their files were loaded anew.

    It makes the windows stale that can now be known, and returns their period. A stream has the
    record in its SQL, so nothing changes for the windows from `open_from` on.
    """
    freed: list[Period] = []
    for span in (span for span in schema.record.unrecorded if span.side == side):
        events = Period(minute_start(span.first_minute), minute_start(span.last_minute + 1))
        if open_from and events.end + schema.features.longest_window > open_from:
            continue
        left = list(_find(schema, span.measure, side, span.stored_until, events))
        if left != [span]:
            periods = list(_freed(span, left, schema.features.windows[-1]))
            for period in periods:
                void_windows(schema, side, period)
            others = [each for each in schema.record.unrecorded if each != span]
            schema.write_record(replace(schema.record, unrecorded=(*others, *left)))
            freed += periods
    return Period(min(p.start for p in freed), max(p.end for p in freed)) if freed else None


def void_windows(schema: Schema, side: str, period: Period) -> None:
    """Makes the stored windows stale, as a batch run does before it writes them."""
    # One is skipped: a stream may have taken it, and not logged anything yet.
    revision = schema.run("next_revision")[0]["revision"] + 1
    schema.run("void_windows", side=side, revision=revision, **period.placeholders())


def _freed(span: Unrecorded, left: list[Unrecorded], longest_window: int) -> Iterator[Period]:
    """The windows in which some column was unknown, and is no longer."""
    before = span.windows(longest_window)
    if not left:
        yield before
    if left and left[0].first_minute > span.first_minute:
        yield Period(before.start, minute_start(left[0].first_minute + 1))
    if left and left[0].last_minute < span.last_minute:
        yield Period(minute_start(left[0].last_minute + 1), before.end)


def _find(
    schema: Schema, measure: str, side: str, stored_until: datetime, period: Period
) -> Iterator[Unrecorded]:
    rows = schema.run(
        "unrecorded_minutes",
        measure=measure,
        side=side,
        stored_until=stored_until,
        **period.placeholders(),
    )
    return (Unrecorded(measure, side, stored_until, **row) for row in rows)


def _few(products: list[str]) -> tuple[str, ...] | None:
    return tuple(sorted(products)) if len(products) <= _MOST_PRODUCTS else None
