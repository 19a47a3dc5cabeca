"""JSON Lines: one object to a line."""

import json
from collections.abc import Iterator, Sequence
from pathlib import Path

from hexlake.reading.content import lines
from hexlake.reading.table import Row, UnreadableError

_MAX_COLUMNS = 10_000

# Numbers stay text, so that an id keeps all its digits.
_DECODER = json.JSONDecoder(parse_float=str, parse_int=str, parse_constant=lambda _: None)


class JsonLinesTable:
    """Its columns are the fields of all lines, because an optional one may first appear late."""

    def __init__(self, path: Path) -> None:
        self._path = path
        names: dict[str, object] = {}
        for line in lines(path):
            if len(names) < _MAX_COLUMNS and not line.is_too_large:
                names.update(dict.fromkeys(_fields(line.text) or ()))
        if not names:
            raise UnreadableError("it looks like JSON, but no line holds a whole object")
        self.columns = list(names)

    def rows(self, columns: Sequence[str]) -> Iterator[Row]:
        for line in lines(self._path):
            payload = line.text.rstrip("\r\n")
            if line.is_too_large:
                yield Row(line.number, payload, (), "too_large")
            elif (fields := _fields(payload)) is not None:
                yield Row(line.number, payload, [fields.get(column) for column in columns])
            elif payload.strip():
                yield Row(line.number, payload, (), "malformed")


def _fields(text: str) -> dict[str, object] | None:
    """The object's values by dotted path, or None if the text is no JSON object."""
    try:
        value = _DECODER.decode(text)
        if not isinstance(value, dict):
            return None
        return dict(_flatten(value, "")) if text.count("{") > 1 else value
    except (ValueError, RecursionError):
        return None


def _flatten(tree: dict[str, object], prefix: str) -> Iterator[tuple[str, object]]:
    for name, value in tree.items():
        if isinstance(value, dict):
            yield from _flatten(value, f"{prefix}{name}.")
        else:
            yield f"{prefix}{name}", value
