"""Parquet."""

import json
import re
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from typing import Any
from uuid import UUID

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from hexlake.reading.arrays import Column, as_json_objects, compute
from hexlake.reading.blocks import Block, blocks_of
from hexlake.reading.content import Content
from hexlake.reading.table import MAX_RECORD_BYTES, Row, UnreadableError, as_columns
from hexlake.reading.text import is_too_large

MAGIC = b"PAR1"

_NO_TEXT = re.compile(r"[\0-\x08\x0e-\x1f\ufffd]")
_UUID_BYTES = 16


class ParquetTable:
    description = "Parquet"

    def __init__(self, content: Content) -> None:
        self._content = content
        with self._open() as file:
            self.schema = file.schema_arrow
            self.columns = _flattened(self.schema.empty_table()).column_names
            stored = map(file.schema.column, range(len(file.schema.names)))
            self._instants = {column.path for column in stored if column.physical_type == "INT96"}

    def rows(self, columns: Sequence[str]) -> Iterator[Row]:
        """A row's payload holds the columns that were asked for, as JSON."""
        for first, table in self._parts(columns):
            yield from _rows(first, table, columns)

    def blocks(self, columns: Sequence[str], _degrees: Collection[str]) -> Iterator[Block]:
        for first, table in self._parts(columns):
            block = _plain_block(first, table, columns)
            yield from [block] if block else blocks_of(_rows(first, table, columns), len(columns))

    def saved_columns(self) -> Iterator[list[Column]]:
        return as_columns((row.values for row in self.rows(self.columns)), len(self.columns))

    def batches(self, size: int) -> Iterator[pa.RecordBatch]:
        """All columns, with their own types."""
        with self._open() as file:
            yield from file.iter_batches(size)

    def with_zones(self, table: pa.Table) -> pa.Table:
        """Spark's INT96 is an instant, which Arrow takes for a local time."""
        for index, name in enumerate(table.column_names):
            if name in self._instants:
                table = table.set_column(index, name, table[index].cast(pa.timestamp("us", "UTC")))
        return table

    def _parts(self, columns: Sequence[str]) -> Iterator[tuple[int, pa.Table]]:
        """Each with the position of its first row."""
        first = 1
        with self._open() as file:
            for batch in file.iter_batches(16_384, columns=list(dict.fromkeys(columns))):
                batch.validate(full=True)
                flat = self.with_zones(_flattened(pa.Table.from_batches([batch])))
                yield first, pa.table({name: _times_as_text(flat[name]) for name in columns})
                first += len(batch)

    @contextmanager
    def _open(self) -> Iterator[pq.ParquetFile]:
        try:
            with self._content.open_seekable() as file:
                # Without a buffer's size, it would hold the columns of a whole row group.
                yield pq.ParquetFile(
                    file, coerce_int96_timestamp_unit="us", pre_buffer=False, buffer_size=1 << 20
                )
        except pa.ArrowException as error:
            raise UnreadableError(f"it is damaged or cut off ({error})") from error


def _flattened(table: pa.Table) -> pa.Table:
    """A struct's fields become columns with dotted names."""
    while any(pa.types.is_struct(kind) for kind in table.schema.types):
        table = table.flatten()
    return table


def _rows(first: int, table: pa.Table, columns: Sequence[str]) -> Iterator[Row]:
    rows = zip(*(_values(table[name]) for name in columns), strict=True)
    for position, values in enumerate(rows, start=first):
        named = dict(zip(columns, values, strict=True))
        payload = json.dumps(named, default=str, ensure_ascii=False)
        if is_too_large(payload):
            yield Row(position, payload, (), "too_large")
        else:
            yield Row(position, payload, values)


def _plain_block(first: int, table: pa.Table, columns: Sequence[str]) -> Block | None:
    """None unless all columns are text or numbers, and no row is too large."""
    plain = {}
    for name in columns:
        if (kind := _plain_type(table[name].type)) is None:
            return None
        plain[name] = table[name].cast(kind).combine_chunks()
    payloads = as_json_objects(plain)
    if compute.max(compute.binary_length(payloads)).as_py() > MAX_RECORD_BYTES:
        return None
    positions = pa.array(np.arange(first, first + len(table)))
    return Block.sound(positions, payloads, [plain[name] for name in columns])


def _plain_type(kind: Any) -> pa.DataType | None:
    if pa.types.is_dictionary(kind):
        return _plain_type(kind.value_type)
    if kind in (pa.string(), pa.large_string()):
        return pa.string()
    if kind in (pa.float32(), pa.float64()):
        return pa.float64()
    return pa.int64() if pa.types.is_signed_integer(kind) else None


def _times_as_text(column: Any) -> Any:
    """Python's own times end at the year 9999, and at microseconds."""
    if not pa.types.is_timestamp(column.type):
        return column
    if column.type.tz:
        return compute.binary_join_element_wise(
            column.cast(pa.timestamp(column.type.unit)).cast(pa.string()), "Z", ""
        )
    return column.cast(pa.string())


def _values(column: "pa.ChunkedArray[Any]") -> list[Any]:
    values = column.to_pylist()
    if pa.types.is_string(column.type) or pa.types.is_primitive(column.type):
        return values
    return [_spelt(value) if isinstance(value, bytes) else value for value in values]


def _spelt(value: bytes) -> str:
    """Bytes are text without its annotation, a UUID, or another id or a point."""
    if not _NO_TEXT.search(text := value.decode(errors="replace")):
        return text
    return str(UUID(bytes=value)) if len(value) == _UUID_BYTES else value.hex()
