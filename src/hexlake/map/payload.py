"""The data of a map's file, in the shape that web/file_source.js reads."""

from typing import Any

import h3.api.basic_int as h3

from hexlake.lake.schema import Schema
from hexlake.map.counted_values import read_counted
from hexlake.map.description import coverage_of, describe, minute_of, outline
from hexlake.map.selection import Selection
from hexlake.map.stored_values import read_stored


def read_payload(schema: Schema, selection: Selection) -> dict[str, Any]:
    """It has the stored rows if they all fit, else their counts, and else some of the rows."""
    counted = None if selection.is_whole else read_counted(schema, selection.whole())
    selection = selection.whole() if counted else selection
    covered = {(row["side"], minute_of(row["window_end"])): row for row in selection.shown}
    minutes = sorted({minute for _, minute in covered})
    values = counted or read_stored(schema, selection, minutes)
    return {
        **describe(schema, values.series),
        "note": selection.coarsening(),
        "minutes": minutes,
        "coverage": {
            side: [coverage_of(covered.get((side, minute))) for minute in minutes]
            for side in schema.sides
        },
        # As text, because JavaScript would round the numbers.
        "hexagons": list(map(h3.int_to_str, values.hexagons)),
        "outlines": list(map(outline, values.hexagons)),
        **values.content,
    }
