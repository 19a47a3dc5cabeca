"""Writes a training set. The file appears only once it is whole."""

import json
import os
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv
import pyarrow.parquet as pq

from hexlake.base.csv_formulas import FORMULA_STARTS, defused
from hexlake.base.errors import UsageError

_ENDINGS = (".parquet", ".csv")


def check_output(path: Path) -> None:
    if path.suffix.lower() not in _ENDINGS:
        raise UsageError(f"--out '{path}' must end with {' or '.join(_ENDINGS)}.")
    if path.is_dir() or not path.parent.is_dir():
        raise UsageError(f"--out '{path}' must be a file in a folder that exists.")


def is_csv(path: Path) -> bool:
    return path.suffix.lower() == ".csv"


def write_parts(path: Path, parts: Iterable[pa.Table]) -> None:
    partial = path.with_name(f".{path.name}.{os.getpid()}")
    open_writer: Any = pyarrow.csv.CSVWriter if is_csv(path) else pq.ParquetWriter
    writer = None
    try:
        with partial.open("wb") as file:
            try:
                for table in map(_for_csv, parts) if is_csv(path) else parts:
                    writer = writer or open_writer(file, table.schema)
                    writer.write_table(table)
            finally:
                if writer:
                    writer.close()
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def _for_csv(table: pa.Table) -> pa.Table:
    return pa.table(list(map(_plain, table.columns)), names=list(map(defused, table.column_names)))


def _plain(column: "pa.ChunkedArray[Any]") -> Any:
    """As CSV can hold it, with no text that a spreadsheet would run."""
    kind = column.type
    if pa.types.is_primitive(kind) or pa.types.is_decimal(kind):
        return column
    is_text = pa.types.is_string(kind) or pa.types.is_large_string(kind)
    if is_text and not pc.any(pc.match_substring_regex(column, FORMULA_STARTS)).as_py():
        return column.cast(pa.string())
    return pa.array([_text(value) for value in column.to_pylist()], pa.string())


def _text(value: object) -> str | None:
    if isinstance(value, list | dict):
        return json.dumps(value, default=str, ensure_ascii=False)
    if isinstance(value, bytes):
        return value.hex()
    return None if value is None else defused(str(value))
