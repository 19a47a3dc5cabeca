"""A file's characters and lines, in whatever encoding it was saved."""

import codecs
import io
import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

import chardet

from hexlake.base.errors import UsageError
from hexlake.reading.content import Content
from hexlake.reading.table import MAX_RECORD_BYTES

# Those that docs/loading.md names.
_ENCODINGS = (
    *("ascii", "utf-8", "utf-8-sig", "cp1252"),
    *("utf-16", "utf-16-le", "utf-16-be", "utf-32"),
)
_BEYOND_ASCII = re.compile(rb"[\x80-\xff].*")


class Line(NamedTuple):
    number: int

    #: With its line end. Bytes that the encoding does not have are kept as lone surrogates.
    text: str
    is_too_large: bool


class Text:
    def __init__(self, content: Content, encoding: str | None, longest_record: int) -> None:
        self._content = content
        self.encoding = _checked(encoding) if encoding else _encoding_of(_telling_part(content))
        self.longest_record = longest_record

    @contextmanager
    def open(self) -> Iterator[io.TextIOWrapper]:
        codec = codecs.lookup(self.encoding).name
        # In the wide encodings, a fault is no single byte that could be kept.
        errors = "strict" if codec.startswith(("utf-16", "utf-32")) else "surrogateescape"
        with self._content.open() as stream:
            yield io.TextIOWrapper(stream, codec.replace("utf-8-sig", "utf-8"), errors, newline="")

    def start(self, count: int) -> str:
        with self.open() as text:
            return text.read(count).removeprefix("\ufeff")

    def lines(self) -> Iterator[Line]:
        """Never holds more than the limit of a line: the rest of a longer one is skipped."""
        longest = self.longest_record + len("\r\n")
        with self.open() as text:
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
                # Files that were joined have a mark at the start of each part.
                is_cut = is_too_large(line, self.longest_record)
                yield Line(number, line.removeprefix("\ufeff"), is_cut)


def is_too_large(text: str, limit: int = MAX_RECORD_BYTES) -> bool:
    if len(text) <= limit // 4:
        return False
    return len(text.rstrip("\r\n").encode(errors="replace")) > limit


def _checked(encoding: str) -> str:
    try:
        b"1234".decode(encoding, "replace")
    except (LookupError, ValueError) as error:
        raise UsageError(
            f"--encoding '{encoding}' is no encoding. Give one such as utf-8 or windows-1251."
        ) from error
    return encoding


def _encoding_of(sample: bytes) -> str:
    found = chardet.detect(sample, include_encodings=_ENCODINGS, max_bytes=len(sample) + 1)
    name = found["encoding"]
    return "UTF-8" if name in (None, "ascii", "UTF-8-SIG") else str(name).replace("utf", "UTF")


def _telling_part(content: Content) -> bytes:
    """It ends with the first line beyond ASCII, so that damage further on costs only its row."""
    blocks = content.blocks()
    for block in blocks:
        if not block.isascii():
            # With nothing after it, a letter of Windows-1252 passes for cut-off UTF-8. The
            # lengths that are added leave the wide encodings whole.
            sample = block + next(blocks, b"" if block[-1:].isascii() else b"\n\n")
            return sample[: next(_BEYOND_ASCII.finditer(sample)).end() + 4]
    return content.start(4096)
