"""Labels at regular times, for every product and cell."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from datetime import timedelta
from itertools import islice
from pathlib import Path

import h3.api.basic_int as h3
import numpy as np
import pyarrow as pa

from hexlake.base.console import plural, say
from hexlake.base.errors import HexlakeError, UsageError
from hexlake.base.period import MINUTE, Period
from hexlake.config.area_cells import area_cells
from hexlake.lake.schema import Schema
from hexlake.training.labels import TIME, Labels

MOST_LABELS = 100_000_000

_MOST_CELLS = 5_000_000
_ROWS_PER_BATCH = 250_000


@dataclass(frozen=True)
class Grid:
    every: timedelta
    period: Period

    def __post_init__(self) -> None:
        if self.every < MINUTE or self.every % MINUTE:
            raise UsageError("--every must be a whole number of minutes, as in 5min or 1h.")

    @property
    def times(self) -> int:
        return -((self.period.start - self.period.end) // self.every)


def choose_labels(
    files: Sequence[Path] | None,
    every: timedelta | None,
    start: str | None,
    end: str | None,
    timezone: str,
) -> Sequence[Path] | Grid:
    if files and (every, start, end) == (None, None, None):
        return files
    if files or every is None or start is None or end is None:
        raise UsageError("Give either labels, or all of --every, --from and --to.")
    return Grid(every, Period.from_flags(start, end, timezone))


def grid_labels(
    schema: Schema, grid: Grid, resolution: int, area: str, scratch: ExitStack
) -> Labels:
    """In the order of time, product and cell. `area` is well-known text, or empty."""
    products = _products(schema, grid.period)
    found = _cells_of(area, resolution) if area else _counted_cells(schema, grid.period)
    cells = np.sort(np.fromiter(islice(found, _MOST_CELLS + 1), np.int64))
    if len(cells) > _MOST_CELLS:
        raise HexlakeError(f"--every takes up to {_MOST_CELLS:,} cells. Give a file of labels.")
    if not len(cells):
        raise HexlakeError(
            "No cell has a count between --from and --to. Check them and --timezone against the "
            "view `coverage`."
        )
    rows = grid.times * len(products) * len(cells)
    sizes = (
        f"{plural(grid.times, 'time')}, {plural(len(products), 'product')} and "
        f"{plural(len(cells), 'cell')} make {plural(rows, 'label')}"
    )
    if rows > MOST_LABELS:
        raise HexlakeError(
            f"{sizes}, and the limit is {MOST_LABELS:,}. Choose a longer --every, or a shorter "
            "period."
        )
    say(f"{sizes}.")
    labels = Labels(scratch)
    start = np.datetime64(grid.period.start.replace(tzinfo=None), "us")
    for first in range(0, rows, _ROWS_PER_BATCH):
        numbers = np.arange(first, min(first + _ROWS_PER_BATCH, rows))
        time, product, cell = np.unravel_index(numbers, (grid.times, len(products), len(cells)))
        times = pa.array(start + time * np.timedelta64(grid.every), TIME)
        labels.add(times, pa.array(cells[cell]), pa.array(products).take(product))
    return labels


def grid_columns(labels: Labels) -> Iterator[pa.Table]:
    return (keys.select(["label_time", "product", "cell"]) for keys in labels.keys())  # noqa: SIM118


def _products(schema: Schema, period: Period) -> list[str]:
    """A side that has only `any` pairs with every product, so that gets no labels of its own."""
    rows = schema.run_file("sql/training/products.sql", **period.placeholders())
    return sorted({row["product"] for row in rows} - {"any"}) or ["any"]


def _cells_of(area: str, resolution: int) -> Iterator[int]:
    for cell in area_cells(area, resolution):
        yield from _descendants(cell, resolution)


def _descendants(cell: int, resolution: int) -> Iterator[int]:
    """A few levels at a time, because a large cell has billions."""
    level = min(resolution, h3.get_resolution(cell) + 4)
    for child in h3.cell_to_children(cell, level):
        yield from [child] if level == resolution else _descendants(child, resolution)


def _counted_cells(schema: Schema, period: Period) -> Iterator[int]:
    rows = schema.stream_file("sql/training/cells.sql", **period.placeholders())
    return (row["cell"] for row in rows)
