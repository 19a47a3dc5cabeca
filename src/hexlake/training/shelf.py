"""Rows that wait on disk, because a training set need not fit in memory."""

import os
import tempfile
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray


class Shelf:
    """Tables of one schema, each filed under a number. They last as long as `scratch`."""

    def __init__(self, scratch: ExitStack) -> None:
        self._file = scratch.enter_context(tempfile.TemporaryFile())  # noqa: SIM115
        self._places: dict[int, list[tuple[int, int]]] = defaultdict(list)

    def add(self, table: pa.Table, number: int = 0) -> None:
        content = pa.BufferOutputStream()
        options = pa.ipc.IpcWriteOptions(compression="lz4", use_threads=False)
        with pa.ipc.new_stream(content, table.schema, options=options) as stream:
            stream.write_table(table)
        start = self._file.seek(0, os.SEEK_END)
        self._places[number].append((start, self._file.write(memoryview(content.getvalue()))))

    def sort_in(self, table: pa.Table, numbers: NDArray[np.integer[Any]]) -> None:
        """Files each row under its own number."""
        order = np.argsort(numbers, kind="stable")
        found, starts = np.unique(numbers[order], return_index=True)
        for number, rows in zip(found.tolist(), np.split(order, starts)[1:], strict=True):
            self.add(table.take(rows), number)

    def tables(self, number: int = 0) -> Iterator[pa.Table]:
        """As they were added."""
        for start, size in self._places[number]:
            self._file.seek(start)
            yield pa.ipc.open_stream(self._file.read(size)).read_all()


def in_blocks(tables: Iterable[pa.Table], size: int) -> Iterator[pa.Table]:
    """The same rows, of which each table but the last has exactly `size`."""
    waiting: list[pa.Table] = []
    rows = 0
    for table in tables:
        waiting.append(table)
        rows += len(table)
        while rows >= size:
            joined = pa.concat_tables(waiting)
            yield joined.slice(0, size)
            waiting, rows = [joined.slice(size)], rows - size
    if rows:
        yield pa.concat_tables(waiting)
