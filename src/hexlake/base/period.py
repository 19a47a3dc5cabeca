"""A stretch of time."""

from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

from hexlake.base.errors import UsageError
from hexlake.base.templates import Value
from hexlake.base.times import EARLIEST, LATEST, find_zone, parse_bound

MINUTE = timedelta(minutes=1)
HOUR = timedelta(hours=1)

#: The times of a first and a last event.
Span = tuple[datetime, datetime]


@dataclass(frozen=True)
class Period:
    """From `start` up to, and without, `end`."""

    start: datetime = EARLIEST
    end: datetime = LATEST

    @classmethod
    def from_flags(cls, start: str | None, end: str | None, timezone: str) -> "Period":
        zone = find_zone(timezone)
        period = cls(
            EARLIEST if start is None else parse_bound("--from", start, zone),
            LATEST if end is None else parse_bound("--to", end, zone),
        )
        if period.start >= period.end:
            raise UsageError(f"--to '{end}' must be later than --from '{start or 1970}'.")
        return period

    def __contains__(self, instant: datetime) -> bool:
        return self.start <= instant < self.end

    def whole_hours(self) -> "Period":
        """Widened to the hours of UTC that it touches."""
        last = floor_hour(self.end - timedelta(microseconds=1))
        return Period(floor_hour(self.start), last + HOUR)

    def until_now(self) -> "Period":
        """Cut so that, as a range of window ends, it holds none in the future."""
        next_minute = datetime.now(UTC).replace(second=0, microsecond=0) + MINUTE
        return Period(self.start, min(self.end, next_minute))

    def placeholders(self) -> dict[str, Value]:
        return {"from": self.start, "to": self.end}


def floor_hour(instant: datetime) -> datetime:
    return instant.astimezone(UTC).replace(minute=0, second=0, microsecond=0)


def minute_start(minute: int) -> datetime:
    """Takes a number of minutes since 1970."""
    return EARLIEST + minute * MINUTE


def show_time(instant: datetime) -> str:
    return f"{instant.astimezone(UTC):%Y-%m-%d %H:%M}"
