"""Parquet."""

import json
import shutil
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from hexlake.reading.content import is_too_large, open_content
from hexlake.reading.table import Row

MAGIC = b"PAR1"


class ParquetTable:
    def __init__(self, path: Path) -> None:
        self._path = path
        with self._open() as file:
            self.columns = _flattened(file.schema_arrow.empty_table()).column_names

    def rows(self, columns: Sequence[str]) -> Iterator[Row]:
        """A row's payload holds the columns that were asked for, as JSON."""
        position = 0
        with self._open() as file:
            for batch in file.iter_batches(16_384, columns=list(dict.fromkeys(columns))):
                flat = _flattened(pa.Table.from_batches([batch]))
                for values in zip(*(_values(flat.column(c)) for c in columns), strict=True):
                    position += 1
                    named = dict(zip(columns, values, strict=True))
                    payload = json.dumps(named, default=str, ensure_ascii=False)
                    if is_too_large(payload):
                        yield Row(position, payload, (), "too_large")
                    else:
                        yield Row(position, payload, values)

    @contextmanager
    def _open(self) -> Iterator[pq.ParquetFile]:
        with self._path.open("rb") as file:
            if file.read(len(MAGIC)) == MAGIC:
                yield pq.ParquetFile(file, coerce_int96_timestamp_unit="us")
                return
        # Parquet is read from its end, which a compressed stream does not allow.
        with tempfile.TemporaryFile() as copy, open_content(self._path) as content:
            shutil.copyfileobj(content, copy)
            yield pq.ParquetFile(copy, coerce_int96_timestamp_unit="us")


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
    return column.to_pylist()
