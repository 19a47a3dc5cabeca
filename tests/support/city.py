"""Small seeded inputs."""

import json
import random
from datetime import timedelta

from support.oracle import Event


def square(lat, lng, half_side):
    south, north, west, east = lat - half_side, lat + half_side, lng - half_side, lng + half_side
    ring = [[west, south], [east, south], [east, north], [west, north], [west, south]]
    return {"type": "Polygon", "coordinates": [ring]}


# About 100 cells. As a service area it keeps a test's output small.
BLOCK = square(48.85, 2.35, 0.018)


def use_area(lake, polygon=BLOCK):
    path = lake.folder / "area.geojson"
    path.write_text(json.dumps({"type": "Feature", "properties": {}, "geometry": polygon}))
    lake.env["HEXLAKE_SERVICE_AREA"] = str(path)


def traffic(seed, start, minutes, count, actors=6):
    """Events well within BLOCK, in no order."""
    chance = random.Random(seed)
    return [
        Event(
            start + timedelta(microseconds=chance.randrange(minutes * 60_000_000)),
            48.85 + chance.uniform(-0.012, 0.012),
            2.35 + chance.uniform(-0.012, 0.012),
            f"actor-{chance.randrange(actors)}" if actors else None,
            chance.choice(["economy", "van"]),
        )
        for _ in range(count)
    ]
