"""A file's values, and how their numbers become text that web/file_source.js reads."""

import base64
import zlib
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from hexlake.map.description import Series


@dataclass(frozen=True)
class Packed:
    #: In the order in which the keys number them, each with a measure of how busy it is.
    series: dict[Series, float]
    hexagons: list[int]
    content: dict[str, Any]


def packed(numbers: ArrayLike, kind: str) -> str:
    """`kind` is NumPy's name for a little-endian type."""
    return base64.b64encode(zlib.compress(np.asarray(numbers, kind).tobytes())).decode()


def packed_keys(ascending: ArrayLike) -> str:
    """As the steps between them, which compress well."""
    return packed(np.diff(ascending, prepend=0), "<f8")
