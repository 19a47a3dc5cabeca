"""Counts the events of stale minutes again, in Trino. It can be killed and run again."""

from hexlake.base.period import MINUTE, Period
from hexlake.lake.schema import Schema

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
