"""A file's characters and lines, in whatever encoding it was saved."""

import codecs
import io
import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

from hexlake.base.errors import UsageError
from hexlake.reading.content import Content
from hexlake.reading.table import MAX_RECORD_BYTES

# UTF-32's little-endian mark begins with UTF-16's.
_MARKS = {
    codecs.BOM_UTF8: "UTF-8",
    codecs.BOM_UTF32_LE: "UTF-32",
    codecs.BOM_UTF32_BE: "UTF-32",
    codecs.BOM_UTF16_LE: "UTF-16",
    codecs.BOM_UTF16_BE: "UTF-16",
}
_NOT_UTF8 = re.compile("[\udc80-\udcff]")


class Line(NamedTuple):
    number: int

    #: With its line end. Bytes that the encoding does not have are kept as lone surrogates.
    text: str
    is_too_large: bool


class Text:
    def __init__(self, content: Content, encoding: str | None) -> None:
        self._content = content
        self.encoding = _checked(encoding) if encoding else _find_encoding(content)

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
        longest = MAX_RECORD_BYTES + len("\r\n")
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
                yield Line(number, line.removeprefix("\ufeff"), is_too_large(line))


def is_too_large(text: str) -> bool:
    if len(text) <= MAX_RECORD_BYTES // 4:
        return False
    return len(text.rstrip("\r\n").encode(errors="replace")) > MAX_RECORD_BYTES


def _checked(encoding: str) -> str:
    try:
        b"1234".decode(encoding, "replace")
    except (LookupError, ValueError) as error:
        raise UsageError(
            f"--encoding '{encoding}' is no encoding. Give one such as utf-8 or windows-1251."
        ) from error
    return encoding


def _find_encoding(content: Content) -> str:
    start = content.start(400)
    if marked := [name for mark, name in _MARKS.items() if start.startswith(mark)]:
        return marked[0]
    for name, high, low in (("UTF-16-LE", 1, 0), ("UTF-16-BE", 0, 1)):
        if start[high::2].count(0) > len(start) / 3 and start[low::2].count(0) <= len(start) / 50:
            return name
    # Other encodings are hardly ever valid UTF-8 by chance, and UTF-8 may have a few damaged bytes.
    decoder = codecs.getincrementaldecoder("utf-8")("surrogateescape")
    valid = invalid = 0
    for block in content.blocks():
        text = decoder.decode(block)
        if not text.isascii():
            faults = len(_NOT_UTF8.findall(text))
            invalid += faults
            valid += len(text) - len(text.encode("ascii", "ignore")) - faults
    return "Windows-1252" if invalid > valid else "UTF-8"
