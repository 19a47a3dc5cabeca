"""A JSON object as a row, whatever kind of file it came from."""

import json
from collections.abc import Iterable, Iterator, Sequence

from hexlake.reading.arrays import Column
from hexlake.reading.table import MAX_NESTING, Row, UnreadableError, as_columns

_MAX_COLUMNS = 10_000

# Numbers stay text, so that an id keeps all its digits.
DECODER = json.JSONDecoder(parse_float=str, parse_int=str, parse_constant=lambda _: None)
_WITH_NUMBERS = json.JSONDecoder()

#: A position, a record's text, and whether that is too large.
Piece = tuple[int, str, bool]


def find_columns(pieces: Iterable[Piece]) -> list[str]:
    """The fields of all objects, because an optional one may first appear late."""
    names: dict[str, object] = {}
    for _, text, is_too_large in pieces:
        if len(names) < _MAX_COLUMNS and not is_too_large:
            names.update(dict.fromkeys(fields_of(text) or ()))
    return list(names)


def required(columns: list[str]) -> list[str]:
    if not columns:
        raise UnreadableError(
            "it looks like JSON, but holds no whole object of up to 64 KiB and "
            f"{MAX_NESTING} levels of nesting. Larger ones can be taken apart with --select"
        )
    return columns


def rows_of(pieces: Iterable[Piece], columns: Sequence[str]) -> Iterator[Row]:
    for position, text, is_too_large in pieces:
        payload = text.rstrip("\r\n")
        if is_too_large:
            yield Row(position, payload, (), "too_large")
        elif (fields := fields_of(payload)) is not None:
            yield Row(position, payload, [fields.get(column) for column in columns])
        elif payload.strip():
            yield Row(position, payload, (), "malformed")


def saved_columns_of(pieces: Iterable[Piece], columns: Sequence[str]) -> Iterator[list[Column]]:
    texts = (text for _, text, is_too_large in pieces if is_too_large or text.strip())
    objects = (fields_of(text, _WITH_NUMBERS) or {} for text in texts)
    return as_columns((list(map(fields.get, columns)) for fields in objects), len(columns))


def fields_of(text: str, decoder: json.JSONDecoder = DECODER) -> dict[str, object] | None:
    """The object's values by dotted path, or None if the text is no JSON object."""
    try:
        value = decoder.decode(text)
    except (ValueError, RecursionError):
        return None
    if not isinstance(value, dict):
        return None
    objects = text.count("{")
    if objects + text.count("[") > MAX_NESTING and _depth(value) > MAX_NESTING:
        return None
    return flattened(lifted(value)) if objects > 1 else value


def lifted(value: dict[str, object]) -> dict[str, object]:
    """A GeoJSON feature's properties are its columns."""
    properties = value.get("properties")
    if value.get("type") == "Feature" and isinstance(properties, dict):
        return {"id": value.get("id"), **properties, "geometry": value.get("geometry")}
    return value


def flattened(tree: dict[str, object]) -> dict[str, object]:
    return dict(_flatten(tree, ""))


def _flatten(tree: dict[str, object], prefix: str) -> Iterator[tuple[str, object]]:
    for name, value in tree.items():
        if isinstance(value, dict):
            yield from _flatten(value, f"{prefix}{name}.")
        else:
            yield f"{prefix}{name}", value


def _depth(value: object) -> int:
    depth, level = 0, [value]
    while level := [member for member in level if isinstance(member, dict | list)]:
        depth += 1
        level = [
            member
            for each in level
            if isinstance(each, dict | list)
            for member in (each.values() if isinstance(each, dict) else each)
        ]
    return depth
