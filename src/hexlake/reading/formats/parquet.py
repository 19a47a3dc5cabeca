"""Parquet."""

import json
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any
from uuid import UUID

import pyarrow as pa
import pyarrow.parquet as pq

from hexlake.reading.content import Content
from hexlake.reading.table import Row, UnreadableError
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
        position = 0
        with self._open() as file:
            for batch in file.iter_batches(16_384, columns=list(dict.fromkeys(columns))):
                flat = self.with_zones(_flattened(pa.Table.from_batches([batch])))
                for values in zip(*(_values(flat.column(c)) for c in columns), strict=True):
                    position += 1
                    named = dict(zip(columns, values, strict=True))
                    payload = json.dumps(named, default=str, ensure_ascii=False)
                    if is_too_large(payload):
                        yield Row(position, payload, (), "too_large")
                    else:
                        yield Row(position, payload, values)

    def saved_values(self) -> Iterator[Sequence[object]]:
        return (row.values for row in self.rows(self.columns))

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


def _values(column: "pa.ChunkedArray[Any]") -> list[Any]:
    """Times go through text, because Python's own end at the year 9999 and at microseconds."""
    if pa.types.is_timestamp(column.type):
        if column.type.tz:
            column = column.cast(pa.timestamp(column.type.unit, "UTC"))
        column = column.cast(pa.string())
    values = column.to_pylist()
    if pa.types.is_string(column.type) or pa.types.is_primitive(column.type):
        return values
    return [_spelt(value) if isinstance(value, bytes) else value for value in values]


def _spelt(value: bytes) -> str:
    """Bytes are text without its annotation, a UUID, or another id or a point."""
    if not _NO_TEXT.search(text := value.decode(errors="replace")):
        return text
    return str(UUID(bytes=value)) if len(value) == _UUID_BYTES else value.hex()
