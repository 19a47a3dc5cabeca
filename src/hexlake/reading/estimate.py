"""Estimates how many feature rows some events will make, in bounded memory."""

from collections import defaultdict
from datetime import datetime
from functools import lru_cache

import h3.api.basic_int as h3

from hexlake.config.service_area import ServiceArea

_LARGEST_RING = 20
_CELLS_IN_LARGEST_RING = 3 * _LARGEST_RING * (_LARGEST_RING + 1) + 1

# Disks are traced one resolution up, where 7 steps cover about as much as 20 do below.
_COARSE_RING = 7

# The longest window is four buckets of eight minutes.
_BUCKET_MINUTES = 8
_BUCKETS_PER_WINDOW = 4

_POINTS_KEPT = 40_000
_FEWEST_BUCKETS = 128


class RowEstimate:
    """Counts the cells in reach for a sample of windows, and scales that up.

    At first, one window in eight is sampled. Whenever too many points are held, every second one
    of the sampled windows is dropped.
    """

    def __init__(self, resolution: int, area: ServiceArea | None) -> None:
        self._resolution = max(0, resolution - 1)
        self._ring = _COARSE_RING if resolution else _LARGEST_RING
        self._area = area
        self._stride = 1
        self._points = 0
        self._buckets: dict[int, set[tuple[str | None, int]]] = defaultdict(set)

    def add(self, time: datetime, lat: float, lng: float, product: str | None) -> None:
        bucket = int(time.timestamp()) // (60 * _BUCKET_MINUTES)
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
            for later in range(_BUCKETS_PER_WINDOW)
            if (bucket + later) % self._stride == 0
        }
        disk = lru_cache(maxsize=8192)(lambda cell: h3.grid_disk(cell, self._ring))
        is_inside = lru_cache(maxsize=200_000)(self._is_inside)
        coarse_cells = 0
        for window in windows:
            reached: dict[str | None, set[int]] = defaultdict(set)
            buckets = (self._buckets.get(window - age, ()) for age in range(_BUCKETS_PER_WINDOW))
            for product, cell in set().union(*buckets):
                reached[product].update(disk(cell))
            for cells in reached.values():
                coarse_cells += sum(map(is_inside, cells)) if self._area else len(cells)
        cells_each = _CELLS_IN_LARGEST_RING / (3 * self._ring * (self._ring + 1) + 1)
        return round(coarse_cells * cells_each * _BUCKET_MINUTES * self._stride)

    def _is_inside(self, cell: int) -> bool:
        return self._area is None or self._area.contains(*h3.cell_to_latlng(cell))

    def _is_sampled(self, bucket: int) -> bool:
        return -bucket % self._stride < _BUCKETS_PER_WINDOW

    def _thin_out(self) -> None:
        self._stride *= 2
        for bucket in [bucket for bucket in self._buckets if not self._is_sampled(bucket)]:
            self._points -= len(self._buckets.pop(bucket))
