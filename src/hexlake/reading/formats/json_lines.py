"""JSON Lines: one object to a line."""

import json
from collections.abc import Collection, Iterator, Sequence
from itertools import islice
from typing import Literal

import pyarrow as pa
import pyarrow.json

from hexlake.reading.arrays import Array, Column, like
from hexlake.reading.blocks import Block, blocks_of
from hexlake.reading.formats.chunks import Chunk, Chunks
from hexlake.reading.formats.json_objects import (
    find_columns,
    required,
    rows_of,
    saved_columns_of,
)
from hexlake.reading.table import Row
from hexlake.reading.text import Text

_BLANK = r"[ \t]*"

# Arrow takes the objects that hold no other, and only a few lists.
_FLAT = r"[ \t]*\{[^{[]*(?:\[[^{[]*){0,8}\}[ \t]*"

_LINES_SAMPLED = 1000


class JsonLinesTable:
    def __init__(self, text: Text) -> None:
        self._text = text
        self.columns = required(self._find_columns())
        self.description = f"JSON Lines in {text.encoding}"

    def rows(self, columns: Sequence[str]) -> Iterator[Row]:
        return rows_of(self._text.lines(), columns)

    def blocks(self, columns: Sequence[str], degrees: Collection[str]) -> Iterator[Block]:
        chunks = Chunks(self._text, _BLANK)
        for chunk in chunks:
            if (found := _columns_of(chunk, columns, degrees)) is None:
                break
            yield Block.sound(*chunk, found)
        yield from blocks_of(rows_of(chunks.rest(), columns), len(columns))

    def saved_columns(self) -> Iterator[list[Column]]:
        return saved_columns_of(self._text.lines(), self.columns)

    def _find_columns(self) -> list[str]:
        """A chunk that Arrow can read with no other fields than the known ones has no new one."""
        first = find_columns(islice(self._text.lines(), _LINES_SAMPLED))
        chunks = Chunks(self._text, _BLANK, _LINES_SAMPLED + 1)
        for chunk in chunks:
            if _columns_of(chunk, first, first, others="error") is None:
                break
        return list(dict.fromkeys([*first, *find_columns(chunks.rest())]))


def _columns_of(
    chunk: Chunk,
    columns: Sequence[str],
    fractions: Collection[str],
    others: Literal["ignore", "error"] = "ignore",
) -> list[Array] | None:
    """None unless every line is a flat object whose values have the types of the first.

    A number must be whole, so that its text is known, unless its column is among `fractions`.
    """
    if like(chunk.lines, _FLAT).false_count:
        return None
    try:
        first = json.loads(chunk.lines[0].as_py())
        kinds = {name: _type_of(first.get(name), name in fractions) for name in columns}
        table = pyarrow.json.read_json(
            chunk.as_file(),
            pyarrow.json.ReadOptions(use_threads=False),
            pyarrow.json.ParseOptions(pa.schema(kinds), unexpected_field_behavior=others),
        )
        table.validate(full=True)
    except (ValueError, pa.ArrowException):
        return None
    is_whole = len(table) == len(chunk.lines)
    return [table[name].combine_chunks() for name in columns] if is_whole else None


def _type_of(value: object, may_be_fraction: bool) -> pa.DataType:
    if isinstance(value, int | float):
        return pa.float64() if may_be_fraction else pa.int64()
    return pa.string()
