"""What the columns that are not read say against those that are."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict
from datetime import UTC, timedelta

from hexlake.base.time_spellings import split_time
from hexlake.base.times import TimeParser
from hexlake.reading.columns import usual_columns
from hexlake.reading.places import parse_degrees, parse_point
from hexlake.reading.records import EventFile

_SAME_PLACE_DEGREES = 0.001

_Row = Mapping[str, object]


def column_doubts(file: EventFile) -> Iterator[str]:
    """By the first rows. A column that a flag has named is not doubted for having a rival."""
    mapping, rows = file.mapping, file.first_rows()
    used = [*asdict(mapping).values(), *mapping.measures.values()]
    texts = {
        column: {str(row[column]).strip() for row in rows if row[column] is not None} - {""}
        for column in (rows[0] if rows else ())
        if column not in used
    }
    texts = {column: values for column, values in texts.items() if values}

    def holding(*words: str) -> list[str]:
        return [c for c, values in texts.items() if {v.upper() for v in values} <= set(words)]

    times = [column for column, values in texts.items() if all(map(split_time, values))]
    if times and not file.flags.time and mapping.time != "event_time":
        yield (
            f"The time was read from {mapping.time}, but there are also times in "
            f"{' and '.join(times)}. Choose with --time."
        )
    for column in usual_columns("date", list(texts)):
        if not mapping.date and _is_another_day(rows[0][column], rows[0][mapping.time]):
            yield (
                f"{column} has another day than {mapping.time}. If that is only a time of day, "
                f"give --date '{column}'."
            )
    if mapping.lat and mapping.lng and not file.flags.lat:
        for column in usual_columns("point", list(texts)):
            if _is_elsewhere(rows, column, mapping.lat, mapping.lng):
                yield (
                    f"The place was read from {mapping.lat} and {mapping.lng}, but {column} has "
                    "other places. Choose with --lat and --lng, or --point."
                )
    for column in holding("AM", "PM"):
        yield f"{column} has AM or PM, and is not read. Add it to {mapping.time} if needed."
    if (south := holding("N", "S")) and (west := holding("E", "W")):
        yield (
            f"{south[0]} and {west[0]} look like hemispheres, and are not read. The coordinates "
            "need a minus sign or the letter, as in -33.45 or 33.45 S."
        )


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
