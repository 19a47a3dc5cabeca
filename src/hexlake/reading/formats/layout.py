"""Finds the header, or the first event, below the title rows of a table."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC

from hexlake.base.console import plural
from hexlake.base.errors import UsageError
from hexlake.base.time_spellings import split_time
from hexlake.base.times import TimeParser
from hexlake.reading.columns import count_matches, list_columns
from hexlake.reading.flags import ReadingFlags
from hexlake.reading.places import parse_point

#: Of rows that are not empty. The header must be among them.
ROWS_SAMPLED = 100

_FRACTION = re.compile(r"[+-]?\d{1,3}[.,]\d+", re.ASCII)

#: A row's position, and its cells as text.
SampleRow = tuple[int, list[str]]


@dataclass(frozen=True)
class Layout:
    columns: list[str]

    #: The position from which rows are events.
    start: int
    description: str


def count_values(cells: Sequence[str]) -> int:
    """How many cells look like a time or a place. A point counts for two."""
    count = 0
    for cell in map(str.strip, cells):
        if _FRACTION.fullmatch(cell) or split_time(cell) or TimeParser(UTC).parse(cell):
            count += 1
        elif re.match(r"[A-Za-z(\[{]", cell) and None not in parse_point(cell):
            count += 2
    return count


def usual_width(rows: Sequence[SampleRow]) -> int:
    """That of the rows that look like events, if any do."""
    widths = [len(cells) for _, cells in rows if count_values(cells) > 1]
    return Counter(widths or [len(cells) for _, cells in rows]).most_common(1)[0][0]


def find_layout(file: str, rows: Sequence[SampleRow], flags: ReadingFlags) -> Layout:
    width = usual_width(rows)
    values = [count_values(cells) for _, cells in rows]
    first_event = next((n for n, count in enumerate(values) if count > 1), len(rows))
    above = range(first_event)
    if flags.are_numbers:
        first = first_event if first_event < len(rows) else 0
        numbers = [str(n + 1) for n in range(width)]
        return Layout(numbers, rows[first][0], "columns by number" + _passed_over(first))
    if not above and flags.select:
        return Layout([f"column{n + 1}" for n in range(width)], rows[0][0], "no header")
    if not above:
        examples = [f"{n} = {cell}" for n, cell in enumerate(rows[0][1], start=1)]
        raise UsageError(
            f"{file} has no header. Give its columns by number, as in --time 1 --lat 2 --lng 3, or "
            f"--time 1 --point 2.\nIts first row is: {list_columns(examples)}"
        )

    def fitness(n: int) -> tuple[int, int, int]:
        names = [cell.strip() for cell in rows[n][1]]
        filled = sum(map(bool, names))
        return count_matches(names, flags) if filled > 1 else -1, min(filled, width), -n

    header = max(above, key=fitness)
    position, cells = rows[header]
    return Layout(
        [" ".join(cell.strip().splitlines()) for cell in cells],
        position + 1,
        f"header in row {position}" + _passed_over(header),
    )


def _passed_over(count: int) -> str:
    return f", below {plural(count, 'title row')}" * (count > 0)
