"""Coordinates without a sign, whose hemispheres are in other columns."""

from collections.abc import Mapping, Sequence

from hexlake.reading import columns
from hexlake.reading.places import parse_degrees
from hexlake.reading.selection.examples import as_flag, identifier

_NAMES = {"NS": {"N", "S", "NORTH", "SOUTH"}, "EW": {"E", "W", "EAST", "WEST"}}

_Rows = Sequence[Mapping[str, object]]


def hemisphere_columns(rows: _Rows, mapping: columns.Mapping) -> dict[str, str]:
    """By the column of a coordinate, the one that would give it a sign which it lacks."""
    found = {}
    for coordinate, sides in ((mapping.lat, "NS"), (mapping.lng, "EW")):
        if rows and coordinate in rows[0]:
            for column in _holding(rows, _NAMES[sides]):
                negative = [r for r in rows if str(r[column]).strip().upper().startswith(sides[1])]
                if any((parse_degrees(row[str(coordinate)], sides) or 0) > 0 for row in negative):
                    found[str(coordinate)] = column
    return found


def check_hemispheres(file: str, rows: _Rows, mapping: columns.Mapping) -> None:
    """One such column alone may be a vehicle's heading, and gets only a warning."""
    found = hemisphere_columns(rows, mapping)
    if found and all(_holding(rows, names) for names in _NAMES.values()):
        raise columns.ColumnsError(f"{file}: {hemisphere_advice(rows, mapping)}")


def hemisphere_advice(rows: _Rows, mapping: columns.Mapping) -> str:
    pairs = {
        str(coordinate): fitting[0]
        for coordinate, sides in ((mapping.lat, "NS"), (mapping.lng, "EW"))
        if (fitting := _holding(rows, _NAMES[sides]))
    }
    joined = ", ".join(
        f"concat({identifier(c)}, upper({identifier(side)}[1])) AS {identifier(c)}"
        for c, side in pairs.items()
    )
    return (
        f"The coordinates have no sign, and there are hemispheres in {' and '.join(pairs.values())}"
        f". Join them as in {as_flag(f'SELECT * REPLACE ({joined}) FROM file')}"
    )


def _holding(rows: _Rows, names: set[str]) -> list[str]:
    values = {c: {str(row[c] or "").strip().upper() for row in rows} - {""} for c in rows[0]}
    return [column for column, found in values.items() if found and found <= names]
