"""Recomputes the counts, and whole hours of `features`, from `events`."""

from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import nullcontext
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Any

from hexlake.base.background import in_background
from hexlake.base.console import first_few, plural, say, step, warn
from hexlake.base.period import HOUR, Period, show_time
from hexlake.base.templates import Values
from hexlake.lake.frozen_windows import FROM_COUNTS, Frozen
from hexlake.lake.recounting import minutes_held, recount, repair_doubled
from hexlake.lake.schema import Schema
from hexlake.lake.stale_hours import stale_hours
from hexlake.lake.stream_frontier import first_open_windows, first_owned_window
from hexlake.lake.summaries import MOST_ROWS_READ, summarise
from hexlake.lake.unknown_features import narrow
from hexlake.lake.writer import Writer

# Iceberg's sink buffers a row group for every hour of its job, so this bounds the heap.
HOURS_PER_JOB = 12

# Ours buffers none, and keeps up to 200 files open.
_HOURS_PER_JOB_BY_COLUMN = 7 * 24


@dataclass(frozen=True)
class Recomputed:
    hours: int = 0
    rows: int = 0

    #: The products whose features stayed as they were somewhere, because of retention.
    frozen: Sequence[str] = ()
    minutes_counted: int = 0

    def mention_frozen(self) -> None:
        if self.frozen:
            warn(
                f"Retention has removed data of this period, for {first_few(self.frozen)}. "
                "The counts, features and rollups that would need it stay as they are."
            )


def recompute(
    writer: Writer, side: str, period: Period, *, even_if_fresh: bool = False
) -> Recomputed:
    """Recomputes the stale hours that the period touches. It can be killed and run again."""
    schema = writer.schema
    summarised = in_background(summarise, schema)
    stream_start = first_open_windows(schema).get(side)
    if not even_if_fresh and (freed := narrow(schema, side, stream_start)):
        period = Period(min(period.start, freed.start), max(period.end, freed.end))
    period = period.whole_hours().until_now()
    frozen = Frozen(schema, side, period)
    summarised.result()
    if even_if_fresh:
        schema.run("unmark_counts_only", side=side, **period.placeholders())
    if frozen.has_expired_minutes and not schema.record.is_changing:
        values = {"side": side, "even_if_fresh": even_if_fresh, **period.placeholders()}
        if schema.run("restore_hours", **values)[0]["rows"]:
            # An expired hour's windows lie in two partitions.
            period = Period(period.start - HOUR, period.end + HOUR).until_now()
            frozen = Frozen(schema, side, period)
    if stream_start:
        period = _before_stream(schema, side, period, first_owned_window(schema, stream_start))
    if period.end - period.start <= _most_hours(frozen, period) * HOUR:
        writer.prepare_job(frozen.job(period), **_job_values(side, period))
    stored_files = in_background(schema.run, "feature_files", side=side)
    minutes, events_before = minutes_held(schema, period), schema.run("events_version")
    counting = in_background(recount, schema, side, minutes, even_if_fresh=even_if_fresh)
    revision, hours = _claim(schema, side, period, even_if_fresh)
    events_claimed = schema.run("events_version")
    with step(f"Counting the {side} events") if not counting.done() else nullcontext():
        counted = counting.result()
    if hours and events_claimed != events_before:
        # The counts must have every event that the claimed digests have.
        counted += recount(schema, side, minutes)
    done = Recomputed()
    if hours:
        done = _compute(writer, side, period, hours, frozen, revision, stored_files.result())
    return replace(done, frozen=frozen.products, minutes_counted=counted)


def _before_stream(schema: Schema, side: str, period: Period, limit: datetime) -> Period:
    if limit >= period.end:
        return period
    if stale_hours(schema, {side: period.end}, max(period.start, limit))[side].features:
        since = f" from {show_time(limit)} UTC on" if limit > Period().start else ""
        say(
            f"The stream owns the {side} hours{since}, so they stay stale for now. Run "
            "`hexlake backfill` once it has passed them, or after `hexlake stream reset`."
        )
    return Period(period.start, limit)


