"""A time whose day and time of day are in two columns."""

import re
from collections.abc import Callable, Iterable
from datetime import UTC, date, time, timedelta, tzinfo
from functools import cached_property

from hexlake.base.time_spellings import is_clock_alone
from hexlake.base.times import TimeParser

# What exports add to a day alone, and to a time of day alone.
_MIDNIGHT = re.compile(
    r"[T ]+(0?0:00(:00([.,]0+)?)?( ?AM)?|12:00(:00(\.0+)?)?\s?AM) ?(Z|UTC|[+-]\d\d(:?\d\d)?)?$",
    re.IGNORECASE,
)
_ISO_DAY = re.compile(r"^\d{4}-\d\d-\d\d[T ]")
_FILLER_DAY = re.compile(r"^(1899-12-3[01]|1900-01-01|12/30/1899|30[./]12[./]1899)[T ]")

# With the days that pandas and Python write before a duration.
_HOURS = re.compile(r"(?:(\d) days?,? )?([0-3]?\d|4[0-7])(:\d\d.*)", re.ASCII)
_DIGITS = re.compile(r"(\d{3,6})(\.0)?", re.ASCII)
_EPOCH = re.compile(r"\d{10,19}(\.0)?", re.ASCII)


def is_time_of_day(value: object) -> bool:
    text = _FILLER_DAY.sub("", str(value).strip())
    return isinstance(value, timedelta) or is_clock_alone(re.sub(r"^\d days?,? ", "", text))


class DayAndClock:
    def __init__(self, zone: tzinfo, all_clocks: Callable[[], Iterable[object]]) -> None:
        self._zone = zone
        self._all_clocks = all_clocks

    def join(self, day: object, clock: object, *, has_format: bool) -> tuple[str, int]:
        """As one text, and the days to add to it: 25:10 is 01:10 of the next, as in GTFS."""
        text, days = _ISO_DAY.sub("", _FILLER_DAY.sub("", str(clock).strip())), 0
        if hours := _HOURS.fullmatch(text):
            days, hour = divmod(24 * int(hours[1] or 0) + int(hours[2]), 24)
            text = f"{hour:02}{hours[3]}"
        elif not has_format and (digits := _DIGITS.fullmatch(text)):
            text = digits[1].zfill(self._clock_digits)
        return f"{self._day(day)} {text}", days

    def _day(self, value: object) -> str:
        if isinstance(value, date):
            return f"{value:%Y-%m-%d}"
        text = _MIDNIGHT.sub("", str(value).strip())
        # Parquet keeps a local midnight as its instant in UTC.
        is_instant = _EPOCH.fullmatch(text) or text.endswith("Z")
        if is_instant and (instant := TimeParser(UTC).parse(text)):
            both = (instant.astimezone(zone) for zone in (UTC, self._zone))
            return next((f"{each:%Y-%m-%d}" for each in both if each.time() == time()), text)
        return text.removesuffix(".0")

    @cached_property
    def _clock_digits(self) -> int:
        """1405 is 00:14:05 in a column that has seconds. It reads the whole file once more."""
        found = (_DIGITS.fullmatch(str(clock).strip()) for clock in self._all_clocks())
        return 6 if any(digits and len(digits[1]) > 4 for digits in found) else 4
