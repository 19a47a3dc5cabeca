"""Where demand most exceeds supply in the simulated city."""

from datetime import datetime
from typing import NamedTuple

import h3.api.basic_int as h3

from hexlake.demo.city import nearest_place
from hexlake.lake.schema import Schema

_MOST = 5


class Shortage(NamedTuple):
    near: str
    product: str
    cell: int
    riders: float
    vehicles: float


def worst_shortages(schema: Schema, window_end: datetime) -> list[Shortage]:
    """At most one for each place and product."""
    worst: dict[tuple[str, str], Shortage] = {}
    for row in schema.run_file("sql/demo/shortages.sql", window_end=window_end):
        key = (nearest_place(*h3.cell_to_latlng(row["cell"])), row["product"])
        numbers = (round(row["riders"], 1), round(row["vehicles"], 1))
        worst.setdefault(key, Shortage(*key, row["cell"], *numbers))
    return list(worst.values())[:_MOST]
