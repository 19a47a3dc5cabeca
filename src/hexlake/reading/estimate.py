"""Estimates how many feature rows some events will make, in bounded memory."""

import math
from collections import defaultdict
from functools import lru_cache

import h3.api.basic_int as h3
import numpy as np
import pyarrow as pa

from hexlake.config.feature_set import FeatureSet
from hexlake.config.service_area import ServiceArea
from hexlake.reading.places import cells_of

# Disks are traced at the first coarser resolution at which they have at most this many steps.
_LARGEST_TRACED_RING = 8

# Each resolution has cells that are this many times as wide as the next one's.
_WIDENING = math.sqrt(7)

_BUCKETS_PER_WINDOW = 4

_POINTS_KEPT = 40_000
_FEWEST_BUCKETS = 128


class RowEstimate:
    """Counts the cells in reach for a sample of windows, and scales that up.

    At first, one window in each bucket of minutes is sampled. Whenever too many points are held,
    every second one of the sampled windows is dropped.
    """

    def __init__(self, resolution: int, area: ServiceArea | None, features: FeatureSet) -> None:
        ring, window = float(features.largest_ring), features.windows[-1]
        while resolution and ring > _LARGEST_TRACED_RING:
            resolution, ring = resolution - 1, ring / _WIDENING
        self._resolution, self._ring = resolution, int(ring)
        self._bucket_minutes = max(1, window // _BUCKETS_PER_WINDOW)
        self._ages = range(round(window / self._bucket_minutes))
        self.rows_per_event = _disk_size(features.largest_ring) * window
        self._area = area
        self._disk = lru_cache(maxsize=8192)(lambda cell: h3.grid_disk(cell, self._ring))
        self._is_served = lru_cache(maxsize=200_000)(self._is_inside)
        self._stride = 1
        self._points = 0
        self._buckets: dict[int, set[tuple[str | None, int]]] = defaultdict(set)

    def add(self, events: pa.Table) -> None:
        """Takes a batch of records that each have a time and a place."""
        buckets = np.asarray(events["event_time"]) // (60_000_000 * self._bucket_minutes)
        is_sampled = -buckets % self._stride < len(self._ages)
        sampled = events.select(["product", "lat", "lng"]).filter(pa.array(is_sampled))
        cells = cells_of(np.asarray(sampled["lat"]), np.asarray(sampled["lng"]), self._resolution)
        keys = {"bucket": buckets[is_sampled], "product": sampled["product"], "cell": cells}
        distinct = pa.table(keys).group_by(list(keys), use_threads=False).aggregate([])
        for bucket, product, cell in zip(*(distinct[k].to_pylist() for k in keys), strict=True):
            if self._is_sampled(bucket) and (product, cell) not in self._buckets[bucket]:
                self._buckets[bucket].add((product, cell))
                self._points += 1
                if self._points > _POINTS_KEPT and len(self._buckets) > _FEWEST_BUCKETS:
                    self._thin_out()

    def exceeds(self, rows: int) -> bool:
        """Quick where it is not so even if every window held every place."""
        everywhere = self._cells_reached(set().union(*self._buckets.values()))
        return self._scaled(everywhere * len(self._windows())) > rows and self.rows() > rows

    def rows(self) -> int:
        held = (
            set().union(*(self._buckets.get(window - age, ()) for age in self._ages))
            for window in self._windows()
        )
        return self._scaled(sum(map(self._cells_reached, held)))

    def _windows(self) -> set[int]:
        return {
            bucket + later
            for bucket in self._buckets
            for later in self._ages
            if (bucket + later) % self._stride == 0
        }

    def _cells_reached(self, points: set[tuple[str | None, int]]) -> int:
        reached: dict[str | None, set[int]] = defaultdict(set)
        for product, cell in points:
            reached[product].update(self._disk(cell))
        return sum(
            sum(map(self._is_served, cells)) if self._area else len(cells)
            for cells in reached.values()
        )

    def _scaled(self, coarse_cells: int) -> int:
        share_of_an_event = coarse_cells / (_disk_size(self._ring) * len(self._ages))
        return round(share_of_an_event * self.rows_per_event * self._stride)

    def _is_inside(self, cell: int) -> bool:
        return self._area is None or self._area.contains(*h3.cell_to_latlng(cell))

    def _is_sampled(self, bucket: int) -> bool:
        return -bucket % self._stride < len(self._ages)

    def _thin_out(self) -> None:
        self._stride *= 2
        for bucket in [bucket for bucket in self._buckets if not self._is_sampled(bucket)]:
            self._points -= len(self._buckets.pop(bucket))


def _disk_size(ring: int) -> int:
    return 3 * ring * (ring + 1) + 1
