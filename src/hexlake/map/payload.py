"""The data of a map, in the shape that page.js reads."""

import base64
import math
import struct
import zlib
from collections import defaultdict
from dataclasses import asdict
from typing import Any

import h3.api.basic_int as h3

from hexlake.lake.schema import Schema
from hexlake.map.selection import Selection


def read_payload(schema: Schema, selection: Selection) -> dict[str, Any]:
    """A row's key counts through series, hexagon and frame, the last fastest."""
    features = schema.features
    row_bytes = 4 * len(features.features)
    times = sorted({window_end for _, window_end in selection.coverage})
    frames = {int(time.timestamp()): number for number, time in enumerate(times)}
    rows = [
        (
            row["side"],
            row["product"],
            row["hexagon"],
            frames[row["seconds"]],
            bytes.fromhex(row["features"]),
        )
        for row in schema.stream_file("sql/map/values.sql", **selection.placeholders())
        if row["seconds"] in frames
    ]
    rows.sort()
    series = {key: n for n, key in enumerate(dict.fromkeys(row[:2] for row in rows))}
    hexagons = {cell: n for n, cell in enumerate(sorted({row[2] for row in rows}))}
    keys = [
        (series[row[:2]] * len(hexagons) + hexagons[row[2]]) * len(frames) + row[3] for row in rows
    ]
    steps = [key - before for before, key in zip([0, *keys], keys, strict=False)]
    values = b"".join(row[4] for row in rows)
    return {
        "schema": schema.name,
        "note": selection.coarsening(),
        "rings": features.rings,
        "windows": features.windows,
        # In the order of the columns, each of which has all rings, and in each all windows.
        "statistics": list(dict.fromkeys((c.measure, c.statistic) for c in features.features)),
        "names": [column.name for column in features.features],
        "unknown": list(map(asdict, schema.record.unknown)),
        "seconds": list(frames),
        "coverage": {
            side: [_state(selection.coverage.get((side, time))) for time in times]
            for side in schema.sides
        },
        "series": list(series),
        "busiestProduct": _busiest_product(rows),
        # As text, because JavaScript would round the numbers.
        "hexagons": list(map(h3.int_to_str, hexagons)),
        "outlines": _outlines(list(hexagons)),
        "keySteps": _packed(struct.pack(f">{len(steps)}d", *steps)),
        "columns": [_packed(_column(values, start, row_bytes)) for start in range(0, row_bytes, 4)],
    }


def _busiest_product(rows: list[tuple[str, str, int, int, bytes]]) -> str | None:
    """By the rate of the smallest ring and window, which comes first."""
    counts: dict[str, float] = defaultdict(float)
    for _, product, _, _, features in rows:
        [rate] = struct.unpack_from(">f", features)
        counts[product] += 0 if math.isnan(rate) else rate
    return max(counts, key=counts.__getitem__, default=None)


def _state(row: dict[str, object] | None) -> dict[str, object] | None:
    return row and {"isStale": row["is_stale"], "expired": row["expired_products"]}


def _outlines(cells: list[int]) -> list[list[tuple[float, float]]]:
    """Longitudes go on past 180 where that keeps a place on the antimeridian together."""

    def near(lng: float, other: float) -> float:
        return lng + 360 * round((other - lng) / 360)

    outlines = []
    middle = h3.cell_to_latlng(cells[0])[1] if cells else 0
    for cell in cells:
        centre = near(h3.cell_to_latlng(cell)[1], middle)
        corners = h3.cell_to_boundary(cell)
        outlines.append([(round(lat, 7), round(near(lng, centre), 7)) for lat, lng in corners])
    return outlines


def _column(values: bytes, start: int, row_bytes: int) -> bytes:
    column = bytearray(4 * len(values) // row_bytes)
    for byte in range(4):
        column[byte::4] = values[start + byte :: row_bytes]
    return bytes(column)


def _packed(content: bytes) -> str:
    return base64.b64encode(zlib.compress(content)).decode()
