"""Packs the rows of `features` for a file."""

from collections import defaultdict

import numpy as np

from hexlake.lake.schema import Schema
from hexlake.map.description import Series
from hexlake.map.packing import Packed, packed, packed_keys
from hexlake.map.selection import Selection


def read_stored(schema: Schema, selection: Selection, minutes: list[int]) -> Packed:
    """A row's key counts through series, hexagon and minute, the last fastest."""
    frames = {minute: number for number, minute in enumerate(minutes)}
    rows = sorted(
        ((row["side"], row["product"]), row["hexagon"], frame, bytes.fromhex(row["features"]))
        for row in schema.stream_file("sql/map/values.sql", **selection.placeholders())
        if (frame := frames.get(row["minute"])) is not None
    )
    names = [column.name for column in schema.features.features]
    values = np.frombuffer(b"".join(row[3] for row in rows), ">f4").reshape(-1, len(names))
    # By the rate of the smallest ring and window, which comes first.
    amounts: dict[Series, float] = defaultdict(float)
    for row, rate in zip(rows, np.nan_to_num(values[:, 0]).tolist(), strict=True):
        amounts[row[0]] += rate
    series = {key: number for number, key in enumerate(amounts)}
    hexagons = {cell: number for number, cell in enumerate(sorted({row[1] for row in rows}))}
    keys = [
        (series[key] * len(hexagons) + hexagons[cell]) * len(frames) + frame
        for key, cell, frame, _ in rows
    ]
    columns = {name: packed(column, "<f4") for name, column in zip(names, values.T, strict=True)}
    stored = {"keySteps": packed_keys(keys), "columns": columns}
    return Packed(amounts, list(hexagons), {"stored": stored})
