"""Puts the rows that Trino gives back into the order of the labels."""

from contextlib import ExitStack
from typing import Any

import numpy as np
import pyarrow as pa

from hexlake.training.shelf import Shelf


class Answers:
    """The rows of one query, by block of labels. A label may have none."""

    def __init__(self, block_size: int, scratch: ExitStack) -> None:
        self._block_size = block_size
        self._shelf = Shelf(scratch)

    def add(self, table: pa.Table) -> None:
        self._shelf.sort_in(table, table["label"].to_numpy() // self._block_size)

    def of_block(self, number: int, rows: int) -> dict[str, "pa.ChunkedArray[Any]"]:
        """By name. There is no column at all if no label of the block has a row."""
        if not (tables := list(self._shelf.tables(number))):
            return {}
        found = pa.concat_tables(tables)
        places = np.full(rows, -1)
        places[found["label"].to_numpy() % self._block_size] = np.arange(len(found))
        ordered = found.drop_columns("label").take(pa.array(places, mask=places < 0))
        return dict(zip(ordered.column_names, ordered.columns, strict=True))
