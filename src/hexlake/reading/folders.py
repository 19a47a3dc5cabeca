"""What the folders around a file say about it."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path, PurePath
from urllib.parse import unquote

from hexlake.reading.table import Row, Table

_HIVE_NULL = "__HIVE_DEFAULT_PARTITION__"

# Such a table keeps the files of rows that were overwritten, and only its log tells which.
_TABLE_MARKS = {"Delta": "_delta_log/*", "Iceberg": "metadata/*.metadata.json", "Hudi": ".hoodie/*"}


def folder_columns(path: PurePath) -> dict[str, str | None]:
    """From folders named `key=value`, as Hive and Spark write them."""
    pairs = (part.partition("=") for part in path.parent.parts)
    return {
        unquote(key): None if value == _HIVE_NULL else unquote(value)
        for key, sign, value in pairs
        if key and sign
    }


def rows_with_folders(
    table: Table, folders: Mapping[str, str | None], columns: Sequence[str]
) -> Iterator[Row]:
    own = [column for column in columns if column not in folders]
    if len(own) == len(columns):
        yield from table.rows(columns)
        return
    for row in table.rows(own):
        values = {**dict(zip(own, row.values, strict=False)), **folders}
        yield row if row.problem else row._replace(values=[values[column] for column in columns])


def table_among(files: Sequence[PurePath]) -> str | None:
    """The format of a table whose log is among these files."""
    marked = (name for name, mark in _TABLE_MARKS.items() if any(f.match(mark) for f in files))
    return next(marked, None)


def table_around(files: Sequence[Path]) -> str | None:
    """The format of a table that one of these files belongs to."""
    folders = {folder for file in files for folder in file.absolute().parents}
    marked = (
        name
        for name, mark in _TABLE_MARKS.items()
        if any(any(folder.glob(mark)) for folder in folders)
    )
    return next(marked, None)
