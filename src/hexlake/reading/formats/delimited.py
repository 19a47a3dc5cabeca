"""CSV, with any usual separator."""

import csv
import re
from collections import deque
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from itertools import islice

from hexlake.base.errors import UsageError
from hexlake.base.time_spellings import is_clock_alone
from hexlake.reading.arrays import Array, Column
from hexlake.reading.blocks import Block, blocks_of
from hexlake.reading.flags import ReadingFlags
from hexlake.reading.formats.chunks import Chunks
from hexlake.reading.formats.delimited_chunks import (
    MISSING,
    as_pattern,
    split_chunk,
    without_missing,
)
from hexlake.reading.formats.layout import (
    ROWS_SAMPLED,
    SampleRow,
    count_values,
    find_layout,
    usual_width,
)
from hexlake.reading.table import MAX_RECORD_BYTES, Row, UnreadableError
from hexlake.reading.text import Line, Text

# Where two fit as well, the first is taken.
_SEPARATORS = {",": "comma", ";": "semicolon", "\t": "tab", "|": "bar", " ": "space"}

# How many lines a header may take, where its cells hold line breaks.
_HEADER_LINES = 30

_BACKSLASH_ESCAPE = re.compile(r'\\[\\"]')
_ISO_DAY = re.compile(r"\d{4}-\d\d-\d\d")

_Picker = Callable[[list[str]], Sequence[object]]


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
        rows = _records(sample, self._separator)
        layout = find_layout(file, [row for row in rows if any(row[1])] or rows, flags)
        events = [(number, cells) for number, cells in rows if number >= layout.start]
        self._first_data_line = layout.start
        self.columns = [""] * self._has_row_names(layout.columns, events) + layout.columns
        # Spreadsheets leave separators after the last name, and not always after the last value.
        self._fewest_fields = max((n + 1 for n, name in enumerate(self.columns) if name), default=0)
        separator = _SEPARATORS.get(self._separator, repr(self._separator))
        self.description = (
            f"CSV in {text.encoding}, {separator} between fields, {layout.description}"
        )

    def rows(self, columns: Sequence[str]) -> Iterator[Row]:
        return self._rows(self._text.lines(), self._picker(columns))

    def blocks(self, columns: Sequence[str], _degrees: Collection[str]) -> Iterator[Block]:
        indexes = [self.columns.index(column) for column in columns]
        return self._blocks(indexes, without_missing, self._picker(columns))

    def saved_columns(self) -> Iterator[list[Column]]:
        blocks = self._blocks(range(len(self.columns)), lambda fields: fields, self._all_fields)
        return (block.columns for block in blocks)

    def _blocks(
        self, indexes: Sequence[int], clean: Callable[[Array], Array], pick: _Picker
    ) -> Iterator[Block]:
        chunks = Chunks(self._text, f"{as_pattern(self._separator)}*", self._first_data_line)
        for chunk in chunks:
            if (found := split_chunk(chunk, self._separator, self.columns, indexes)) is None:
                break
            yield Block.sound(*chunk, list(map(clean, found)))
        yield from blocks_of(self._rows(chunks.rest(), pick), len(indexes))

    def _all_fields(self, fields: list[str]) -> list[str]:
        return fields[: len(self.columns)]

    def _picker(self, columns: Sequence[str]) -> _Picker:
        indexes = [self.columns.index(column) for column in columns]
        return lambda fields: [_value(fields[index]) for index in indexes]

    def _has_row_names(self, names: list[str], events: Sequence[SampleRow]) -> bool:
        """R's write.table numbers the rows, and leaves that column out of the header."""
        rows = [self._rejoined(cells, len(names) + 1) for _, cells in events if any(cells)]
        is_numbered = len({row[0] for row in rows if row[0].isdecimal()}) == len(rows)
        is_wider = all(len(row) == len(names) + 1 and row[-1] for row in rows)
        # An epoch time, and a decimal comma that splits a number, are no such case.
        return is_numbered and is_wider and bool(rows) and not count_values(rows[0][:1])

    def _rejoined(self, fields: list[str], width: int) -> list[str]:
        """R writes a time without quotes, although it has a space."""
        if self._separator != " " or len(fields) <= width:
            return fields
        joined = fields[:1]
        for field in fields[1:]:
            if _ISO_DAY.fullmatch(joined[-1]) and is_clock_alone(field):
                joined[-1] += f" {field}"
            else:
                joined.append(field)
        return joined

    def _rows(self, lines: Iterator[Line], pick: _Picker) -> Iterator[Row]:
        source, names = _Lines(lines), set(self.columns)
        for line in source:
            if line.number < self._first_data_line or not line.text.strip():
                continue
            payload = line.text.rstrip("\r\n")
            if line.is_too_large:
                yield Row(line.number, payload, (), "too_large")
                continue
            if '"' in payload:
                fields, payload = self._read_quoted(line, source, str)
                if not fields and '\\"' in payload:
                    fields, payload = self._read_quoted(line, source, _with_doubled_quotes)
            elif self._separator == " ":
                fields = self._rejoined(re.split(" +", payload.lstrip()), len(self.columns))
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

    def _read_quoted(
        self, first: Line, source: "_Lines", respell: Callable[[str], str]
    ) -> tuple[list[str], str]:
        """A quoted field may span lines. A stray quote must cost one line, not those after it."""
        taken = [first]

        def supply() -> Iterator[str]:
            yield first.text
            size = len(first.text)
            while size <= MAX_RECORD_BYTES and (line := next(source, None)):
                taken.append(line)
                size += len(line.text)
                yield line.text

        fields = _first_record(map(respell, supply()), self._separator)[0]
        fields = self._rejoined(fields, len(self.columns))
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


def _with_doubled_quotes(line: str) -> str:
    """Spark and R put a backslash before a quote within a field."""
    return _BACKSLASH_ESCAPE.sub(lambda escape: escape[0].replace('\\"', '""'), line)


def _first_record(lines: Iterable[str], separator: str) -> tuple[list[str], int]:
    """Its fields, or none if its quotes are broken, and how many lines were read."""
    reader = csv.reader(lines, delimiter=separator, strict=True, skipinitialspace=True)
    try:
        return next(reader), reader.line_num
    except csv.Error:
        return [], reader.line_num


def _records(sample: Sequence[Line], separator: str) -> list[SampleRow]:
    """The sample's rows. Only those above the first event are taken to span lines."""
    rows: list[SampleRow] = []
    index, is_above_events = 0, True
    while index < len(sample):
        line, taken = sample[index], 1
        cells = _split(line.text, separator)
        is_above_events = is_above_events and count_values(cells) < 2
        if is_above_events:
            ahead = (each.text for each in sample[index : index + _HEADER_LINES])
            whole, count = _first_record(ahead, separator)
            cells, taken = (whole, count) if whole and count > 1 else (cells, 1)
        # A header is numbered by its last line, so that the events begin after it.
        numbered = line if taken == 1 or count_values(cells) > 1 else sample[index + taken - 1]
        rows.append((numbered.number, cells))
        index += taken
    return rows


def _split(line: str, separator: str) -> list[str]:
    line = line.strip() if separator == " " else line
    return next(csv.reader([line], delimiter=separator, skipinitialspace=True))


def _fitness(sample: Sequence[Line], separator: str) -> tuple[int, int]:
    """By the times and places that it lays bare, which a decimal comma does not."""
    rows = _records(sample, separator)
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
