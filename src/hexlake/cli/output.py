"""Rows on standard output, as a table, CSV or JSON."""

import csv
import json
import math
import sys
from collections.abc import Iterable, Sequence
from datetime import datetime
from decimal import Decimal
from enum import StrEnum
from itertools import chain, islice
from typing import Any

from rich import filesize
from rich.cells import cell_len

from hexlake.base.console import printable
from hexlake.base.csv_formulas import defused
from hexlake.clients.results import Result

_ROWS_MEASURED = 1000
_LARGEST_EXACT_IN_JAVASCRIPT = 2**53 - 1


class Format(StrEnum):
    TABLE = "table"
    CSV = "csv"
    JSON = "json"


def write(result: Result, output_format: Format = Format.TABLE) -> None:
    """Writes rows as they come, so memory does not grow with their number."""
    writers = {Format.TABLE: _write_table, Format.CSV: _write_csv, Format.JSON: _write_json}
    writers[output_format](result.columns, result.rows)


def _write_table(columns: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    """Columns are as wide as the first rows need. Nothing is cut off or wrapped."""
    remaining = iter(rows)
    first = list(islice(remaining, _ROWS_MEASURED))
    numbers = range(len(columns))
    widths = [max(cell_len(_cell(row[n])) for row in [columns, *first]) for n in numbers]
    numeric = [any(_is_number(row[n]) for row in first) for n in numbers]
    for row in chain([columns, ["-" * width for width in widths]], first, remaining):
        cells = []
        for value, width, on_right in zip(row, widths, numeric, strict=True):
            text = _cell(value)
            padding = " " * (width - cell_len(text))
            cells.append(padding + text if on_right else text + padding)
        print("  ".join(cells).rstrip())


def _write_csv(columns: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    def field(value: object) -> str:
        if isinstance(value, str):
            return defused(value)
        return "" if value is None else _text(value)

    plain = csv.writer(sys.stdout, lineterminator="\n")
    # Before Python 3.13, a carriage return is quoted only if the line end holds one.
    quoted = csv.writer(sys.stdout, lineterminator="\n", quoting=csv.QUOTE_ALL)
    for row in chain([columns], rows):
        fields = [field(value) for value in row]
        (quoted if any("\r" in text for text in fields) else plain).writerow(fields)


def _write_json(columns: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    names: list[str] = []
    for column in columns:
        name = column
        while name in names:
            name += "_"
        names.append(name)
    separator = "\n"
    sys.stdout.write("[")
    for row in rows:
        sys.stdout.write(separator + json.dumps(jsonable(dict(zip(names, row, strict=True)))))
        separator = ",\n"
    print("\n]")


def write_object(content: dict[str, Any]) -> None:
    print(json.dumps(jsonable(content), indent=2))


def show_bytes(count: int) -> str:
    return filesize.decimal(count)


def jsonable(value: Any) -> Any:
    """A number that a JSON reader could round, such as a cell, becomes a string."""
    if isinstance(value, dict):
        return {_text(key): jsonable(member) for key, member in value.items()}
    if isinstance(value, list | tuple):
        return [jsonable(member) for member in value]
    is_exact = isinstance(value, int) and abs(value) <= _LARGEST_EXACT_IN_JAVASCRIPT
    if value is None or is_exact or (isinstance(value, float) and math.isfinite(value)):
        return value
    return _text(value)


def _is_number(value: object) -> bool:
    return isinstance(value, int | float | Decimal) and not isinstance(value, bool)


def _cell(value: object) -> str:
    text = "NULL" if value is None else printable(_text(value))
    return text.replace("\n", "\\n").replace("\t", "\\t")


def _text(value: object) -> str:
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, datetime):
        return value.isoformat().replace("+00:00", "Z")
    if isinstance(value, bytes):
        return value.hex()
    if isinstance(value, dict | list | tuple):
        return json.dumps(jsonable(value), ensure_ascii=False)
    return str(value)
