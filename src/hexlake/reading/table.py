"""What every file format is read as."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple, Protocol

MAX_RECORD_BYTES = 64 * 1024


class Row(NamedTuple):
    #: The line that the row starts on, or its number in a Parquet file. Both count from 1.
    position: int
    payload: str

    #: One for each column asked for. Empty where there is a problem.
    values: Sequence[object]

    #: `malformed` or `too_large`, for a row that cannot be split into values.
    problem: str | None = None


class Table(Protocol):
    @property
    def columns(self) -> Sequence[str]: ...

    def rows(self, columns: Sequence[str]) -> Iterator[Row]: ...


class UnreadableError(Exception):
    """A file as a whole cannot be read. The message says why, and does not name the file."""
