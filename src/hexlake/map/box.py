"""A part of the globe, between two parallels and two meridians."""

import math
from dataclasses import dataclass

import h3.api.basic_int as h3

from hexlake.base.errors import UsageError
from hexlake.base.templates import Values

_KM_PER_DEGREE = 111.2

# No two neighbours' centres are further apart than this many mean edges.
_EDGES_PER_STEP = 2.2


@dataclass(frozen=True)
class Box:
    """It crosses the antimeridian if west is the larger."""

    west: float = -180
    south: float = -90
    east: float = 180
    north: float = 90

    @classmethod
    def from_flag(cls, text: str) -> "Box":
        try:
            west, south, east, north = map(float, text.split(","))
            if (box := cls(west, south, east, north)).is_valid():
                return box
        except ValueError:
            pass
        raise UsageError(
            f"--bbox '{text}' must be west,south,east,north in degrees, as in 13.3,52.4,13.5,52.6."
        )

    def is_valid(self) -> bool:
        has_meridians = abs(self.west) <= 180 and abs(self.east) <= 180
        return has_meridians and -90 <= self.south < self.north <= 90

    @property
    def width(self) -> float:
        return self.east - self.west + 360 * (self.east < self.west)

    @property
    def square_km(self) -> float:
        height = math.sin(math.radians(self.north)) - math.sin(math.radians(self.south))
        return self.width * math.degrees(height) * _KM_PER_DEGREE**2

    def widened(self, steps: int, resolution: int) -> "Box":
        """By at least so many cells on every side."""
        km = steps * _EDGES_PER_STEP * h3.average_hexagon_edge_length(resolution)
        south = max(-90, self.south - km / _KM_PER_DEGREE)
        north = min(90, self.north + km / _KM_PER_DEGREE)
        degrees = km / _KM_PER_DEGREE / math.cos(math.radians(max(-south, north)))
        if self.width + 2 * degrees >= 360:
            return Box(south=south, north=north)
        west, east = ((lng + 180) % 360 - 180 for lng in (self.west - degrees, self.east + degrees))
        return Box(west, south, east, north)

    def placeholders(self) -> Values:
        edges = {"west": self.west, "south": self.south, "north": self.north, "width": self.width}
        return {"everywhere": self == Box(), **edges}
