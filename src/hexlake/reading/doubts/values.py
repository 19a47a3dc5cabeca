"""Values that were read, and may have been changed by a program on their way."""

import re
from collections.abc import Iterator
from datetime import UTC

from hexlake.base.times import TimeParser
from hexlake.reading.flags import PointOrder
from hexlake.reading.names import plain
from hexlake.reading.places import is_bare_pair
from hexlake.reading.records import EventFile

_SLOT = re.compile(r"(?:^|[T ])(\d\d?):\d\d ?- ?(\d\d?):\d\d$")
_NUMBER = re.compile(r"[\d.,eE+]+")

# A float holds 15 digits, and a spreadsheet fills a longer number up with zeros.
_ROUNDED_ID = re.compile(r"\d([.,]\d+)?[eE]\+\d\d")
_FILLED_ID = re.compile(r"\d{15}0+")
_FLOAT_ID = re.compile(r"\d+[.,]0")
_LARGEST_EXACT_FLOAT = 2**53


def value_doubts(file: EventFile) -> Iterator[str]:
    """After the file was read, and by its first rows."""
    yield from _time_doubts(file)
    mapping = file.mapping
    for part, column in (("actor", mapping.actor), ("product", mapping.product)):
        if column:
            yield from _id_doubts(part, file.first_values(column))
    if mapping.point and not (file.flags.point_order or file.flags.cell_column):
        parent, name = mapping.point.removesuffix("coordinates"), plain(mapping.point)
        is_geojson = parent != mapping.point and f"{parent}type" in file.table.columns
        is_named = name.endswith("lat") or mapping.point_order == PointOrder.LAT_LNG
        values = file.first_values(mapping.point)
        if values and is_bare_pair(values[0]) and not (is_geojson or is_named):
            pair = values[0] if isinstance(values[0], str) else str(values[0]).replace("'", "")
            yield (
                f"{pair} is a bare pair, and was read with the longitude first. Give --point-order "
                "lat-lng if that is wrong, or --point-order lng-lat if it is right."
            )
    if file.flags.encoding is None and "Windows-1252" in file.format:
        yield "The file is not UTF-8, and was read as Windows-1252. For another, give --encoding."


def is_time_slot(text: str) -> bool:
    """Such as 08:00-10:00, which ISO 8601 would read as a time in Hawaii."""
    slot = _SLOT.search(text.strip())
    return slot is not None and int(slot[1]) <= int(slot[2])


def _time_doubts(file: EventFile) -> Iterator[str]:
    texts = [str(value) for value in file.first_values(file.mapping.time)]
    if texts and all(map(is_time_slot, texts)) and file.times.offset:
        yield (
            f"{texts[0]} looks like a span of time, and its end was read as an offset from UTC. "
            "Take its start with --select."
        )
    instants = (TimeParser(UTC).parse(text) for text in texts if _NUMBER.fullmatch(text))
    seconds = {instant.timestamp() for instant in instants if instant}
    steps = {step for step in (60, 64, 100) if all(second % step == 0 for second in seconds)}
    if len(seconds) > 2 and steps and 60 not in steps:
        yield (
            f"The times are all multiples of {max(steps)} seconds, as in {texts[0]}, so they seem "
            "to have lost digits as floating-point numbers. Use the original file."
        )
    if file.has_undecided_dates and file.has_swappable_dates:
        yield (
            "Some dates are typed and others are text, so a spreadsheet has converted part of the "
            "column, and may have swapped day and month there. Use the original file."
        )


def _id_doubts(part: str, values: list[object]) -> Iterator[str]:
    texts = [text for value in values if (text := str(value).strip())]
    huge = [v for v in values if isinstance(v, float) and abs(v) > _LARGEST_EXACT_FLOAT]
    are_filled = len(set(texts)) > 2 and all(map(_FILLED_ID.fullmatch, texts))
    if rounded := [*huge, *filter(_ROUNDED_ID.fullmatch, texts), *texts * are_filled]:
        yield (
            f"Ids such as {rounded[0]} look rounded by a spreadsheet or a data frame, so several "
            f"{part}s may count as one. Use the original file, or give --{part} none."
        )
    elif texts and all(isinstance(v, str) for v in values) and all(map(_FLOAT_ID.fullmatch, texts)):
        yield (
            f"Ids such as {texts[0]} were saved as floats, and are another {part} than "
            f"{texts[0][:-2]}. Save them as integers, or cast them to BIGINT with --select."
        )
