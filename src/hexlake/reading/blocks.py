"""A table's rows, thousands at a time and by column."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from typing import NamedTuple, Protocol, runtime_checkable

import pyarrow as pa

from hexlake.reading.arrays import Array, Column
from hexlake.reading.table import MAX_RECORD_BYTES, Row, Table

_MOST_ROWS = 16_384
_MOST_CHARACTERS = 4 << 20


class Block(NamedTuple):
    """Each member is as in `Row`. A row with a problem has no value in any column."""

    positions: Array
    payloads: Array
    problems: Array
    columns: list[Column]

    @classmethod
    def sound(cls, positions: Array, payloads: Array, columns: Sequence[Column]) -> "Block":
        return cls(positions, payloads, pa.nulls(len(positions), pa.string()), list(columns))


@runtime_checkable
class ColumnTable(Protocol):
    """A table that can give blocks without making a row first."""

    def blocks(self, columns: Sequence[str], degrees: Collection[str]) -> Iterator[Block]:
        """The columns among `degrees` may come as numbers where rows would have their text."""


def read_blocks(
    table: Table,
    folders: Mapping[str, str | None],
    columns: Sequence[str],
    degrees: Collection[str],
) -> Iterator[Block]:
    own = [column for column in columns if column not in folders]
    if isinstance(table, ColumnTable):
        blocks = table.blocks(own, degrees)
    else:
        blocks = blocks_of(table.rows(own), len(own))
    for block in blocks:
        by_name = dict(zip(own, block.columns, strict=True))
        for name, value in folders.items():
            by_name[name] = pa.repeat(pa.scalar(value, pa.string()), len(block.positions))
        yield block._replace(columns=[by_name[column] for column in columns])


def blocks_of(rows: Iterable[Row], width: int) -> Iterator[Block]:
    held: list[Row] = []
    size = 0
    for row in rows:
        held.append(row)
        size += len(row.payload)
        if len(held) == _MOST_ROWS or size > _MOST_CHARACTERS:
            yield _block(held, width)
            held, size = [], 0
    if held:
        yield _block(held, width)


def _block(rows: list[Row], width: int) -> Block:
    positions, payloads, values, problems = zip(*rows, strict=True)
    nothing = [None] * width
    return Block(
        pa.array(positions, pa.int64()),
        pa.array(list(map(_storable, payloads)), pa.string()),
        pa.array(problems, pa.string()),
        [_column(list(each)) for each in zip(*(row or nothing for row in values), strict=True)],
    )


def _column(values: list[object]) -> Column:
    with suppress(pa.ArrowException, UnicodeError):
        return pa.array(values, pa.string())
    return values


def _storable(payload: str) -> str:
    """Valid UTF-8 of bounded length. Bytes that were not UTF-8 are spelt out."""
    if payload.isascii():
        return payload[:MAX_RECORD_BYTES]
    raw = payload.encode(errors="surrogateescape")[:MAX_RECORD_BYTES]
    return raw.decode(errors="backslashreplace")
