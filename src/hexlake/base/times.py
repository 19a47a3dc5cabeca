"""Parses times, to the microsecond."""

import re
import warnings
from collections.abc import Callable
from contextlib import suppress
from datetime import UTC, date, datetime, time, timedelta, timezone, tzinfo
from decimal import Decimal
from functools import cache
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError, available_timezones

from hexlake.base.errors import UsageError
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

# Epoch numbers are read from 1989 on. That keeps the four units apart, and keeps a number such as
# 20160101 from passing for a time in 1970.
_EPOCH_SECONDS = (600_000_000, 100_000_000_000)

# Excel shows a long number like this, and saves what it shows.
ROUNDED_BY_EXCEL = re.compile(r"\d([.,]\d{1,5})?E\+\d\d", re.ASCII)

#: As a time format: days since the end of 1899.
EXCEL_FORMAT = "excel"

_UTC_NAMES = {"Z", "UT", "UTC", "GMT"}


class TimeParser:
    def __init__(
        self,
        zone: tzinfo,
        time_format: str | None = None,
        date_order: Callable[[], DateOrder] | None = None,
    ) -> None:
        """`date_order` is asked once a date needs it. Without it, such a date is no time."""
        self._zone = zone
        self._format = time_format
        self._date_order = date_order

        #: Of the last time that was read: local, repeated or skipped, or None if it had a zone.
        self.locality: str | None = None

        #: Of the last time that was read in another zone than UTC.
        self.offset: timedelta | None = None

    def parse(self, value: object) -> datetime | None:
        """The instant in UTC, or None if the value is no time."""
        text = str(value).strip()
        self.locality = None
        written: datetime | None
        try:
            # A typed time, as in a workbook, needs no format.
            if self._format and not isinstance(value, datetime):
                written = _by_format(text, self._format)
            elif match := _ISO.fullmatch(text):
                written = _from_iso(match)
            elif _NUMBER.fullmatch(text):
                is_rounded = ROUNDED_BY_EXCEL.fullmatch(text)
                return None if is_rounded else _from_epoch(Decimal(text.replace(",", ".")))
            else:
                written = self._from_spelling(text)
            if written is None:
                return None
            if written.tzinfo is None:
                written = self._local(written)
            self.offset = written.utcoffset() or self.offset
            instant = written.astimezone(UTC)
        except (ValueError, OverflowError):
            return None
        return instant if EARLIEST <= instant < LATEST else None

    def _local(self, naive: datetime) -> datetime:
        """A time that daylight saving repeats or skips takes the offset before the change."""
        local = naive.replace(tzinfo=self._zone)
        self.locality = "local"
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
        if name is None or name.upper() in _UTC_NAMES:
            if parts.offset_minutes is None:
                return naive.replace(tzinfo=UTC if name else None)
            return naive.replace(tzinfo=timezone(timedelta(minutes=parts.offset_minutes)))
        if parts.offset_minutes is not None:
            return None
        if "/" in name:
            return naive.replace(tzinfo=ZoneInfo(name)) if name in _zone_names() else None
        # An abbreviation such as CST or IST means several zones, so it must be that of --timezone.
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


def _by_format(text: str, time_format: str) -> datetime:
    if time_format == EXCEL_FORMAT:
        # To the millisecond, which is all that such a number holds.
        millis = round(float(text.replace(",", ".")) * 86_400_000)
        return datetime.fromisoformat("1899-12-30") + timedelta(milliseconds=millis)
    return datetime.strptime(text, time_format)  # noqa: DTZ007


def check_format(time_format: str) -> None:
    """Python would fill in whatever a format leaves out, without a word."""
    if time_format == EXCEL_FORMAT:
        return
    sample = datetime(2016, 11, 30, 17, tzinfo=UTC)
    with suppress(ValueError, re.error), warnings.catch_warnings(action="ignore"):
        read = _by_format(sample.strftime(time_format), time_format)
        if read.replace(tzinfo=UTC) == sample and "%Z" not in time_format:
            return
    raise UsageError(
        f"--time-format '{time_format}' must have the year, month, day and hour in Python's "
        "strptime codes, as in '%d.%m.%Y %H:%M'. %I needs %p, and a zone must be %z."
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
