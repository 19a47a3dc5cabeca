"""Splits the usual ways to write a time into their parts."""

import re
from datetime import date
from enum import StrEnum
from functools import lru_cache
from typing import NamedTuple

_MONTH_NAMES = (
    *("january", "february", "march", "april", "may", "june"),
    *("july", "august", "september", "october", "november", "december"),
)
_MONTHS = {"sept": 9} | {
    spelling: number for number, name in enumerate(_MONTH_NAMES, 1) for spelling in (name, name[:3])
}

_WEEKDAY = r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? +)?"
_MONTH = r"(?P<month>[a-z]{3,9})\.?"
_DAY = r"(?P<day>\d\d?)(?:st|nd|rd|th|\.)?"
_YEAR = r"(?P<year>\d{4}|\d\d)"
_THEN = r"(?:[T_:-]|,? +(?:at |- )?)"
_CLOCK = (
    # Not 14:05.3, which is how a spreadsheet shows minutes and seconds.
    r"(?P<hour>\d\d?)(?:(?P<colon>[:.])(?P<minute>\d\d?)"
    r"(?:(?P=colon)(?P<second>\d\d?)(?:[.,:](?P<fraction>\d+))?)?)?"
    # Not the start of America/Chicago.
    r"(?: ?(?P<half>[ap])\.? ?m(?![a-z]*/)\.?)?"
)
_ZONE = (
    r"(?: ?(?P<zone>[a-z]{1,5}|[a-z]+/[a-z_/-]+))?"
    r"(?: ?(?P<sign>[+-])(?P<hours>\d\d?)(?::?(?P<minutes>[0-5]\d))?"
    # A name after an offset adds nothing.
    r"(?: [a-z]{2,5}| ?\([^()]*\)|\[[^\]]*\])?)?"
)
_DATES = (
    r"(?P<year>\d{4})(?P<mark>[-/.])(?P<month>\d\d?|[a-z]{3,9})(?P=mark)(?P<day>\d\d?)\.?",
    r"(?P<first>\d\d?)(?P<mark>[-/.]) ?(?P<middle>\d\d?)(?P=mark) ?(?P<last>\d{4}|\d\d?)\.?",
    rf"{_DAY}[-/ ]?{_MONTH}[-/, ]{{0,2}}{_YEAR}",
    rf"{_MONTH}[-/ ]{_DAY}[-/, ]{{1,2}}{_YEAR}",
)
_FORMS = [
    re.compile(form, re.ASCII | re.IGNORECASE)
    for form in (
        *(_WEEKDAY + day + _THEN + _CLOCK + _ZONE for day in _DATES),
        # As C's ctime and Java's Date have it.
        rf"{_WEEKDAY}{_MONTH} +{_DAY} {_CLOCK}{_ZONE} (?P<year>\d{{4}})",
        r"(?P<year>\d{4})(?P<month>\d\d)(?P<day>\d\d)[T _](?P<hour>\d\d):?(?P<minute>\d\d)"
        rf"(?::?(?P<second>\d\d)(?:[.,](?P<fraction>\d+))?)?{_ZONE}",
    )
]
_CLOCK_ALONE = re.compile(_CLOCK + _ZONE, re.ASCII | re.IGNORECASE)

# Spreadsheets and Java put narrow or unbreakable spaces before AM and PM.
_SPACES = re.compile(r"\s+")
_LONGEST = 100

#: Three numbers of a date as they are written, whose order the text does not tell.
Undecided = tuple[str, str, str]


class DateOrder(StrEnum):
    DMY = "dmy"
    MDY = "mdy"
    YMD = "ymd"


class Parts(NamedTuple):
    #: Year, month and day, unless they are undecided.
    date: tuple[int, int, int] | None
    undecided: Undecided | None

    #: Hour, minute, second and microsecond.
    clock: tuple[int, int, int, int]
    zone_name: str | None
    offset_minutes: int | None


def split_time(text: str) -> Parts | None:
    if len(text) > _LONGEST:
        return None
    text = _SPACES.sub(" ", text)
    match = next(filter(None, (form.fullmatch(text) for form in _FORMS)), None)
    if match is None or (clock := _clock(match)) is None:
        return None
    found = match.groupdict()
    offset = None
    if found["sign"]:
        offset = int(f"{found['sign']}1") * (60 * int(found["hours"]) + int(found["minutes"] or 0))
    if "first" in found:
        numbers = (found["first"], found["middle"], found["last"])
        return Parts(None, numbers, clock, found["zone"], offset)
    month = int(found["month"]) if found["month"].isdigit() else _MONTHS.get(found["month"].lower())
    if month is None:
        return None
    day = (full_year(found["year"]), month, int(found["day"]))
    return Parts(day, None, clock, found["zone"], offset)


def is_clock_alone(text: str) -> bool:
    match = _CLOCK_ALONE.fullmatch(_SPACES.sub(" ", text.strip()))
    return match is not None and ":" in text


def full_year(digits: str) -> int:
    """Two digits are a year from 1970 to 2069."""
    return int(digits) if len(digits) > 2 else 1970 + (int(digits) - 70) % 100


def _clock(match: re.Match[str]) -> tuple[int, int, int, int] | None:
    found = match.groupdict()
    hour, half = int(found["hour"]), (found.get("half") or "").lower()
    if (half and hour > 12) or not (half or found["minute"]):
        return None
    # A number has lost a zero: 14.3 was 14.30, or is 14.3 hours.
    if found.get("colon") == "." and len(found["minute"]) == 1 and not found["second"]:
        return None
    if half:
        hour = hour % 12 + 12 * (half == "p")
    micros = int((found["fraction"] or "")[:6].ljust(6, "0"))
    return hour, int(found["minute"] or 0), int(found["second"] or 0), micros


@lru_cache(maxsize=4096)
def read_date(numbers: Undecided, order: DateOrder) -> date | None:
    parts = dict(zip(order.value, numbers, strict=True))
    if len(parts["y"]) < 2 or len(parts["d"]) > 2:
        return None
    try:
        return date(full_year(parts["y"]), int(parts["m"]), int(parts["d"]))
    except ValueError:
        return None
