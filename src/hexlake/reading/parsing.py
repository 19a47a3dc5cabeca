"""Parses whole columns. Plain values are cast, and each other one goes through its rule once."""

import math
import re
from collections.abc import Callable
from datetime import datetime, timedelta
from decimal import Decimal
from typing import Any, Literal, NamedTuple
from uuid import UUID

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from hexlake.base.times import EARLIEST
from hexlake.reading.arrays import Array, Column, by_value, compute, each_once, is_text, like, where
from hexlake.reading.places import parse_degrees

NO_TIME = -1
_MICROSECOND = timedelta(microseconds=1)

# Seconds, milliseconds or microseconds, of the years 2001 to 2030.
_EPOCH = r"1[0-8]\d{8}(\d{3}){0,2}"
_WITH_SECONDS = (
    r"^(?P<minute>[\d/.-]{8,10}[T ]\d\d?:\d\d):(?P<second>[0-5]\d)"
    r"(?:\.(?P<fraction>\d{1,9}))?(?P<zone>(?:[ +Z-].*)?)$"
)
PLAIN_DEGREES = r"-?\d{1,3}(\.\d{1,20})?"
_TRIMMED = r"[!-~](.*[!-~])?"
_BROKEN = re.compile("[\ud800-\udfff]")

#: Gives a value's time, and its `TimeParser.locality`.
TimeRule = Callable[[Any], tuple[datetime | None, str | None]]


class Times(NamedTuple):
    #: Since 1970, or NO_TIME.
    micros: NDArray[np.int64]
    localities: Array


def as_micros(time: datetime) -> int:
    return (time - EARLIEST) // _MICROSECOND


def from_micros(micros: int | np.integer[Any]) -> datetime:
    return EARLIEST + int(micros) * _MICROSECOND


def times_by_rule(column: Column, rule: TimeRule) -> Times:
    results, choices = each_once(column, rule)
    micros = np.array([as_micros(time) if time else NO_TIME for time, _ in results], np.int64)
    localities = pa.array([locality if time else None for time, locality in results], pa.string())
    return Times(micros[choices], localities.take(choices))


def parse_times(column: Any, rule: TimeRule) -> Times:
    """For the usual spellings. The rule reads each minute once, and the seconds are added."""
    if not isinstance(column, list) and column.type == pa.int64():
        column = column.cast(pa.string())
    if not is_text(column):
        return times_by_rule(column, rule)
    is_epoch = like(column, _EPOCH)
    minute, second, fraction, zone = compute.extract_regex(column, _WITH_SECONDS).flatten()
    whole_minutes = compute.coalesce(
        compute.binary_join_element_wise(minute, ":00", zone, ""), column
    )
    micros, localities = times_by_rule(where(compute.invert(is_epoch), whole_minutes), rule)
    within = _leading_digits(compute.binary_join_element_wise(second, fraction, ""), 8)
    micros = np.where(micros == NO_TIME, NO_TIME, micros + within)
    return Times(
        np.where(is_epoch, _leading_digits(where(is_epoch, column), 16), micros), localities
    )


def _leading_digits(texts: Any, count: int) -> NDArray[np.int64]:
    """Filled up with zeros. A missing text gives 0."""
    digits = compute.utf8_slice_codeunits(compute.ascii_rpad(texts, count, "0"), 0, count)
    return np.asarray(digits.cast(pa.int64()).fill_null(0))


def parse_coordinates(column: Any, sides: str) -> Array:
    if is_text(column):
        is_plain = like(column, PLAIN_DEGREES)
        others = where(compute.invert(is_plain), column)
        parsed = by_value(others, lambda value: parse_degrees(value, sides), pa.float64())
        return _either(is_plain, where(is_plain, column).cast(pa.float64()), parsed)
    if not isinstance(column, list) and column.type == pa.float64():
        return _either(compute.is_finite(column), column, pa.scalar(None, pa.float64()))
    return by_value(column, lambda value: parse_degrees(value, sides), pa.float64())


def parse_names(column: Any) -> tuple[Array, NDArray[np.bool_]]:
    """Ids or products, and which rows hold what cannot be one, such as a list or broken text."""
    if not isinstance(column, list) and column.type == pa.int64():
        column = column.cast(pa.string())
    if is_text(column):
        is_plain = like(column, _TRIMMED)
        others = by_value(where(compute.invert(is_plain), column), _name, pa.string())
        return _either(is_plain, column, others), np.zeros(len(column), bool)
    names, choices = each_once(column, _name)
    texts = pa.array([name or None for name in names], pa.string())
    return texts.take(choices), np.array([name is False for name in names])[choices]


def _name(value: object) -> str | Literal[False] | None:
    if isinstance(value, str):
        return False if _BROKEN.search(value) else value.strip() or None
    if value is None or (isinstance(value, float) and math.isnan(value)):
        return None
    if isinstance(value, float) and value.is_integer():
        return str(int(value))  # pandas saves whole numbers as floats once one is missing
    if isinstance(value, int | float | Decimal | UUID) and not isinstance(value, bool):
        return str(value)
    return False


def _either(mask: Any, chosen: Any, otherwise: Any) -> Array:
    values: Array = compute.if_else(mask, chosen, otherwise)
    return values
