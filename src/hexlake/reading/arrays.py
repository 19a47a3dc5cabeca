"""Applies rules for single values to whole columns."""

import json
from collections.abc import Callable, Mapping
from typing import Any, TypeAlias, TypeVar

import numpy as np
import pyarrow as pa
import pyarrow.compute
from numpy.typing import NDArray

#: Arrow's functions, without their type stubs, which refuse many valid calls.
compute: Any = pyarrow.compute

Array: TypeAlias = "pa.Array[Any]"

#: An array has text, 64-bit integers or doubles. A list may have anything.
Column: TypeAlias = "pa.Array[Any] | list[object]"

_Result = TypeVar("_Result")


def each_once(
    column: Column, rule: Callable[[object], _Result]
) -> tuple[list[_Result], NDArray[np.int_]]:
    """The results for the distinct values, and which of them each row has."""
    if isinstance(column, list):
        return list(map(rule, column)), np.arange(len(column))
    encoded = column.dictionary_encode(null_encoding="encode")
    return list(map(rule, encoded.dictionary.to_pylist())), encoded.indices.to_numpy()


def by_value(column: Column, rule: Callable[[object], object], kind: pa.DataType) -> Array:
    results, choices = each_once(column, rule)
    return pa.array(results, kind).take(choices)


def is_text(column: Column) -> bool:
    return not isinstance(column, list) and column.type == pa.string()


def like(texts: Any, pattern: str) -> Any:
    """Whether each text as a whole matches. A missing one does not."""
    return compute.match_substring_regex(texts, f"^(?:{pattern})$").fill_null(False)


def where(mask: Any, values: Any) -> Any:
    """The other rows become missing."""
    return compute.if_else(mask, values, pa.scalar(None, values.type))


def as_lines(texts: Any) -> bytes:
    """With no line end after the last."""
    whole: Any = pa.ListArray.from_arrays([0, len(texts)], texts)
    return bytes(compute.binary_join(whole, "\n")[0].as_buffer())


def as_json_objects(columns: Mapping[str, Array]) -> Array:
    """Each row as the text of an object. Arrow reads JSON, but does not write it."""
    parts: list[Any] = []
    for name, values in columns.items():
        parts += [", " if parts else "{", f"{_as_json(name)}: ", _json_values(values)]
    objects: Array = compute.binary_join_element_wise(*parts, "}", "")
    return objects


def _json_values(values: Any) -> Any:
    if is_text(values):
        is_plain = compute.invert(compute.match_substring_regex(values, r"[\x00-\x1f]"))
        escaped = compute.replace_substring(
            compute.replace_substring(values, "\\", "\\\\"), '"', '\\"'
        )
        plain = compute.binary_join_element_wise('"', escaped, '"', "")
    else:
        is_plain, plain = compute.is_finite(values), values.cast(pa.string())
    if not compute.all(is_plain, min_count=0).as_py():
        others = by_value(where(compute.invert(is_plain), values), _as_json, pa.string())
        plain = compute.if_else(is_plain, plain, others)
    return plain.fill_null("null")


def _as_json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)
