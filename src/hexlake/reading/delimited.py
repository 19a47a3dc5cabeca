"""CSV, with any usual separator."""

import csv
from collections import deque
from collections.abc import Iterator, Sequence
from pathlib import Path

from hexlake.reading.content import Line, lines
from hexlake.reading.table import MAX_RECORD_BYTES, Row, UnreadableError

_SEPARATORS = ",;\t|"

# How databases, pandas and R write a missing value. As an id, it would merge strangers into one.
_MISSING = frozenset({"\\N", "NULL", "null", "NaN", "nan", "None", "NA", "<NA>", "N/A", "#N/A"})


class DelimitedTable:
    def __init__(self, path: Path, first: Line, *, has_header: bool) -> None:
        if first.is_too_large:
            raise UnreadableError(f"its first line is longer than {MAX_RECORD_BYTES:,} bytes")
        self._path = path
        self._first_data_line = first.number + has_header
        self._separator = max(_SEPARATORS, key=lambda s: len(_split(first.text, s)))
        names = [name.strip() for name in _split(first.text, self._separator)]
        self.columns = names if has_header else [str(n + 1) for n in range(len(names))]

    def rows(self, columns: Sequence[str]) -> Iterator[Row]:
        indexes = [self.columns.index(column) for column in columns]
        source = _Lines(lines(self._path))
        for line in source:
            if line.number < self._first_data_line or not line.text.strip():
                continue
            payload = line.text.rstrip("\r\n")
            if line.is_too_large:
                yield Row(line.number, payload, (), "too_large")
                continue
            if '"' in payload:
                fields, payload = self._read_quoted(line, source)
            else:
                fields = payload.split(self._separator)
            if fields and not any(fields):
                continue
            if self._fits(fields):
                yield Row(line.number, payload, [_value(fields[index]) for index in indexes])
            else:
                yield Row(line.number, payload, (), "malformed")

    def _fits(self, fields: list[str]) -> bool:
        """With a field too many or too few, the others may be in the wrong columns."""
        width = len(self.columns)
        return len(fields) == width or (len(fields) > width and not any(fields[width:]))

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
    return None if field.strip() in _MISSING else field


def _split(line: str, separator: str) -> list[str]:
    return next(csv.reader([line], delimiter=separator, skipinitialspace=True))
