"""The unit of load: a city.

A city is a service area of 4,000 cells, with six unevenly popular products and 640 actors a minute
who send 15 events each. That is 160 events and up to 400 feature rows a second.
"""

import json
import math
import random
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import h3.api.basic_int as h3

CELLS = 4000
ACTORS = 640
EVENTS_PER_ACTOR_MINUTE = 15
PRODUCTS = {"economy": 40, "pool": 25, "comfort": 15, "van": 10, "black": 7, "access": 3}
MOST_ROWS_PER_MINUTE = CELLS * len(PRODUCTS)

_RESOLUTION = 9
_CITIES_PER_ROW = 25

# An actor's events scatter by up to this many degrees, which keeps them within one cell.
_SCATTER = 0.0006

_Actor = tuple[bytes, float, float]


@dataclass(frozen=True)
class City:
    number: int

    #: From the centre outwards.
    cells: list[int]

    #: Whether each message has the field `fare`.
    has_fares: bool = False

    @classmethod
    def numbered(cls, number: int, size: int = CELLS) -> "City":
        """On a grid over North America, too far apart to share a tile."""
        row, column = divmod(number, _CITIES_PER_ROW)
        middle = (28 + 0.7 * row, -115 + 1.3 * column)
        radius = math.ceil(math.sqrt(size / 3))
        disk = h3.grid_disk(h3.latlng_to_cell(*middle, _RESOLUTION), radius)
        disk.sort(key=lambda cell: h3.great_circle_distance(middle, h3.cell_to_latlng(cell)))
        return cls(number, disk[:size])

    def actors(self, minute: int) -> Iterator[_Actor]:
        """Each actor's message, to be filled with a time and place, and where the actor is.

        Every minute has new actors, and the centre is busiest.
        """
        chance = random.Random(f"{self.number} {minute}")
        fares = random.Random(f"fares {self.number} {minute}")
        count = ACTORS * len(self.cells) // CELLS
        products = chance.choices(list(PRODUCTS), list(PRODUCTS.values()), k=count)
        for actor, product in enumerate(products):
            fare = f',"fare":{fares.lognormvariate(2.5, 0.6):.2f}' if self.has_fares else ""
            message = (
                '{"event_time":%d,"lat":%.6f,"lng":%.6f,'
                f'"actor_id":"{self.number}-{minute % 1000}-{actor}","product":"{product}"{fare}}}'
            )
            cell = self.cells[int(len(self.cells) * chance.random() ** 1.5)]
            lat, lng = h3.cell_to_latlng(cell)
            yield message.encode(), lat, lng


def first(count: int) -> list[City]:
    return [City.numbered(number) for number in range(count)]


def write_service_area(cities: list[City], path: Path) -> None:
    outlines = [h3.cells_to_geo(city.cells) for city in cities]
    path.write_text(json.dumps({"type": "GeometryCollection", "geometries": outlines}))


def events(
    cities: list[City], minute: int, per_actor: int = EVENTS_PER_ACTOR_MINUTE
) -> Iterator[tuple[int, bytes]]:
    """The times and messages of a minute since 1970, evenly spaced, with all cities mixed.

    Fewer events per actor give the same counts, and so the same windows and features.
    """
    actors = [actor for city in cities for actor in city.actors(minute)]
    chance = random.Random(minute)
    chance.shuffle(actors)
    draw, total = chance.random, len(actors) * per_actor
    for number, (message, lat, lng) in enumerate(actors * per_actor):
        millis = 60_000 * minute + 60_000 * number // total
        yield millis, message % (millis, lat + _SCATTER * draw(), lng + _SCATTER * draw())
