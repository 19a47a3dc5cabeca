"""The times for which a file has no event, and which are too long to be taken for quiet."""

from datetime import date, datetime, timedelta
from itertools import pairwise
from typing import NamedTuple

#: As in sql/lake/operations/finish_load.sql.
LONGEST_QUIET = timedelta(hours=168)


class Moment(NamedTuple):
    time: datetime
    position: int


class Gaps:
    """It holds only the first and the last event of each day, because no gap lies within one."""

    def __init__(self) -> None:
        self._days: dict[date, tuple[Moment, Moment]] = {}

    def add(self, time: datetime, position: int) -> None:
        moment = Moment(time, position)
        first, last = self._days.get(time.date(), (moment, moment))
        self._days[time.date()] = min(first, moment), max(last, moment)

    def found(self) -> list[tuple[Moment, Moment]]:
        """The events before and after each gap, in the order of time."""
        return [
            (before, after)
            for (_, before), (after, _) in pairwise(sorted(self._days.values()))
            if after.time - before.time > LONGEST_QUIET
        ]
