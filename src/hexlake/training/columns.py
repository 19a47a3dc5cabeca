"""Carries the columns of the labels into the output, whatever format they came from."""

import json
import re
from collections.abc import Iterator, Sequence
from datetime import datetime

import pyarrow as pa

from hexlake.base.errors import HexlakeError
from hexlake.reading.arrays import Array, compute, each_once, like, where
from hexlake.reading.formats.delimited import DelimitedTable
from hexlake.reading.formats.parquet import ParquetTable
from hexlake.reading.records import EventFile
from hexlake.reading.table import reading

# No zero in front, so that an id such as 007 stays text.
_NUMBER = re.compile(r"-?(0|[1-9]\d*)(\.\d+)?([eE][+-]?\d{1,2})?", re.ASCII)
_PLAIN_NUMBERS = {"whole": r"-?(0|[1-9]\d{0,14})", "fraction": r"-?(0|[1-9]\d{0,14})\.\d{1,20}"}
_LARGEST_EXACT_FLOAT = 2**53

# By the kinds of value that a column holds. Any other mixture is text.
_TYPES: dict[frozenset[str], pa.DataType] = {
    frozenset({"whole"}): pa.int64(),
    frozenset({"long"}): pa.int64(),
    frozenset({"whole", "long"}): pa.int64(),
    frozenset({"fraction"}): pa.float64(),
    frozenset({"whole", "fraction"}): pa.float64(),
    frozenset({"truth"}): pa.bool_(),
    frozenset({"time"}): pa.timestamp("us"),
}


class CarriedColumns:
    """Parquet keeps its types. Other formats are held as text, until all values have been seen."""

    def __init__(self) -> None:
        self._first: tuple[str, pa.Schema] | None = None
        self._kinds: dict[str, set[str]] = {}

    def read(self, file: EventFile, size: int) -> Iterator[pa.RecordBatch]:
        with reading(file.name):
            table = file.table
            typed = table.batches(size) if isinstance(table, ParquetTable) else None
            for own in typed or self._as_text(file):
                batch = _with_folders(own, file)
                self._first = name, schema = self._first or (file.name, batch.schema)
                if batch.schema != schema:
                    raise HexlakeError(
                        f"{file.name} has other columns than {name}. Run the command for each."
                    )
                yield batch

    def typed(self, table: pa.Table) -> pa.Table:
        """With numbers and times as such, where that changes no value in their column."""
        for name, kinds in self._kinds.items():
            if kind := _TYPES.get(frozenset(kinds - {"empty"})):
                table = table.set_column(
                    table.column_names.index(name), name, table[name].cast(kind)
                )
        return table

    def _as_text(self, file: EventFile) -> Iterator[pa.RecordBatch]:
        names = _distinct(file.table.columns)
        kind_of = _kind_of_text if isinstance(file.table, DelimitedTable) else _kind
        for columns in file.table.saved_columns():
            arrays = []
            for name, values in zip(names, columns, strict=True):
                kinds = self._kinds.setdefault(name, set())
                if isinstance(values, list):
                    kinds.update(() if "text" in kinds else map(kind_of, values))
                    arrays.append(pa.array(list(map(_text, values)), pa.string()))
                else:
                    kinds.update(() if "text" in kinds else _kinds_of_texts(values))
                    arrays.append(where(compute.not_equal(values, ""), values))
            yield pa.RecordBatch.from_arrays(arrays, names)


def _with_folders(batch: pa.RecordBatch, file: EventFile) -> pa.RecordBatch:
    """Those that give the labels' day or product."""
    for name, value in file.folders.items():
        if name in file.mapping.columns:
            batch = batch.append_column(name, pa.repeat(pa.scalar(value, pa.string()), len(batch)))
    return batch


def _distinct(columns: Sequence[str]) -> list[str]:
    names: list[str] = []
    for number, column in enumerate(columns, start=1):
        name = _text(column) or f"column_{number}"
        while name in names:
            name += "_"
        names.append(name)
    return names


def _kind(value: object) -> str:
    if value is None or value == "":
        return "empty"
    if isinstance(value, bool):
        return "truth"
    if isinstance(value, int) and abs(value) < 2**63:
        return "whole" if abs(value) <= _LARGEST_EXACT_FLOAT else "long"
    if isinstance(value, float):
        return "fraction"
    return "time" if isinstance(value, datetime) else "text"


def _kind_of_text(value: object) -> str:
    if not isinstance(value, str) or len(value) > 40 or not (number := _NUMBER.fullmatch(value)):
        return _kind(value)
    return "fraction" if number[2] or number[3] else _kind(int(value))


def _kinds_of_texts(texts: Array) -> set[str]:
    """As `_kind_of_text` gives them. It sees only the values that are no short, plain numbers."""
    kinds = set()
    for kind, pattern in _PLAIN_NUMBERS.items():
        fits = like(texts, pattern)
        if fits.true_count:
            kinds.add(kind)
            texts = texts.filter(compute.invert(fits))
    return kinds | set(each_once(texts, _kind_of_text)[0])


def _text(value: object) -> str | None:
    if value is None or value == "":
        return None
    if isinstance(value, bool | list | dict):
        value = json.dumps(value, ensure_ascii=False)
    text = str(value)
    # Bytes that were not UTF-8 are spelt out.
    return text if text.isascii() else text.encode(errors="backslashreplace").decode()
