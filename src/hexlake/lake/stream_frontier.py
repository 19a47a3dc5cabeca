"""Where a stream's part of `features` begins."""

from dataclasses import dataclass
from datetime import UTC, datetime

from hexlake.base.period import MINUTE, Period, floor_hour
from hexlake.lake.schema import Schema
from hexlake.lake.stream_runs import Runs


def complete_through(schema: Schema) -> dict[str, datetime]:
    """By side, the newest window up to which a stream has committed everything."""
    return {row["side"]: row["complete_through"] for row in schema.run("stream_frontier")}


def first_open_window(schema: Schema, side: str) -> datetime | None:
    """The first window that a running or resumable stream may still write. None without one."""
    runs = Runs(schema).all()
    if not runs or side not in runs[-1].closed_before:
        return None
    floor = datetime.fromtimestamp(runs[-1].closed_before[side] / 1000, UTC)
    return max(floor, complete_through(schema).get(side, floor)) + MINUTE


def first_owned_window(schema: Schema, first_open: datetime) -> datetime:
    """The first window that a batch run must leave alone.

    A stream may add rows to its open hour at any moment. One that was stopped with a savepoint has
    nothing left to commit, and will only add later windows.
    """
    return first_open if Runs(schema).all()[-1].is_stopped else floor_hour(first_open)


def settled(schema: Schema, side: str, period: Period) -> Period:
    """The part of a period whose windows should be stored: not future, nor left to a stream."""
    period = period.until_now()
    return Period(period.start, min(period.end, first_open_window(schema, side) or period.end))


@dataclass(frozen=True)
class StaleHours:
    features: list[datetime]
    counts: list[datetime]


def stale_hours(schema: Schema, side: str, *, area_changed: bool) -> StaleHours:
    """A change of area that the schema has yet to adopt makes every hour with events stale."""
    values = {"side": side, **settled(schema, side, Period()).placeholders()}
    if area_changed:
        hours = [row["hour_start"] for row in schema.run("occupied_hours", **values)]
        return StaleHours(hours, hours)
    rows = schema.run("stale_hours", **values)
    return StaleHours(
        [row["hour_start"] for row in rows if row["is_stale"]],
        [row["hour_start"] for row in rows if row["has_stale_counts"]],
    )
