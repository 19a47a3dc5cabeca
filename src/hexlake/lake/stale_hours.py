"""The hours whose stored features or counts do not match the stored events."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime

from hexlake.base.period import Period, floor_hour
from hexlake.base.times import EARLIEST
from hexlake.lake.schema import Schema


@dataclass(frozen=True)
class StaleHours:
    features: list[datetime]
    counts: list[datetime]


def stale_hours(
    schema: Schema, ends: Mapping[str, datetime], start: datetime = EARLIEST
) -> dict[str, StaleHours]:
    """Of the sides in `ends`, each among the windows before its end. One query serves them all."""
    period = Period(start, max(ends.values()))
    rows = schema.run("stale_windows", sides=[{"name": s} for s in ends], **period.placeholders())

    def hours(side: str, kind: str) -> list[datetime]:
        firsts = (row[kind] for row in rows if row["side"] == side)
        return [floor_hour(first) for first in firsts if first and first < ends[side]]

    return {side: StaleHours(hours(side, "features"), hours(side, "counts")) for side in ends}


def stale_in_a_new_area(schema: Schema, ends: Mapping[str, datetime]) -> dict[str, StaleHours]:
    """A change of area that the schema has yet to adopt makes every hour with events stale."""
    found = {}
    for side, end in ends.items():
        rows = schema.run("occupied_hours", side=side, **Period(end=end).placeholders())
        hours = [row["hour_start"] for row in rows]
        found[side] = StaleHours(hours, hours)
    return found
