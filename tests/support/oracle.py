"""Features by brute force from their definitions. It shares no code with the product."""

from collections import Counter, defaultdict
from datetime import UTC, datetime, timedelta
from functools import cache
from typing import NamedTuple

import h3.api.basic_int as h3
import numpy as np

RINGS = (0, 1, 2, 3, 4, 5, 10, 15, 20)
WINDOWS = (1, 2, 4, 8, 16, 32)
FEATURES = [f"ring{ring}_{window}min" for ring in RINGS for window in WINDOWS]


class Event(NamedTuple):
    event_time: datetime
    lat: float
    lng: float
    actor_id: str | None = None
    product: str = "any"


def at(clock, day="2024-03-01"):
    return datetime.fromisoformat(f"{day} {clock}").replace(tzinfo=UTC)


def minute_of(time):
    return (time - datetime(1970, 1, 1, tzinfo=UTC)) // timedelta(minutes=1)


def counts(events, resolution=9):
    """By minute, product and cell."""
    latest = {}
    for number, event in enumerate(events):
        key = (minute_of(event.event_time), event.product, event.actor_id or number)
        candidate = (event.event_time, h3.latlng_to_cell(event.lat, event.lng, resolution))
        latest[key] = max(latest.get(key, candidate), candidate)
    return Counter((minute, product, cell) for (minute, product, _), (_, cell) in latest.items())


def features(events, resolution=9, area=None):
    """The 54 values by window end (in minutes), product and cell. `area` is a set of cells."""
    if area is not None:
        events = [e for e in events if h3.latlng_to_cell(e.lat, e.lng, resolution) in area]
    sums = defaultdict(lambda: np.zeros((len(RINGS), len(WINDOWS))))
    for (minute, product, source), count in counts(events, resolution).items():
        for distance, circle in enumerate(_circles(source)):
            cells = circle if area is None else circle & area
            for age in range(1, WINDOWS[-1] + 1) if cells else ():
                share = count * _share(distance, age)
                for cell in cells:
                    sums[minute + age, product, cell] += share
    return {key: (total / _divisors(key[2])).ravel() for key, total in sums.items()}


def cells_in(polygon, resolution=9):
    return set(h3.geo_to_cells(polygon, resolution))


def assert_same(actual, expected):
    assert expected, "the comparison would be empty"
    missing, extra = expected.keys() - actual.keys(), actual.keys() - expected.keys()
    assert (len(missing), len(extra)) == (0, 0)
    np.testing.assert_allclose(
        [actual[key] for key in expected], list(expected.values()), rtol=1e-6
    )


@cache
def _share(distance, age):
    """Which rings and windows hold a count at this distance and age."""
    return np.outer(np.array(RINGS) >= distance, np.array(WINDOWS) >= age)


@cache
def _neighbours(cell):
    return h3.grid_disk(cell, 1)


def walk(cell, steps=RINGS[-1]):
    """The cells at each distance."""
    circles, seen = [{cell}], {cell}
    for _ in range(steps):
        circles.append({n for member in circles[-1] for n in _neighbours(member)} - seen)
        seen |= circles[-1]
    return circles


_circles = cache(walk)


@cache
def _divisors(cell):
    sizes = np.cumsum([len(circle) for circle in walk(cell)])
    return np.outer(sizes[list(RINGS)], WINDOWS)
