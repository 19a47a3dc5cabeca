"""The unit of load: a city.

A city is a service area of 4,000 cells, with six unevenly popular products and 640 actors a minute
who send 15 events each. That is 160 events and up to 400 feature rows a second.
"""

import json
import random
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import h3.api.basic_int as h3

CELLS = 4000
ACTORS = 640
EVENTS_PER_ACTOR_MINUTE = 15
EVENTS_PER_SECOND = ACTORS * EVENTS_PER_ACTOR_MINUTE // 60
PRODUCTS = {"economy": 40, "pool": 25, "comfort": 15, "van": 10, "black": 7, "access": 3}

_RESOLUTION = 9
_RADIUS = 37  # a disk of 4,219 cells, whose outermost ones are dropped
_CITIES_PER_ROW = 25


@dataclass(frozen=True)
class City:
    number: int

    #: From the centre outwards.
    cells: list[int]

    @classmethod
    def numbered(cls, number: int) -> "City":
        """On a grid over North America, too far apart to share a tile."""
        row, column = divmod(number, _CITIES_PER_ROW)
        middle = (28 + 0.7 * row, -115 + 1.3 * column)
        disk = h3.grid_disk(h3.latlng_to_cell(*middle, _RESOLUTION), _RADIUS)
        disk.sort(key=lambda cell: h3.great_circle_distance(middle, h3.cell_to_latlng(cell)))
        return cls(number, disk[:CELLS])

    def actors(self, minute: int) -> list[str]:
        """Each actor's message in one minute, with `%d` for its time. The centre is busiest."""
        chance = random.Random(f"{self.number} {minute}")
        products = chance.choices(list(PRODUCTS), list(PRODUCTS.values()), k=ACTORS)
        messages = []
        for actor, product in enumerate(products):
            lat, lng = h3.cell_to_latlng(self.cells[int(CELLS * chance.random() ** 1.5)])
            messages.append(
                f'{{"event_time":%d,"lat":{lat:.6f},"lng":{lng:.6f},'
                f'"actor_id":"{self.number}-{minute % 1000}-{actor}","product":"{product}"}}'
            )
        return messages


def write_service_area(cities: list[City], path: Path) -> None:
    outlines = [h3.cells_to_geo(city.cells) for city in cities]
    path.write_text(json.dumps({"type": "GeometryCollection", "geometries": outlines}))


def events(cities: list[City], start_millis: int) -> Iterator[tuple[int, bytes]]:
    """Times and messages without end, evenly spaced, from the given time on."""
    minute = start_millis // 60_000
    while True:
        actors = [message for city in cities for message in city.actors(minute)]
        total = len(actors) * EVENTS_PER_ACTOR_MINUTE
        for number in range(total):
            millis = 60_000 * minute + 60_000 * number // total
            if millis >= start_millis:
                yield millis, (actors[number % len(actors)] % millis).encode()
        minute += 1
