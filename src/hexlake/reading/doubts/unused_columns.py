"""What the columns that are not read say against those that are."""

import re
from collections.abc import Iterator, Mapping, Sequence
from datetime import UTC, timedelta

from hexlake.base.time_spellings import split_time
from hexlake.base.times import UTC_NAMES, TimeParser
from hexlake.reading.day_and_clock import is_time_of_day
from hexlake.reading.hemispheres import hemisphere_advice, hemisphere_columns
from hexlake.reading.names import fitting_columns, likely_columns, plain, usual_columns
from hexlake.reading.places import parse_degrees, parse_point
from hexlake.reading.records import EventFile

_SAME_PLACE_DEGREES = 0.001

_ZONE_COLUMN = re.compile(r".*(timezone|tz)(id|name|offset)?|(utc|gmt)offset.*")
_ZONE_NAME = re.compile(r"(Africa|America|Asia|Australia|Europe|Pacific|US)/\S+|[+-]\d\d:[034][05]")
_NO_OFFSET = re.compile(r"[+-]?0+([:.]0+)?|Etc/UTC")

_Row = Mapping[str, object]

#: By column, the values that its first rows have.
_Texts = Mapping[str, set[str]]


def column_doubts(file: EventFile) -> Iterator[str]:
    """By the first rows. A column that a flag has named is not doubted for having a rival."""
    rows, used = file.first_rows, file.mapping.columns
    texts = {
        column: {str(row[column]).strip() for row in rows if row[column] is not None} - {""}
        for column in (rows[0] if rows else ())
        if column not in used
    }
    texts = {column: values for column, values in texts.items() if values}
    if texts and file.mapping.time in rows[0]:
        yield from _other_times(file, texts)
        yield from _parts_of_the_time(file, texts)
        yield from _other_places(file, texts)
        yield from _actors_and_products(file, texts)


def _other_times(file: EventFile, texts: _Texts) -> Iterator[str]:
    mapping, first = file.mapping, file.first_rows[0]

    def are_times(column: str, values: set[str]) -> bool:
        if mapping.date and all(map(is_time_of_day, values)):
            return True
        is_named = fitting_columns("time", [column]) or _is_near(first[column], first[mapping.time])
        is_epoch = is_named and all(map(TimeParser(UTC).parse, values))
        return bool(is_epoch) or all(map(split_time, values))

    if not file.flags.time and mapping.time != "event_time":
        own = (column for column in texts if column not in file.folders)
        if times := [column for column in own if are_times(column, texts[column])]:
            yield (
                f"The time was read from {mapping.time}, but there are also times in "
                f"{' and '.join(times)}. Choose with --time."
            )


def _parts_of_the_time(file: EventFile, texts: _Texts) -> Iterator[str]:
    mapping, first = file.mapping, file.first_rows[0]
    for column in usual_columns("date", list(texts)):
        if not mapping.date and _is_another_day(first[column], first[mapping.time]):
            yield (
                f"{column} has another day than {mapping.time}. If that is only a time of day, "
                f"give --date '{column}'."
            )
    has_local_times = any(file.local_times)
    for column, values in texts.items():
        if {value.upper() for value in values} <= {"AM", "PM"}:
            yield f"{column} has AM or PM, and is not read. Add it with --select."
        elif has_local_times and _are_other_zones(column, values, file.flags.timezone):
            yield (
                f"{column} has time zones, such as {min(values)}, and is not read. Give "
                f"--timezone, or join it to {mapping.time} with --select."
            )
        elif _completes(column, values, [str(row[mapping.time]) for row in file.first_rows]):
            yield f"{column} seems to be part of the time, and is not read. Add it with --select."


def _other_places(file: EventFile, texts: _Texts) -> Iterator[str]:
    mapping, rows = file.mapping, file.first_rows
    if mapping.lat and mapping.lng and not file.flags.lat:
        for column in fitting_columns("point", list(texts)):
            if _is_elsewhere(rows, column, mapping.lat, mapping.lng):
                yield (
                    f"The place was read from {mapping.lat} and {mapping.lng}, but {column} has "
                    "other places. Choose with --lat and --lng, or --point."
                )
    if hemisphere_columns(rows, mapping):
        yield hemisphere_advice(rows, mapping)


def _actors_and_products(file: EventFile, texts: _Texts) -> Iterator[str]:
    for part in ("actor", "product"):
        is_open = getattr(file.mapping, part) is None and getattr(file.flags, part) is None
        if is_open and (found := likely_columns(part, list(texts))):
            yield (
                f"No {part} is read, but {' or '.join(found)} may be one. Give --{part} "
                f"'{found[0]}', or --{part} none."
            )


def _are_other_zones(column: str, values: set[str], zone: str) -> bool:
    if not (_ZONE_COLUMN.fullmatch(plain(column)) or all(map(_ZONE_NAME.fullmatch, values))):
        return False
    if zone != "UTC":
        # One offset or abbreviation may be that zone's, and two may be its summer and winter.
        names = {value for value in values if "/" in value or value.upper() in UTC_NAMES}
        return bool(names - {zone}) or len(values) > 2
    return not all(v.upper() in UTC_NAMES or _NO_OFFSET.fullmatch(v) for v in values)


def _completes(column: str, values: set[str], times: Sequence[str]) -> bool:
    """Whether the column is named as the minute or the second that all the times lack."""
    index = {"minute": 1, "min": 1, "second": 2, "sec": 2}.get(plain(column))
    if index is None or not all(value.isdecimal() and int(value[:3]) < 60 for value in values):
        return False
    clocks = [split_time(time) or split_time(f"2000-01-01 {time}") for time in times]
    return any(value.strip("0") for value in values) and all(
        parts and not any(parts.clock[index:]) for parts in clocks
    )


def _is_near(first: object, second: object) -> bool:
    one, other = TimeParser(UTC).parse(first), TimeParser(UTC).parse(second)
    return bool(one and other and abs(one - other) < timedelta(days=7))


def _is_another_day(day: object, time: object) -> bool:
    parser = TimeParser(UTC)
    noon, instant = parser.parse(f"{day} 12:00"), parser.parse(time)
    return bool(noon and instant and abs(noon - instant) > timedelta(days=2))


def _is_elsewhere(rows: Sequence[_Row], point: str, lat: str, lng: str) -> bool:
    """In whichever order the point has its coordinates."""
    for row in rows:
        pairs = (parse_point(row[point]), (parse_degrees(row[lat]), parse_degrees(row[lng])))
        first, second = (sorted(n for n in pair if n is not None) for pair in pairs)
        if len(first) == len(second) == 2 and any(
            abs(a - b) > _SAME_PLACE_DEGREES for a, b in zip(first, second, strict=True)
        ):
            return True
    return False
