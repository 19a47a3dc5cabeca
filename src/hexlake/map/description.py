"""What the page is told in the same form, by the file and by the server."""

from collections.abc import Mapping
from dataclasses import asdict
from datetime import datetime
from typing import Any

import h3.api.basic_int as h3

from hexlake.base.console import plural
from hexlake.lake.schema import Schema

#: A side and a product.
Series = tuple[str, str]


def describe(schema: Schema, amounts: Mapping[Series, float]) -> dict[str, Any]:
    """The page opens with the product that has the largest amount."""
    features = schema.features
    named = [series for series in amounts if series[1] != "any"]
    return {
        "schema": schema.name,
        "sides": schema.sides,
        "rings": features.rings,
        "windows": features.windows,
        "statistics": list(dict.fromkeys((c.measure, c.statistic) for c in features.features)),
        "unknown": list(map(asdict, schema.record.unknown)),
        "series": sorted(amounts),
        "busiestProduct": max(named, key=amounts.__getitem__, default=("", "any"))[1],
    }


def minute_of(window_end: datetime) -> int:
    """The page counts minutes since 1970."""
    return int(window_end.timestamp()) // 60


def coverage_of(row: Mapping[str, Any] | None) -> dict[str, object] | None:
    """Takes a row of sql/map/minutes.sql, or None for a minute that has none."""
    return {"isStale": row["is_stale"], "expired": row["expired_products"]} if row else None


def outline(cell: int) -> list[tuple[float, float]]:
    """Longitudes go on past 180 where that keeps it together on the antimeridian."""
    centre = h3.cell_to_latlng(cell)[1]
    return [
        (round(lat, 7), round(lng + 360 * round((centre - lng) / 360), 7))
        for lat, lng in h3.cell_to_boundary(cell)
    ]


def coarse_hexagons(resolution: int, lake_resolution: int) -> str:
    cells = plural(7 ** (lake_resolution - resolution), "cell")
    return f"hexagons of resolution {resolution}, each the mean of {cells}"
