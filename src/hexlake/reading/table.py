"""What every file format is read as."""

import lzma
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple, Protocol
from zipfile import BadZipFile

from hexlake.base.errors import HexlakeError

MAX_RECORD_BYTES = 64 * 1024
MAX_NESTING = 64


class Row(NamedTuple):
    #: The line that the row starts on, or its number in a format without lines. Both count from 1.
    position: int
    payload: str

    #: One for each column asked for. Empty where there is a problem.
    values: Sequence[object]

    #: `malformed` or `too_large`, for a row that cannot be split into values.
    problem: str | None = None


class Table(Protocol):
    @property
    def columns(self) -> Sequence[str]: ...

    @property
    def description(self) -> str:
        """The format, and what was settled about it."""

    def rows(self, columns: Sequence[str]) -> Iterator[Row]: ...

    def saved_values(self) -> Iterator[Sequence[object]]:
        """For each of those rows, the values of all columns, with none taken to mean `missing`."""


class UnreadableError(Exception):
    """A file as a whole cannot be read. The message says why, and does not name the file."""


@contextmanager
def reading(name: object) -> Iterator[None]:
    """Turns every way in which a file can be unreadable into one kind of message."""
    try:
        yield
    except UnreadableError as error:
        raise HexlakeError(f"Cannot read {name}: {error}. Nothing was stored.") from error
    except (OSError, EOFError, lzma.LZMAError, zlib.error, BadZipFile, UnicodeError) as error:
        reason = getattr(error, "strerror", None) or f"it is damaged or cut off ({error})"
        raise HexlakeError(f"Cannot read {name}: {reason}. Nothing was stored.") from error
