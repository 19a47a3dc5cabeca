"""Splits lines of CSV with Arrow, where that gives what `DelimitedTable.rows` would."""

from collections.abc import Iterable, Sequence
from typing import Any

import pyarrow as pa
import pyarrow.csv

from hexlake.reading.arrays import Array, compute, like, where
from hexlake.reading.formats.chunks import Chunk

# How databases, pandas and R write a missing value. As an id, it would merge strangers into one.
MISSING = frozenset({"\\N", "NULL", "null", "NaN", "nan", "None", "NA", "<NA>", "N/A", "#N/A"})


def as_pattern(character: str) -> str:
    return f"\\x{{{ord(character):x}}}"


def split_chunk(
    chunk: Chunk, separator: str, header: Sequence[str], indexes: Iterable[int]
) -> list[Array] | None:
    """None unless each line is one whole row, and none could be a second header."""
    if separator == " " or not separator.isascii() or not _has_whole_rows(chunk.lines, separator):
        return None
    names = list(map(str, indexes))
    parsed = list({"0", *names})
    try:
        table = pyarrow.csv.read_csv(
            chunk.as_file(),
            pyarrow.csv.ReadOptions(
                column_names=[str(index) for index in range(len(header))], use_threads=False
            ),
            pyarrow.csv.ParseOptions(delimiter=separator),
            pyarrow.csv.ConvertOptions(
                column_types=dict.fromkeys(parsed, pa.string()), include_columns=parsed
            ),
        )
    except pa.ArrowInvalid:
        return None
    if compute.any(_is_among(table["0"], [name for name in header if name])).as_py():
        return None
    return [table[name].combine_chunks() for name in names]


def without_missing(fields: Array) -> Array:
    values: Array = where(compute.invert(_is_among(fields, sorted(MISSING))), fields)
    return values


def _has_whole_rows(lines: Array, separator: str) -> bool:
    between = as_pattern(separator)
    field = f'(?:"(?:[^"]|"")*"|[^"{between}]*)'
    is_whole = like(lines, f"{field}(?:{between}{field})*")
    is_empty = like(lines, rf'[\s\pZ\pC"{between}]*')
    return bool(is_whole.false_count == 0 and is_empty.true_count == 0)


def _is_among(fields: Any, texts: list[str]) -> Any:
    return compute.is_in(compute.utf8_trim_whitespace(fields), pa.array(texts, pa.string()))
