"""Estimates how many feature rows some events will make, in bounded memory."""

import math
from collections import defaultdict
from datetime import datetime
from functools import lru_cache

import h3.api.basic_int as h3

from hexlake.config.feature_set import FeatureSet
from hexlake.config.service_area import ServiceArea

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
        self._stride = 1
        self._points = 0
        self._buckets: dict[int, set[tuple[str | None, int]]] = defaultdict(set)

    def add(self, time: datetime, lat: float, lng: float, product: str | None) -> None:
        bucket = int(time.timestamp()) // (60 * self._bucket_minutes)
        if not self._is_sampled(bucket):
            return
        points = self._buckets[bucket]
        point = (product, h3.latlng_to_cell(lat, lng, self._resolution))
        if point not in points:
            points.add(point)
            self._points += 1
            if self._points > _POINTS_KEPT and len(self._buckets) > _FEWEST_BUCKETS:
                self._thin_out()

    def rows(self) -> int:
        windows = {
            bucket + later
            for bucket in self._buckets
            for later in self._ages
            if (bucket + later) % self._stride == 0
        }
        disk = lru_cache(maxsize=8192)(lambda cell: h3.grid_disk(cell, self._ring))
        is_inside = lru_cache(maxsize=200_000)(self._is_inside)
        coarse_cells = 0
        for window in windows:
            reached: dict[str | None, set[int]] = defaultdict(set)
            buckets = (self._buckets.get(window - age, ()) for age in self._ages)
            for product, cell in set().union(*buckets):
                reached[product].update(disk(cell))
            for cells in reached.values():
                coarse_cells += sum(map(is_inside, cells)) if self._area else len(cells)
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
