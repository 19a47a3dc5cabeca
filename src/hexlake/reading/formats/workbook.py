"""One sheet of an xlsx workbook."""

import json
import re
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from datetime import datetime
from itertools import islice
from typing import Any

import openpyxl

from hexlake.base.errors import HexlakeError, UsageError
from hexlake.reading.arrays import Column
from hexlake.reading.columns import count_matches
from hexlake.reading.content import Content
from hexlake.reading.flags import ReadingFlags
from hexlake.reading.formats.delimited_chunks import MISSING
from hexlake.reading.formats.layout import ROWS_SAMPLED, SampleRow, count_values, find_layout
from hexlake.reading.table import EmptyFileError, Row, UnreadableError, as_columns
from hexlake.reading.text import is_too_large


class WorkbookTable:
    def __init__(self, content: Content, flags: ReadingFlags) -> None:
        self._content = content
        with self._open() as workbook:
            samples = {sheet.title: _sample(sheet) for sheet in workbook.worksheets}
        self.sheet = _choose_sheet(content.name, samples, flags)
        layout = find_layout(content.name, samples[self.sheet], flags)
        self.columns = layout.columns
        self._start = layout.start
        self.description = f"xlsx, sheet '{self.sheet}', {layout.description}"

    def rows(self, columns: Sequence[str]) -> Iterator[Row]:
        """A row's payload holds its cells, as JSON."""
        indexes = [self.columns.index(column) for column in columns]
        with self._open() as workbook:
            for position, cells in _filled_rows(workbook[self.sheet]):
                if position >= self._start:
                    payload = json.dumps(cells, default=str, ensure_ascii=False)
                    if is_too_large(payload):
                        yield Row(position, payload, (), "too_large")
                    else:
                        values = [cells[n] if n < len(cells) else None for n in indexes]
                        yield Row(position, payload, values)

    def saved_columns(self) -> Iterator[list[Column]]:
        return as_columns(self._saved_rows(), len(self.columns))

    def _saved_rows(self) -> Iterator[Sequence[object]]:
        width = len(self.columns)
        with self._open() as workbook:
            for position, cells in _filled_rows(workbook[self.sheet], _saved_value):
                if position >= self._start:
                    yield [*cells, *[None] * width][:width]

    @contextmanager
    def _open(self) -> Iterator[Any]:
        # It warns of every style and extension that it does not know.
        warnings.filterwarnings("ignore", module="openpyxl")
        with self._content.open_seekable() as file:
            try:
                yield openpyxl.load_workbook(file, read_only=True, data_only=True, keep_links=False)
            except (HexlakeError, UnreadableError):
                raise
            except Exception as error:
                # What it raises depends on the part that is missing or broken.
                raise UnreadableError(f"it is no xlsx workbook, or is damaged ({error})") from error


def _filled_rows(
    sheet: Any, read: Callable[[Any], object] | None = None
) -> Iterator[tuple[int, list[object]]]:
    sheet.reset_dimensions()  # some programs declare one cell, whatever the sheet holds
    for position, row in enumerate(sheet.iter_rows(), start=1):
        cells = [_value(cell) for cell in row]
        if any(cell is not None for cell in cells):
            yield position, list(map(read, row)) if read else cells


def _value(cell: Any) -> object:
    value = cell.value
    if isinstance(value, str):
        return None if cell.data_type == "e" or value.strip() in {"", *MISSING} else value
    return _saved_value(cell)


def _saved_value(cell: Any) -> object:
    value = cell.value
    # An id that is shown as 007 is stored as 7.
    if type(value) is int and re.fullmatch("00+", cell.number_format or ""):
        return str(value).zfill(len(cell.number_format))
    # A time of day from 24:00 on comes as one of a spreadsheet's first days.
    is_early = isinstance(value, datetime) and value.year == 1900
    if is_early and not re.search("[dy]", cell.number_format, re.IGNORECASE):
        return value - datetime.fromisoformat("1899-12-31")
    return value


def _sample(sheet: Any) -> list[SampleRow]:
    rows = list(islice(_filled_rows(sheet), ROWS_SAMPLED))
    width = max((len(cells) for _, cells in rows), default=0)
    return [
        (
            position,
            ["" if cell is None else str(cell) for cell in cells] + [""] * (width - len(cells)),
        )
        for position, cells in rows
    ]


def _choose_sheet(file: str, samples: dict[str, list[SampleRow]], flags: ReadingFlags) -> str:
    filled = [name for name, rows in samples.items() if rows]
    if not filled:
        raise EmptyFileError(file)
    if flags.sheet is not None:
        fitting = [name for name in filled if name.casefold() == flags.sheet.casefold()]
    else:
        fitting = [name for name in filled if _may_hold_events(samples[name], flags)] or filled
    if len(fitting) != 1:
        problem = f"has no sheet '{flags.sheet}' with rows" if flags.sheet else "has several sheets"
        raise UsageError(f"{file} {problem}. Choose with --sheet: {', '.join(fitting or filled)}.")
    return fitting[0]


def _may_hold_events(rows: list[SampleRow], flags: ReadingFlags) -> bool:
    return any(count_matches(cells, flags) == 3 or count_values(cells) >= 3 for _, cells in rows)
