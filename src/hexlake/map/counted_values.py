"""Packs the counts for a file whose feature rows would be too many. The page adds them up."""

from collections import defaultdict
from itertools import islice
from typing import Any

import h3.api.basic_int as h3

from hexlake.base.period import MINUTE, Period
from hexlake.lake.schema import Schema
from hexlake.map.description import Series, minute_of
from hexlake.map.packing import Packed, packed, packed_keys
from hexlake.map.selection import MOST_FRAMES, MOST_HEXAGONS, Selection

_MOST_COUNTS = 500_000
_MOST_CELLS = 200_000

# The page keeps a list of the cells in each hexagon's ring, and goes through all for each minute.
_MOST_CELLS_IN_RINGS = 30_000_000


def read_counted(schema: Schema, selection: Selection) -> Packed | None:
    """None where the counts cannot stand in for the rows, or are too many themselves.

    A row's key counts through series, minute and cell, the last fastest.
    """
    ring = schema.features.largest_ring
    if (
        schema.has_own_features
        or selection.cells > min(MOST_HEXAGONS, _MOST_CELLS_IN_RINGS / (3 * ring * (ring + 1) + 1))
        or selection.period.end - selection.period.start > MOST_FRAMES * MINUTE
        or any(minute["lacks_counts"] for minute in selection.minutes)
    ):
        return None
    shown = schema.run_file("sql/map/cells.sql", **selection.placeholders())
    hexagons = sorted(row["cell"] for row in shown)
    cells = _within(ring, hexagons)
    start = selection.period.start + MINUTE - schema.features.longest_window
    rows = _counts(schema, selection, Period(start, selection.period.end))
    if len(rows) > _MOST_COUNTS or len(cells) > _MOST_CELLS:
        return None

    rows = [row for row in rows if row["cell"] in cells]
    rows.sort(key=lambda row: (row["side"], row["product"], row["minute"], cells[row["cell"]]))
    amounts: dict[Series, float] = defaultdict(float)
    first = minute_of(start) + 1
    minutes = minute_of(selection.period.end) + 1 - first
    keys = []
    for row in rows:
        amounts[row["side"], row["product"]] += row["entry"][0]
        series = len(amounts) - 1
        keys.append((series * minutes + row["minute"] - first) * len(cells) + cells[row["cell"]])
    measures = schema.features.measures
    names = ["count", *(f"{m.name}_{part}" for m in measures for part in ("count", "sum"))]
    counted = {
        "cells": len(cells),
        "neighbours": packed([_steps_to_neighbours(cell, cells) for cell in cells], "<i4"),
        "firstMinute": first,
        "minutes": minutes,
        "keySteps": packed_keys(keys),
        "columns": {
            name: packed([row["entry"][at] or 0 for row in rows], "<f8")
            for at, name in enumerate(names)
        },
        "scales": {measure.name: 10**measure.decimals for measure in measures},
    }
    return Packed(amounts, hexagons, {"counted": counted})


def _counts(schema: Schema, selection: Selection, period: Period) -> list[dict[str, Any]]:
    box = selection.box.widened(schema.features.largest_ring, selection.lake_resolution)
    values = {**period.placeholders(), **box.placeholders(), "most": _MOST_COUNTS + 1}
    return schema.run_file("sql/map/counts.sql", **values)


def _within(steps: int, hexagons: list[int]) -> dict[int, int]:
    """Numbers the hexagons, and then the cells around them, until those are too many."""
    found = dict.fromkeys(hexagons)
    walked = 0
    for _ in range(steps):
        edge, walked = list(islice(found, walked, _MOST_CELLS)), len(found)
        found.update(dict.fromkeys(sorted({n for cell in edge for n in h3.grid_disk(cell, 1)})))
    return {cell: number for number, cell in enumerate(found)}


def _steps_to_neighbours(cell: int, numbers: dict[int, int]) -> list[int]:
    """From its number to theirs. A neighbour that is lacking is the cell itself."""
    steps = [
        numbers[n] - numbers[cell] for n in h3.grid_disk(cell, 1) if n != cell and n in numbers
    ]
    return steps + [0] * (6 - len(steps))
