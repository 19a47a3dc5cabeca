"""What the live map may ask its server."""

from typing import Annotated

import h3.api.basic_int as h3
from pydantic import AfterValidator, BaseModel, Field

from hexlake.base.period import MINUTE
from hexlake.base.times import EARLIEST, LATEST
from hexlake.map.box import Box

#: A view is drawn with the finest hexagons of which no more than so many would fill it.
HEXAGONS_IN_VIEW = 30_000

_MINUTES_ON_SLIDER = 60

# Cells differ in size, and the view gets a margin.
_MOST_OUTLINES = 3 * HEXAGONS_IN_VIEW

#: Enough for that many.
MOST_BYTES = 20 * _MOST_OUTLINES


def _on_the_globe(box: Box) -> Box:
    if not box.is_valid():
        raise ValueError("must lie on the globe, with south below north")
    return box


Minute = Annotated[int, Field(ge=1, lt=(LATEST - EARLIEST) // MINUTE)]
Hexagon = Annotated[str, Field(pattern="^8[0-9a-f]{14}$")]


def cell_of(hexagon: str) -> int | None:
    cell: int = h3.str_to_int(hexagon)
    return cell if h3.is_valid_cell(cell) else None


class Feature(BaseModel):
    name: str

    #: By side.
    products: dict[str, Annotated[str, Field(max_length=10_000)]]


class Frame(Feature):
    minute: Minute
    box: Annotated[Box, AfterValidator(_on_the_globe)]


class History(Feature):
    hexagon: Hexagon
    minutes: Annotated[list[Minute], Field(min_length=1, max_length=_MINUTES_ON_SLIDER)]


class Outlines(BaseModel):
    hexagons: Annotated[list[Hexagon], Field(max_length=_MOST_OUTLINES)]
