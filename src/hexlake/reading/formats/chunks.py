"""Hands a text to Arrow in chunks of lines, for as long as nothing in it is irregular."""

from collections.abc import Iterator
from io import BytesIO
from itertools import dropwhile
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa

from hexlake.reading.arrays import Array, as_lines, compute, like
from hexlake.reading.table import MAX_RECORD_BYTES
from hexlake.reading.text import Line, Text

_CHARACTERS = 2 << 20


class Chunk(NamedTuple):
    numbers: Array

    #: Without their ends.
    lines: Array

    def as_file(self) -> BytesIO:
        return BytesIO(as_lines(self.lines))


class Chunks:
    """Whoever gives up on a chunk gets its lines, and all later ones, from `rest`."""

    def __init__(self, text: Text, blank: str, first_line: int = 1) -> None:
        """Lines that match the pattern `blank` are left out."""
        self._text = text
        self._blank = blank
        self._next_line: int | None = first_line

    def __iter__(self) -> Iterator[Chunk]:
        with self._text.open() as stream:
            end = 1
            while part := stream.read(_CHARACTERS) + stream.readline(MAX_RECORD_BYTES + 1):
                lines = _lines(part.removeprefix("\ufeff"))
                if lines is None:
                    return
                numbers = np.arange(end, end + len(lines))
                end += len(lines)
                is_blank = np.asarray(like(lines, self._blank))
                is_wanted = pa.array((numbers >= (self._next_line or 0)) & ~is_blank)
                if is_wanted.true_count:
                    yield Chunk(pa.array(numbers).filter(is_wanted), lines.filter(is_wanted))
                self._next_line = max(self._next_line or 0, end)
        self._next_line = None

    def rest(self) -> Iterator[Line]:
        if (first := self._next_line) is not None:
            yield from dropwhile(lambda line: line.number < first, self._text.lines())


def _lines(part: str) -> Any:
    """None if there is an odd line end, a byte order mark, broken text or too long a line."""
    part = part.replace("\r\n", "\n").removesuffix("\n")
    if "\r" in part or "\ufeff" in part:
        return None
    try:
        lines = compute.split_pattern(pa.array([part]), "\n").flatten()
    except UnicodeError:
        return None
    return None if compute.max(compute.binary_length(lines)).as_py() > MAX_RECORD_BYTES else lines
