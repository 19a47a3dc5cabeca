"""What every file format is read as."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import islice
from typing import TYPE_CHECKING, NamedTuple, Protocol
from zipfile import BadZipFile

from hexlake.base.errors import HexlakeError

if TYPE_CHECKING:
    from hexlake.reading.arrays import Column  # slow to import

MAX_RECORD_BYTES = 64 * 1024
MAX_NESTING = 64
_ROWS_PER_BLOCK = 25_000

#: A JSON value is parsed whole. `--select` takes rows of this size, since one may hold many events.
MAX_VALUE_BYTES = 16 << 20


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

    def saved_columns(self) -> Iterator[list["Column"]]:
        """All columns of those rows, a block at a time, with no value taken to mean `missing`."""


def as_columns(rows: Iterator[Sequence[object]], width: int) -> Iterator[list["Column"]]:
    """A row without values is missing in every column."""
    while block := [row or [None] * width for row in islice(rows, _ROWS_PER_BLOCK)]:
        yield [list(values) for values in zip(*block, strict=True)]


class UnreadableError(Exception):
    """A file as a whole cannot be read. The message says why, and does not name the file."""


class EmptyFileError(HexlakeError):
    """No fault where other files have rows: Spark writes an empty file for an empty partition."""

    def __init__(self, name: str) -> None:
        super().__init__(f"Cannot read {name}: it is empty. Nothing was stored.")


@contextmanager
def reading(name: object) -> Iterator[None]:
    """Turns every way in which a file can be unreadable into one kind of message."""
    try:
        yield
    except UnreadableError as error:
        raise HexlakeError(f"Cannot read {name}: {error}. Nothing was stored.") from error
    except (OSError, BadZipFile, UnicodeError) as error:
        reason = getattr(error, "strerror", None) or f"it is damaged or cut off ({error})"
        raise HexlakeError(f"Cannot read {name}: {reason}. Nothing was stored.") from error
