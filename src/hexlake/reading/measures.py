"""Reads the values of measures. Measure.java has the same rules for a topic's records."""

import math
import re
from collections.abc import Sequence
from decimal import ROUND_HALF_EVEN, Context, Decimal
from functools import partial
from typing import NamedTuple

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from hexlake.base.errors import UsageError
from hexlake.config.feature_set import Measure
from hexlake.config.settings import Settings
from hexlake.reading.arrays import Array, Column, each_once, is_text, like

_MOST_UNITS = 2**40
_LONGEST_NUMBER = 400
_NUMBER = re.compile(r"[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d{1,3})?", re.ASCII)
_WHOLE_WITH_ZEROS = re.compile(r"(-?\d+)\.0+", re.ASCII)
_EXACT = Context(prec=2 * _LONGEST_NUMBER, rounding=ROUND_HALF_EVEN)

# What a spreadsheet adds to a number, besides marks between its thousands.
_DECORATION = re.compile(r"[$€£¥\s']")
_GROUPED = {
    mark: re.compile(rf"[+-]?[1-9]\d{{0,2}}(\{mark}\d{{3}})+(\{point}\d*)?", re.ASCII)
    for mark, point in (",.", ".,")
}


class MeasureColumn(NamedTuple):
    """Where a file has a measure. `--measure NAME=none` gives no column."""

    measure: Measure
    column: str | None


class Reading(NamedTuple):
    #: As a topic's record would hold it.
    text: str | None
    value: Decimal | None


def measure_columns(settings: Settings, side: str, flags: Sequence[str]) -> list[MeasureColumn]:
    """For each measure of the side, the column that a flag names, or else its field."""
    columns: dict[str, str | None] = dict(settings.measure_fields(side))
    for flag in flags:
        name, _, column = (part.strip() for part in flag.partition("="))
        if name not in columns or not column:
            raise UsageError(
                f"--measure '{flag}' must be NAME=COLUMN or NAME=none. "
                f"The measures of {side} are: {', '.join(columns) or '(none)'}."
            )
        columns[name] = None if column == "none" else column
    return [MeasureColumn(m, columns[m.name]) for m in settings.feature_set().measures_of(side)]


def read_measures(measure: Measure, cells: Column, coordinates: Column) -> tuple[Array, Array]:
    """The texts, and the values as text. A row's decimal mark is that of its coordinates."""
    readings, choices = each_once(cells, partial(read_measure, measure, has_decimal_comma=False))
    if (has_comma := _has_decimal_comma(coordinates)).any():
        others, _ = each_once(cells, partial(read_measure, measure, has_decimal_comma=True))
        readings, choices = readings + others, choices + len(readings) * has_comma
    texts = pa.array([text for text, _ in readings], pa.string())
    values = pa.array([None if value is None else str(value) for _, value in readings], pa.string())
    return texts.take(choices), values.take(choices)


def _has_decimal_comma(coordinates: Column) -> NDArray[np.bool_]:
    if isinstance(coordinates, list):
        return np.array([isinstance(c, str) and "," in c and "." not in c for c in coordinates])
    if is_text(coordinates):
        return np.asarray(like(coordinates, "[^.]*,[^.]*"))
    return np.zeros(len(coordinates), bool)


def read_measure(measure: Measure, cell: object, *, has_decimal_comma: bool) -> Reading:
    """`has_decimal_comma` settles 1,234 and 1.234, which could each be two numbers."""
    text = _as_text(cell)
    if text and isinstance(cell, str):
        is_number = not measure.equals or (has_decimal_comma and re.fullmatch(r"-?\d+,0+", text))
        text = _with_point(text, has_decimal_comma) if is_number else text
    return Reading(text, value_of(measure, text) if text else None)


def value_of(measure: Measure, text: str) -> Decimal | None:
    """Rounded half to even. None where it is unreadable or too large."""
    if measure.equals:
        return Decimal(_plain(text) == _plain(measure.equals))
    if text.lower() in {"true", "false"}:
        return Decimal(text.lower() == "true")
    if len(text) > _LONGEST_NUMBER or not _NUMBER.fullmatch(text):
        return None
    units = _EXACT.to_integral_value(_EXACT.scaleb(Decimal(text), measure.decimals))
    return None if abs(units) > _MOST_UNITS else Decimal(int(units)).scaleb(-measure.decimals)


def _as_text(cell: object) -> str | None:
    if not isinstance(cell, str | int | float | Decimal):
        return None
    if isinstance(cell, float) and not math.isfinite(cell):
        return None
    return str(cell).strip().encode(errors="replace").decode() or None


def _plain(text: str) -> str:
    """Without what saving does to a value: True for true, and 1.0 for 1."""
    if whole := _WHOLE_WITH_ZEROS.fullmatch(text):
        return whole[1]
    return text.lower() if text.lower() in {"true", "false"} else text


def _with_point(text: str, has_decimal_comma: bool) -> str:
    """A number as a program would write it. Any other text stays as it is."""
    bare = _DECORATION.sub("", text).replace("\u2212", "-")
    for mark in ".," if has_decimal_comma else ",.":
        is_usual_mark = (mark == ".") == has_decimal_comma
        if _GROUPED[mark].fullmatch(bare) and (is_usual_mark or len(re.findall("[.,]", bare)) > 1):
            bare = bare.replace(mark, "")
            break
    bare = bare.replace(",", ".")
    return bare if _NUMBER.fullmatch(bare) else text
