"""Parses times, to the microsecond."""

import re
from datetime import UTC, datetime, timedelta, timezone, tzinfo
from decimal import Decimal
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError, available_timezones

from hexlake.errors import UsageError

# Times outside these are taken for placeholders, such as 1900-01-01 or 9999-12-31.
EARLIEST = datetime(1970, 1, 1, tzinfo=UTC)
LATEST = datetime(9999, 1, 1, tzinfo=UTC)

_ISO = re.compile(
    r"(\d{4})-(\d\d)-(\d\d)[Tt ](\d\d):(\d\d)(?::(\d\d)(?:[.,](\d+))?)?"
    r" ?(?:(Z|z|UTC|GMT)|([+-])(\d\d)(?::?([0-5]\d))?)?",
    re.ASCII,
)
_NUMBER = re.compile(r"\d{9,20}(\.\d+)?|\d(\.\d+)?[eE]\+?\d\d?", re.ASCII)

# Epoch numbers are read from 1989 on. That keeps the four units apart, and keeps a number such as
# 20160101 from passing for a time in 1970.
_EPOCH_SECONDS = (600_000_000, 100_000_000_000)


class TimeParser:
    def __init__(self, zone: tzinfo) -> None:
        self._zone = zone

        #: How many times had no zone of their own.
        self.local_times = 0

    def parse(self, value: object) -> datetime | None:
        """The instant in UTC, or None if the value is no time."""
        text = str(value).strip()
        try:
            if match := _ISO.fullmatch(text):
                instant = self._from_iso(match).astimezone(UTC)
                return instant if EARLIEST <= instant < LATEST else None
        except (ValueError, OverflowError):
            return None
        return _from_epoch(Decimal(text)) if _NUMBER.fullmatch(text) else None

    def _from_iso(self, match: re.Match[str]) -> datetime:
        """A local time that daylight saving repeats or skips takes the offset before the change."""
        year, month, day, hour, minute, second, fraction, utc, sign, hours, minutes = match.groups()
        zone: tzinfo = UTC
        if sign:
            offset = timedelta(hours=int(hours), minutes=int(minutes or 0))
            zone = timezone(offset if sign == "+" else -offset)
        elif not utc:
            zone = self._zone
            self.local_times += 1
        micros = int(fraction[:6].ljust(6, "0")) if fraction else 0
        return datetime(
            int(year), int(month), int(day), int(hour), int(minute), int(second or 0), micros, zone
        )


def _from_epoch(number: Decimal) -> datetime | None:
    for per_second in (1, 10**3, 10**6, 10**9):
        if _EPOCH_SECONDS[0] * per_second <= number < _EPOCH_SECONDS[1] * per_second:
            return EARLIEST + timedelta(microseconds=int(number * 10**6 // per_second))
    return None


def find_zone(name: str) -> ZoneInfo:
    try:
        return ZoneInfo(name)
    except (ZoneInfoNotFoundError, ValueError, OSError) as error:
        wanted = name.lower().replace(" ", "_").rpartition("/")[2]
        alike = sorted(z for z in available_timezones() if z.lower().rpartition("/")[2] == wanted)
        example = alike[0] if alike else "America/New_York"
        raise UsageError(
            f"Unknown time zone '{name}'. Give --timezone an IANA name, such as {example}."
        ) from error


def parse_bound(flag: str, text: str, zone: tzinfo) -> datetime:
    """Reads --from or --to. A date alone means its midnight."""
    instant = TimeParser(zone).parse(
        f"{text} 00:00" if len(text.strip()) == 10 and "-" in text else text
    )
    if instant is None:
        raise UsageError(
            f"{flag} '{text}' is no time. Write it as 2016-01-31 or '2016-01-31 14:00'."
        )
    return instant
