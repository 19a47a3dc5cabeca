"""Compacts hours of `features` by computing them anew, which is quicker than sorting their rows."""

from collections.abc import Sequence
from datetime import datetime

from hexlake.base.period import HOUR, Period
from hexlake.lake.frozen_windows import FROM_COUNTS, Frozen
from hexlake.lake.recounting import repair_doubled
from hexlake.lake.stale_hours import stale_hours
from hexlake.lake.stream_frontier import settled_ends
from hexlake.lake.writer import Writer
from hexlake.maintenance.compaction import Partition

_HOURS_PER_JOB = 24


def rewrite(writer: Writer, partitions: Sequence[Partition]) -> list[Partition]:
    """Takes those whose counts give just the rows that they have, and returns the others.

    No row changes, so nothing is logged, and the rollups and the online store stay as they are.
    """
    done: set[tuple[str, datetime]] = set()
    for side in writer.schema.sides:
        hours = [each.closed_hour for each in partitions if each.side == side and each.closed_hour]
        for span in _spans(_following_from_counts(writer, side, hours)):
            writer.run_job(FROM_COUNTS, side=side, **span.placeholders())
            while repair_doubled(writer.schema, side, span):
                writer.run_job(FROM_COUNTS, side=side, **span.placeholders())
            done |= {(side, hour) for hour in hours if hour in span}
    return [each for each in partitions if (each.side, each.closed_hour) not in done]


def _following_from_counts(writer: Writer, side: str, hours: list[datetime]) -> list[datetime]:
    """Those that are neither stale nor final, and whose windows hold no stale counts."""
    schema = writer.schema
    if not hours or schema.has_own_features or schema.record.is_changing:
        return []
    frozen = Frozen(schema, side, Period(min(hours), max(hours) + HOUR))
    stale = stale_hours(schema, {side: settled_ends(schema)[side]})[side]
    reach = HOUR + schema.features.longest_window
    return [
        hour
        for hour in hours
        if frozen.job(Period(hour, hour + HOUR)) == FROM_COUNTS
        and hour not in stale.features
        and not any(hour - reach < other <= hour for other in stale.counts)
    ]


def _spans(hours: list[datetime]) -> list[Period]:
    spans: list[Period] = []
    for hour in sorted(hours):
        if spans and spans[-1].end == hour and hour - spans[-1].start < _HOURS_PER_JOB * HOUR:
            spans[-1] = Period(spans[-1].start, hour + HOUR)
        else:
            spans.append(Period(hour, hour + HOUR))
    return spans
