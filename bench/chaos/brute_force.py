"""The default features from their definition, for a small area far from any pentagon."""

from collections import defaultdict
from collections.abc import Iterable

import h3.api.basic_int as h3
import numpy as np
from numpy.typing import NDArray

from bench.chaos.feed import Event

RINGS = (0, 1, 2, 3, 4, 5, 10, 15, 20)
WINDOWS = (1, 2, 4, 8, 16, 32)
NAMES = [f"ring{ring}_{window}min" for ring in RINGS for window in WINDOWS]

Values = NDArray[np.float64]


class BruteForce:
    def __init__(self, cells: list[int], events: Iterable[Event]) -> None:
        self._cells = cells
        steps = np.array([[h3.grid_distance(a, b) for b in cells] for a in cells])
        self._rings = [(steps <= ring) / (3 * ring * (ring + 1) + 1) for ring in RINGS]
        last: dict[tuple[str, str, int, str | int], Event] = {}
        for number, event in enumerate(sorted(events, key=lambda event: event.millis)):
            last[event.side, event.product, event.millis // 60_000, event.actor or number] = event
        self._counts: dict[tuple[str, str, int], Values] = defaultdict(lambda: np.zeros(len(cells)))
        for (side, product, minute, _), event in last.items():
            self._counts[side, product, minute][cells.index(event.cell)] += 1

    def rows(self, side: str, product: str, window_end: int) -> dict[int, Values]:
        """By cell, for a window's end in minutes since 1970."""
        ages = range(1, WINDOWS[-1] + 1)
        sums = np.cumsum([self._counts[side, product, window_end - age] for age in ages], axis=0)
        columns = [ring @ sums[window - 1] / window for ring in self._rings for window in WINDOWS]
        rows = zip(self._cells, np.transpose(columns), strict=True)
        return {cell: values for cell, values in rows if values[-1] > 0}


def are_equal(found: Values | None, expected: Values | None) -> bool:
    """As 32-bit floats. None stands for no row."""
    if found is None or expected is None:
        return found is expected
    return bool(np.allclose(found, expected, rtol=1e-6, atol=0))
