"""Where a stream's part of `features` begins."""

from datetime import UTC, datetime

from hexlake.base.period import MINUTE, Period, floor_hour
from hexlake.lake.schema import Schema
from hexlake.lake.stream_runs import Runs


def complete_through(schema: Schema) -> dict[str, datetime]:
    """By side, the newest window up to which a stream has committed everything."""
    return {row["side"]: row["complete_through"] for row in schema.run("stream_frontier")}


def first_open_windows(schema: Schema) -> dict[str, datetime]:
    """By side, the first window that a running or resumable stream may still write."""
    runs = Runs(schema).all()
    if not runs:
        return {}
    through, opened = complete_through(schema), {}
    for side, millis in runs[-1].closed_before.items():
        floor = datetime.fromtimestamp(millis / 1000, UTC)
        opened[side] = max(floor, through.get(side, floor)) + MINUTE
    return opened


def first_owned_window(schema: Schema, first_open: datetime) -> datetime:
    """The first window that a batch run must leave alone.

    A stream may add rows to its open hour at any moment. One that was stopped with a savepoint has
    nothing left to commit, and will only add later windows.
    """
    return first_open if Runs(schema).all()[-1].is_stopped else floor_hour(first_open)


def settled_ends(schema: Schema) -> dict[str, datetime]:
    """By side, the first window that need not be stored yet: a future one, or a stream's."""
    now, opened = Period().until_now().end, first_open_windows(schema)
    return {side: min(now, opened.get(side, now)) for side in schema.sides}
