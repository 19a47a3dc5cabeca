"""Parses times, to the microsecond."""

import re
from collections.abc import Callable
from datetime import UTC, date, datetime, time, timedelta, timezone, tzinfo
from decimal import Decimal
from functools import cache
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError, available_timezones

from hexlake.base.errors import UsageError
from hexlake.base.time_formats import TimeFormat
from hexlake.base.time_spellings import DateOrder, read_date, split_time

# Times outside these are taken for placeholders, such as 1900-01-01 or 9999-12-31.
EARLIEST = datetime(1970, 1, 1, tzinfo=UTC)
LATEST = datetime(9999, 1, 1, tzinfo=UTC)

_ISO = re.compile(
    r"(\d{4})-(\d\d)-(\d\d)[Tt ](\d\d):(\d\d)(?::(\d\d)(?:[.,](\d+))?)?"
    r" ?(?:(Z|z|UTC|GMT)|([+-])(\d\d)(?::?([0-5]\d))?)?",
    re.ASCII,
)
_NUMBER = re.compile(r"\d{9,20}([.,]\d+)?|\d([.,]\d+)?[eE]\+?\d\d?", re.ASCII)

# 20160131140005, with or without seconds and milliseconds. No epoch number of our times is so.
_ALL_DIGITS = re.compile(r"((?:19|20)\d{6})(\d{4}|\d{6}|\d{9})(?:\.0)?", re.ASCII)

# Epoch numbers are read from 1989 on. That keeps the four units apart, and keeps a number such as
# 20160101 from passing for a time in 1970.
_EPOCH_SECONDS = (600_000_000, 100_000_000_000)

# Excel shows a long number like this, and saves what it shows. So do awk and C's %g.
ROUNDED_NUMBER = re.compile(r"\d([.,]\d{1,5})?[eE]\+\d\d", re.ASCII)

UTC_NAMES = {"Z", "UT", "UTC", "GMT"}

# No zone lies outside these. What does is something else, such as the end of 14:00-16:00.
_OFFSETS = (timedelta(hours=-12), timedelta(hours=14))


class TimeParser:
    def __init__(
        self,
        zone: tzinfo,
        time_format: str | None = None,
        date_order: Callable[[], DateOrder] | None = None,
    ) -> None:
        """`date_order` is asked once a date needs it. Without it, such a date is no time."""
        self._zone = zone
        self._format = time_format and TimeFormat(time_format)
        self._date_order = date_order

        #: Of the last time that was read: local, repeated or skipped, or None if it had a zone.
        self.locality: str | None = None

        #: Of the last time that was read in another zone than UTC.
        self.offset: timedelta | None = None

        #: Whether any time has needed the zone, and the format.
        self.has_used_zone = self.has_used_format = False

    def parse(self, value: object, days_later: int = 0) -> datetime | None:
        """The instant in UTC, or None if the value is no time. The days are the calendar's."""
        self.locality = None
        try:
            written = self._as_written(value)
            if written is None:
                return None
            if days_later:
                written += timedelta(days=days_later)
            if written.tzinfo is None:
                written = self._local(written)
            if offset := written.utcoffset():
                if not _OFFSETS[0] <= offset <= _OFFSETS[1]:
                    return None
                self.offset = offset
            instant = written.astimezone(UTC)
        except (ValueError, OverflowError):
            return None
        return instant if EARLIEST <= instant < LATEST else None

    def _as_written(self, value: object) -> datetime | None:
        text = str(value).strip()
        # A typed time, as in a workbook, needs no format.
        if self._format and not isinstance(value, datetime):
            self.has_used_format = True
            return self._format.read(text)
        if match := _ISO.fullmatch(text):
            return _from_iso(match)
        if match := _ALL_DIGITS.fullmatch(text):
            day, clock = match.groups()
            return self._from_spelling(f"{day} {clock[:6]}.{clock[6:]}".rstrip("."))
        if _NUMBER.fullmatch(text):
            is_rounded = ROUNDED_NUMBER.fullmatch(text)
            return None if is_rounded else _from_epoch(Decimal(text.replace(",", ".")))
        return self._from_spelling(text)

    def _local(self, naive: datetime) -> datetime:
        """A time that daylight saving repeats or skips takes the offset before the change."""
        local = naive.replace(tzinfo=self._zone)
        self.locality, self.has_used_zone = "local", True
        before, after = local.utcoffset(), local.replace(fold=1).utcoffset()
        if before is not None and after is not None and before != after:
            self.locality = "repeated" if before > after else "skipped"
        return local

    def _from_spelling(self, text: str) -> datetime | None:
        parts = split_time(text)
        if parts is None:
            return None
        day = date(*parts.date) if parts.date else None
        if parts.undecided and self._date_order:
            day = read_date(parts.undecided, self._date_order())
        if day is None:
            return None
        naive = datetime.combine(day, time(*parts.clock))
        name = parts.zone_name
        if name is None or name.upper() in UTC_NAMES:
            if parts.offset_minutes is None:
                return naive.replace(tzinfo=UTC if name else None)
            return naive.replace(tzinfo=timezone(timedelta(minutes=parts.offset_minutes)))
        if parts.offset_minutes is not None:
            return None
        if "/" in name:
            return naive.replace(tzinfo=ZoneInfo(name)) if name in _zone_names() else None
        # An abbreviation such as CST or IST means several zones, so it must be that of --timezone.
        self.has_used_zone = True
        both = (naive.replace(tzinfo=self._zone, fold=fold) for fold in (0, 1))
        return next((local for local in both if local.tzname() == name.upper()), None)


_zone_names = cache(available_timezones)


def _from_iso(match: re.Match[str]) -> datetime:
    year, month, day, hour, minute, second, fraction, utc, sign, hours, minutes = match.groups()
    zone = UTC if utc else None
    if sign:
        offset = timedelta(hours=int(hours), minutes=int(minutes or 0))
        zone = timezone(offset if sign == "+" else -offset)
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