def _claim(
    schema: Schema, side: str, period: Period, even_if_fresh: bool
) -> tuple[int, list[datetime]]:
    """The revision, and the hours that are logged as begun under it."""
    # One is skipped: a stream may have taken it, and not logged anything yet.
    revision = schema.run("next_revision")[0]["revision"] + 1
    claimed = schema.run(
        "begin_hours",
        side=side,
        revision=revision,
        even_if_fresh=even_if_fresh,
        **period.placeholders(),
    )
    return revision, [row["hour_start"] for row in claimed]


def _compute(
    writer: Writer,
    side: str,
    period: Period,
    hours: list[datetime],
    frozen: Frozen,
    revision: int,
    files: list[dict[str, Any]],
) -> Recomputed:
    schema, done = writer.schema, Recomputed()
    kept = {file["hour_start"] for file in files} | counts_only_among(schema, side, hours)
    with step(f"Computing {plural(len(hours), 'hour')} of {side} features") as update:

        def show_progress() -> None:
            rows = done.rows + writer.rows_written()
            update(f"{plural(rows, 'row')} written, {done.hours} of {len(hours)} hours done")

        for group in group_hours(hours, kept, _most_hours(frozen, Period(min(hours), period.end))):
            span = Period(group[0], min(group[-1] + HOUR, period.end))
            rows = _replace(writer, frozen.job(span), side, span, files, show_progress)
            if rows > MOST_ROWS_READ:
                summarise(schema, "features")
            schema.run("finish_hours", side=side, revision=revision, **span.placeholders())
            done = Recomputed(done.hours + len(group), done.rows + rows)
    schema.stack.home.work_mark().touch()
    return done


def counts_only_among(schema: Schema, side: str, hours: Sequence[datetime]) -> set[datetime]:
    """The hours in the gaps between these that must not get feature rows."""
    span = Period(min(hours), max(hours) + HOUR)
    if span.end - span.start == len(hours) * HOUR:
        return set()
    rows = schema.run("counts_only_hours", side=side, **span.placeholders())
    return {row["hour_start"] for row in rows}


def _most_hours(frozen: Frozen, span: Period) -> int:
    return _HOURS_PER_JOB_BY_COLUMN if frozen.job(span) == FROM_COUNTS else HOURS_PER_JOB


def group_hours(
    hours: Sequence[datetime], kept: Collection[datetime], most: int
) -> Iterator[list[datetime]]:
    """Groups hours into jobs. A job spans gaps, but no hour that is to stay as it is."""
    wanted = set(hours)
    group: list[datetime] = []
    for hour in sorted(wanted.union(kept)):
        if hour in wanted:
            group.append(hour)
        if group and (hour not in wanted or len(group) == most):
            yield group
            group = []
    if group:
        yield group


def _job_values(side: str, span: Period) -> Values:
    return {"side": side, **span.placeholders()}


def _replace(
    writer: Writer,
    job: str,
    side: str,
    span: Period,
    files_before: list[dict[str, Any]],
    show_progress: Callable[[], None],
) -> int:
    """Returns the number of rows that the span now has."""
    schema = writer.schema
    writer.run_job(job, show_progress, **_job_values(side, span))
    while job == FROM_COUNTS and repair_doubled(schema, side, span):
        writer.run_job(job, show_progress, **_job_values(side, span))
    files = [file for file in schema.run("feature_files", side=side) if file["hour_start"] in span]
    # An overwrite leaves alone the hours that got no row. They still have their old files.
    old_paths = {file["file_path"] for file in files_before}
    for hour in {file["hour_start"] for file in files if file["file_path"] in old_paths}:
        schema.run("empty_hours", side=side, **Period(hour, hour + HOUR).placeholders())
    return sum(file["record_count"] for file in files if file["file_path"] not in old_paths)
