"""CSV, with any usual separator."""

import csv
import re
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from itertools import islice

from hexlake.base.errors import UsageError
from hexlake.reading.flags import ReadingFlags
from hexlake.reading.formats.layout import ROWS_SAMPLED, count_values, find_layout, usual_width
from hexlake.reading.table import MAX_RECORD_BYTES, Row, UnreadableError
from hexlake.reading.text import Line, Text

# Where two fit as well, the first is taken.
_SEPARATORS = {",": "comma", ";": "semicolon", "\t": "tab", "|": "bar", " ": "space"}

# How databases, pandas and R write a missing value. As an id, it would merge strangers into one.
MISSING = frozenset({"\\N", "NULL", "null", "NaN", "nan", "None", "NA", "<NA>", "N/A", "#N/A"})


class DelimitedTable:
    def __init__(self, file: str, text: Text, flags: ReadingFlags) -> None:
        self._text = text
        sample = list(islice((line for line in text.lines() if line.text.strip()), ROWS_SAMPLED))
        if sample[0].is_too_large:
            raise UnreadableError(f"its first line is longer than {MAX_RECORD_BYTES:,} bytes")
        sample = [line for line in sample if not line.is_too_large]
        if flags.separator:
            self._separator = _named_separator(flags.separator)
        else:
            self._separator = max(_SEPARATORS, key=lambda each: _fitness(sample, each))
        rows = [(line.number, _split(line.text, self._separator)) for line in sample]
        layout = find_layout(file, [row for row in rows if any(row[1])] or rows, flags)
        self.columns = layout.columns
        self._first_data_line = layout.start
        # Spreadsheets leave separators after the last name, and not always after the last value.
        self._fewest_fields = max((n + 1 for n, name in enumerate(self.columns) if name), default=0)
        separator = _SEPARATORS.get(self._separator, repr(self._separator))
        self.description = (
            f"CSV in {text.encoding}, {separator} between fields, {layout.description}"
        )

    def rows(self, columns: Sequence[str]) -> Iterator[Row]:
        indexes = [self.columns.index(column) for column in columns]
        return self._rows(lambda fields: [_value(fields[index]) for index in indexes])

    def saved_values(self) -> Iterator[Sequence[object]]:
        width = len(self.columns)
        return (row.values for row in self._rows(lambda fields: fields[:width]))

    def _rows(self, pick: Callable[[list[str]], Sequence[object]]) -> Iterator[Row]:
        source, names = _Lines(self._text.lines()), set(self.columns)
        for line in source:
            if line.number < self._first_data_line or not line.text.strip():
                continue
            payload = line.text.rstrip("\r\n")
            if line.is_too_large:
                yield Row(line.number, payload, (), "too_large")
                continue
            if '"' in payload:
                fields, payload = self._read_quoted(line, source)
            elif self._separator == " ":
                fields = re.split(" +", payload.lstrip())
            else:
                fields = payload.split(self._separator)
            if fields and not any(fields):
                continue
            if fields and fields[0] in names and fields != self.columns and set(fields) == names:
                raise UnreadableError(
                    f"line {line.number} is a second header, with the columns in another order. "
                    "Split the file there"
                )
            if self._fits(fields):
                fields += [""] * (len(self.columns) - len(fields))
                yield Row(line.number, payload, pick(fields))
            else:
                yield Row(line.number, payload, (), "malformed")

    def _fits(self, fields: list[str]) -> bool:
        """With a field too many or too few, the others may be in the wrong columns."""
        return len(fields) >= self._fewest_fields and not any(fields[len(self.columns) :])

    def _read_quoted(self, first: Line, source: "_Lines") -> tuple[list[str], str]:
        """A quoted field may span lines. A stray quote must cost one line, not those after it."""
        taken = [first]

        def supply() -> Iterator[str]:
            yield first.text
            size = len(first.text)
            while size <= MAX_RECORD_BYTES and (line := next(source, None)):
                taken.append(line)
                size += len(line.text)
                yield line.text

        try:
            reader = csv.reader(
                supply(), delimiter=self._separator, strict=True, skipinitialspace=True
            )
            fields = next(reader)
        except csv.Error:
            fields = []
        if not self._fits(fields):
            source.put_back(taken[1:])
            return [], first.text.rstrip("\r\n")
        return fields, "".join(line.text for line in taken).rstrip("\r\n")


class _Lines(Iterator[Line]):
    def __init__(self, source: Iterator[Line]) -> None:
        self._source = source
        self._returned: deque[Line] = deque()

    def __next__(self) -> Line:
        return self._returned.popleft() if self._returned else next(self._source)

    def put_back(self, taken: list[Line]) -> None:
        self._returned.extendleft(reversed(taken))


def _value(field: str) -> str | None:
    return None if field.strip() in MISSING else field


def _split(line: str, separator: str) -> list[str]:
    line = line.strip() if separator == " " else line
    return next(csv.reader([line], delimiter=separator, skipinitialspace=True))


def _fitness(sample: Sequence[Line], separator: str) -> tuple[int, int]:
    """By the times and places that it lays bare, which a decimal comma does not."""
    rows = [(line.number, _split(line.text, separator)) for line in sample]
    width = usual_width(rows)
    even = [cells for _, cells in rows if len(cells) == width > 1]
    # Spaces lie within times and points too, so they must do better than the others to be taken.
    return sum(map(count_values, even)), (separator != " ") * sum(map(len, even))


def _named_separator(flag: str) -> str:
    separator = {name: each for each, name in _SEPARATORS.items()}.get(
        flag, flag.replace("\\t", "\t")
    )
    if len(separator) != 1 or separator in '"\r\n':
        raise UsageError(f"--separator '{flag}' must be one character, or tab.")
    return separator
