"""Reads one feature from the stored rows, and computes it for the minutes that have none."""

from dataclasses import dataclass, field
from typing import Any

import h3.api.basic_int as h3

from hexlake.base.errors import UsageError
from hexlake.base.period import Period, minute_start
from hexlake.base.templates import Members, SqlFragment, Values
from hexlake.lake.schema import Schema
from hexlake.map.box import Box
from hexlake.map.questions import Feature

#: By side and minute, its row of sql/map/minutes.sql.
Covered = dict[tuple[str, int], dict[str, Any]]

# A tile is a cell's parent so many resolutions up.
_TILE_LEVELS = 4


@dataclass(frozen=True)
class Place:
    """The hexagons of a resolution within a box, or only one of them."""

    lake_resolution: int
    resolution: int
    hexagon: int | None = None
    box: Box = field(default_factory=Box)

    def placeholders(self, column: str, levels_up: int) -> Values:
        """A range of cells or tiles lets the engine skip the others."""
        condition = "TRUE"
        if self.hexagon:
            first, last = relatives(self.hexagon, max(0, self.lake_resolution - levels_up))
            condition = f"{column} BETWEEN {first} AND {last}"
        return {
            **self.box.placeholders(),
            "lake_resolution": self.lake_resolution,
            "map_resolution": self.resolution,
            "is_near": SqlFragment(condition),
        }


def relatives(hexagon: int, resolution: int) -> tuple[int, int]:
    """Its parent twice, or two numbers between which lie its children and no other cell."""
    levels = resolution - h3.get_resolution(hexagon)
    if levels <= 0:
        return (parent := h3.cell_to_parent(hexagon, resolution)), parent
    first = h3.cell_to_center_child(hexagon, resolution)
    return first, first | (8**levels - 1) << 3 * (15 - resolution)  # each level has three bits


def read_feature(
    schema: Schema, feature: Feature, place: Place, covered: Covered
) -> dict[tuple[str, int, int], float]:
    """By side, minute and hexagon, where it is neither zero nor NULL."""
    column = next((c for c in schema.features.features if c.name == feature.name), None)
    if column is None:
        raise UsageError(f"The schema {schema.name} has no such feature.")
    asked = {key for key in covered if key[0] in feature.products}
    computed = {k for k in asked if feature.products[k[0]] in covered[k]["computed_products"]}
    found = {}
    for table, keys, near in (
        ("features", asked - computed, place.placeholders("cell", 0)),
        ("features_on_demand", computed, place.placeholders("tile", _TILE_LEVELS)),
    ):
        if not keys:
            continue
        sides, minutes = {side for side, _ in keys}, {minute for _, minute in keys}
        series: Members = [{"side": side, "product": feature.products[side]} for side in sides]
        for row in schema.stream_file(
            "sql/map/feature.sql",
            **Period(minute_start(min(minutes) - 1), minute_start(max(minutes))).placeholders(),
            **near,
            table=table,
            series=series,
            feature=column.name,
            is_mean=column.statistic == "mean",
        ):
            if (row["side"], row["minute"]) in keys:
                found[row["side"], row["minute"], row["hexagon"]] = row["amount"]
    return found
