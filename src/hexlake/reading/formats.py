"""Tells a file's format from its content."""

import lzma
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import pyarrow as pa

from hexlake.errors import HexlakeError
from hexlake.reading.content import first_bytes, lines
from hexlake.reading.delimited import DelimitedTable
from hexlake.reading.json_lines import JsonLinesTable
from hexlake.reading.parquet import MAGIC, ParquetTable
from hexlake.reading.table import Table, UnreadableError


def open_table(path: Path, *, has_header: bool) -> Table:
    if path.is_dir():
        raise UnreadableError("it is a folder, so name the files in it")
    if path.exists() and not path.is_file():
        raise UnreadableError("it is a pipe or a device, so save its content to a file first")
    start = first_bytes(path, 4096)
    if start.startswith(MAGIC):
        return ParquetTable(path)
    if start.startswith((b"\xff\xfe", b"\xfe\xff")):
        raise UnreadableError("it is UTF-16 text, so save it as UTF-8")
    if start.startswith(b"PK\x03\x04"):
        raise UnreadableError("it is a zip archive or a workbook, so unpack it or save it as CSV")
    first = next((line for line in lines(path) if line.text.strip()), None)
    if first is None:
        raise UnreadableError("it is empty")
    if "\0" in first.text:
        raise UnreadableError("it is neither CSV, JSON Lines nor Parquet")
    if first.text.lstrip().startswith("{"):
        return JsonLinesTable(path)
    if first.text.replace(" ", "").strip() == "[" or first.text.replace(" ", "").startswith("[{"):
        raise UnreadableError("it is a JSON array, so save it as JSON Lines, one object to a line")
    return DelimitedTable(path, first, has_header=has_header)


@contextmanager
def reading(path: Path) -> Iterator[None]:
    """Turns every way in which a file can be unreadable into one kind of message."""
    try:
        yield
    except UnreadableError as error:
        raise HexlakeError(f"Cannot read {path}: {error}. Nothing was stored.") from error
    except (OSError, EOFError, lzma.LZMAError, zlib.error, pa.ArrowException) as error:
        reason = getattr(error, "strerror", None) or f"it is damaged or cut off ({error})"
        raise HexlakeError(f"Cannot read {path}: {reason}. Nothing was stored.") from error
