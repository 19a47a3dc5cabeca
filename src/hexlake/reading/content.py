"""A file's bytes and lines, whatever it was compressed with."""

import bz2
import gzip
import hashlib
import io
import lzma
from collections.abc import Iterator
from pathlib import Path
from typing import IO, NamedTuple, cast

import pyarrow as pa

from hexlake.reading.table import MAX_RECORD_BYTES


class Line(NamedTuple):
    number: int

    #: With its line end. Bytes that are not UTF-8 are kept as lone surrogates.
    text: str
    is_too_large: bool


def open_content(path: Path) -> IO[bytes]:
    """The compression is told by the first bytes, because names are often wrong."""
    with path.open("rb") as file:
        start = file.read(10)
    if start.startswith(b"\x1f\x8b"):
        return cast(IO[bytes], gzip.open(path))
    if start.startswith(b"\xfd7zXZ\x00"):
        return lzma.open(path)
    if start.startswith(b"BZh") and start[4:] == b"1AY&SY":
        return bz2.open(path)
    if start.startswith(b"\x28\xb5\x2f\xfd"):
        return io.BufferedReader(cast(io.RawIOBase, pa.input_stream(path, compression="zstd")))
    return path.open("rb")


def first_bytes(path: Path, count: int) -> bytes:
    with open_content(path) as content:
        return content.read(count)


def content_hash(path: Path) -> str:
    """The same for a file and its compressed copies. Fails on an archive that is cut off."""
    digest = hashlib.sha256()
    with open_content(path) as content:
        while block := content.read(1 << 20):
            digest.update(block)
    return digest.hexdigest()


def lines(path: Path) -> Iterator[Line]:
    """Never holds more than the limit of a line: the rest of a longer one is skipped."""
    longest = MAX_RECORD_BYTES + len("\r\n")
    with io.TextIOWrapper(open_content(path), "utf-8-sig", "surrogateescape", newline="") as text:
        number = 0
        previous = ""
        while line := text.readline(longest):
            # The limit can fall between the two characters of a line end.
            if line == "\n" and previous.endswith("\r"):
                previous = line
                continue
            number += 1
            previous = line
            while len(previous) == longest and not previous.endswith(("\n", "\r")):
                previous = text.readline(longest)
            yield Line(number, line, is_too_large(line))


def is_too_large(text: str) -> bool:
    if len(text) <= MAX_RECORD_BYTES // 4:
        return False
    return len(text.rstrip("\r\n").encode(errors="surrogateescape")) > MAX_RECORD_BYTES
