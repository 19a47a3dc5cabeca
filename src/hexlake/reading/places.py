"""Parses coordinates and points."""

import math
import re
from decimal import Decimal
from itertools import repeat

import h3.api.basic_int as h3
import numpy as np
import shapely
from numpy.typing import NDArray

_DEGREES = re.compile(r"([+-]?(?:\d+[.,]?\d*|[.,]\d+)(?:[eE][+-]?\d+)?)\s*°?\s*([NSEW]?)", re.ASCII)
_WELL_KNOWN_TEXT = re.compile(
    r"(?:SRID=4326;)?\s*POINT\s*(?:ZM?|M)?\s*\(([^()]*)\)", re.ASCII | re.IGNORECASE
)
_GEOJSON = re.compile(r"""\{.*["']Point["'].*\}""", re.DOTALL)
_GEOJSON_PAIR = re.compile(r"""["']coordinates["']\s*:\s*\[([^][]*)\]""")
_WELL_KNOWN_BINARY = re.compile(r"0[01][0-9a-fA-F]{40,80}")
_HEXADECIMAL_CELL = re.compile(r"(0x)?0?8[0-9a-f]{14}", re.ASCII | re.IGNORECASE)
_DECIMAL_CELL = re.compile(r"\d{18}", re.ASCII)
_LONGEST = 400

Pair = tuple[float | None, float | None]
_NO_PAIR: Pair = (None, None)


def parse_degrees(value: object, sides: str = "") -> float | None:
    """`sides` has the letters that may follow, the positive one first, as in NS."""
    if isinstance(value, str):
        text = value.strip().replace("\u2212", "-")
        match = _DEGREES.fullmatch(text) if len(text) <= _LONGEST else None
        if match is None or (match[2] and (match[2] not in sides or text[0] in "+-")):
            return None
        number = float(match[1].replace(",", ".")) * (-1 if match[2] in ("S", "W") else 1)
    elif isinstance(value, int | float | Decimal) and not isinstance(value, bool):
        number = float(value)
    else:
        return None
    return number if math.isfinite(number) else None


def parse_point(value: object) -> Pair:
    """The two coordinates in the order that they are written. A height is dropped."""
    if isinstance(value, str):
        value = _split(value.strip()) if len(value) <= _LONGEST else None
    if isinstance(value, bytes):
        point = shapely.from_wkb(value, on_invalid="ignore")
        value = point.coords[0] if isinstance(point, shapely.Point) and point else None
    if isinstance(value, list | tuple) and 2 <= len(value) <= 4:
        pair = parse_degrees(value[0]), parse_degrees(value[1])
        return _NO_PAIR if None in pair else pair
    return _NO_PAIR


def parse_cell(text: str) -> int | None:
    """An H3 cell, in hexadecimal or decimal digits."""
    base = 16 if _HEXADECIMAL_CELL.fullmatch(text) else 10 if _DECIMAL_CELL.fullmatch(text) else 0
    return int(text, base) if base and h3.is_valid_cell(int(text, base)) else None


def cells_of(
    lats: NDArray[np.float64], lngs: NDArray[np.float64], resolution: int
) -> NDArray[np.int64]:
    """H3 takes one point at a time."""
    return np.fromiter(map(h3.latlng_to_cell, lats.data, lngs.data, repeat(resolution)), np.int64)


def is_bare_pair(value: object) -> bool:
    """Whether the value is two numbers, which no standard gives an order."""
    if isinstance(value, str):
        return not re.search("[A-Za-z]", value) and not _WELL_KNOWN_BINARY.fullmatch(value)
    return isinstance(value, list | tuple)


def _split(text: str) -> list[str] | bytes | None:
    if _WELL_KNOWN_BINARY.fullmatch(text) and len(text) % 2 == 0:
        return bytes.fromhex(text)
    match = _WELL_KNOWN_TEXT.fullmatch(text) or (
        _GEOJSON.fullmatch(text) and _GEOJSON_PAIR.search(text)
    )
    inner = match[1].strip() if match else text.strip("()[] ")
    # A comma between digits separates only where nothing else does, and is else a decimal comma.
    numbers = re.split(r"\s*;\s*|\s*,\s+|\s+,?", inner)
    if len(numbers) > 1:
        return numbers
    return inner.split(",") if "." in inner or match else None
