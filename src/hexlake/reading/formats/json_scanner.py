"""Steps through a JSON text that may be larger than memory.

Python's decoder parses each value. The streaming libraries refuse a whole file for one NaN or one
broken character, and put no limit on a value's size.
"""

import json
import re
from typing import IO

from hexlake.reading.formats.json_objects import DECODER
from hexlake.reading.table import MAX_NESTING, MAX_VALUE_BYTES, UnreadableError

_BLOCK = 1 << 18
_SPACE = re.compile(r"[\s\ufeff\x1e]*")


class Scanner:
    """Holds no more of the text than one value and a block."""

    def __init__(self, stream: IO[str]) -> None:
        self._stream = stream
        self._buffer = ""
        self._at = 0
        self._dropped_lines = 0

    def peek(self) -> str:
        """The next character that is no space, or nothing at the end."""
        while True:
            self._at = _SPACE.match(self._buffer, self._at).end()  # type: ignore[union-attr]
            if self._at < len(self._buffer) or not self._read_more():
                return self._buffer[self._at : self._at + 1]

    def skip(self, character: str) -> bool:
        is_there = self.peek() == character
        self._at += is_there
        return is_there

    def expect(self, character: str) -> None:
        if not self.skip(character):
            raise self._broken(f"Expecting '{character}'", self._at)

    def is_at_objects(self) -> bool:
        return self.peek() == "[" and re.match(r"\[\s*\{", self._ahead()) is not None

    def is_followed_by_another(self) -> bool:
        """Whether the next value is a small object, and more follow it."""
        ahead = self._ahead()
        try:
            first, end = DECODER.raw_decode(ahead)
        except (ValueError, RecursionError):
            return False
        is_record = isinstance(first, dict) and "features" not in first
        return is_record and re.match(r"[\s,\x1e]*\{", ahead[end:]) is not None

    def value(self) -> str:
        self.peek()
        while True:
            try:
                end = DECODER.raw_decode(self._buffer, self._at)[1]
                # A number may go on in the next block.
                if len(self._buffer) - end > 2 or not self._read_more():
                    text, self._at = self._buffer[self._at : end], end
                    return text
            except RecursionError as error:
                raise UnreadableError(f"it nests far deeper than {MAX_NESTING} levels") from error
            except json.JSONDecodeError as error:
                is_cut = error.msg.startswith("Unterminated") or len(self._buffer) - error.pos < 16
                if len(self._buffer) - self._at > MAX_VALUE_BYTES and is_cut:
                    raise UnreadableError(
                        f"one of its values is longer than {MAX_VALUE_BYTES >> 20} MiB"
                    ) from error
                if not is_cut or not self._read_more():
                    raise self._broken(error.msg, error.pos) from error

    def _ahead(self) -> str:
        self.peek()
        if len(self._buffer) - self._at < _BLOCK // 2:
            self._read_more()
        return self._buffer[self._at : self._at + _BLOCK // 2]

    def _read_more(self) -> bool:
        """At least doubles what is held, so that a long value is parsed only a few times."""
        more = self._stream.read(max(_BLOCK, len(self._buffer) - self._at))
        if more:
            self._dropped_lines += self._buffer.count("\n", 0, self._at)
            self._buffer, self._at = self._buffer[self._at :] + more, 0
        return bool(more)

    def _broken(self, fault: str, place: int) -> UnreadableError:
        line = 1 + self._dropped_lines + self._buffer.count("\n", 0, place)
        return UnreadableError(f"its JSON is broken or cut off at line {line:,} ({fault})")
