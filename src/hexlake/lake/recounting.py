"""Counts the events of stale minutes again, in Trino. It can be killed and run again."""

from hexlake.base.period import MINUTE, Period
from hexlake.lake.schema import Schema
from hexlake.lake.stream_runs import Runs

# Trino holds an entry in memory for each actor and minute of one statement.
_EVENTS_PER_STATEMENT = 2_000_000


def recount(schema: Schema, side: str, period: Period, *, even_if_fresh: bool = False) -> int:
    """Takes a period of the minutes' ends, and returns how many minutes it counted."""
    stale = schema.keep_books(
        "counts/stale_periods",
        side=side,
        even_if_fresh=even_if_fresh,
        most_events=_EVENTS_PER_STATEMENT,
        **period.placeholders(),
    )
    for part in stale:
        schema.run_file(
            "sql/lake/counts/recount.sql",
            side=side,
            even_if_fresh=even_if_fresh,
            **Period(part["first_window"], part["last_window"] + MINUTE).placeholders(),
        )
    return sum(part["minutes"] for part in stale)


def minutes_held(schema: Schema, windows: Period) -> Period:
    """The ends of the minutes that these windows hold."""
    return Period(windows.start - schema.features.longest_window + MINUTE, windows.end)


def repair_doubled(schema: Schema, side: str, windows: Period) -> bool:
    """Whether a job may just have read some counts twice. It must then run again.

    A stream commits each table apart, so its counts can come after the log has called them due.
    """
    held = minutes_held(schema, windows)
    if Runs(schema).all() and schema.keep_books("counts/doubled", side=side, **held.placeholders()):
        return recount(schema, side, held) > 0
    return False
