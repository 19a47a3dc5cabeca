"""JSON that is not by lines: an array, GeoJSON, an array within an object, or several objects."""

import json
import re
import shlex
from collections.abc import Iterator, Sequence
from itertools import groupby, islice
from typing import Any, NamedTuple

from hexlake.reading.arrays import Column
from hexlake.reading.columns import count_matches
from hexlake.reading.flags import ReadingFlags
from hexlake.reading.formats.json_objects import (
    Piece,
    find_columns,
    required,
    rows_of,
    saved_columns_of,
)
from hexlake.reading.formats.json_scanner import Scanner
from hexlake.reading.table import Row, UnreadableError
from hexlake.reading.text import Text, is_too_large

# How many objects may lie around the array of events, and how much else they may hold.
_DEEPEST = 3
_MOST_ARRAYS = 100
_MOST_ENVELOPE_FIELDS = 1000

_INDENT = re.compile(r"[\r\n]\s*")

_Path = tuple[str, ...]


class _Value(NamedTuple):
    path: _Path
    text: str

    #: Of an array of objects. Any other value belongs to the envelope.
    is_member: bool


class JsonDocumentTable:
    """A row's position is its number among the objects."""

    def __init__(self, text: Text, flags: ReadingFlags) -> None:
        self._text = text
        self._documents = 0
        arrays = self._columns_by_array()

        #: Of the events. None where only a query can tell, which gets each document as a row.
        self._path = _choose_array(arrays, flags)
        found = find_columns(self._pieces()) if self._path is None else arrays[self._path]
        self.columns = required(found)
        within = f", from {'.'.join(self._path)}" if self._path else ""
        self.description = f"JSON in {text.encoding}{within}"

    def rows(self, columns: Sequence[str]) -> Iterator[Row]:
        return rows_of(self._pieces(), columns)

    def saved_columns(self) -> Iterator[list[Column]]:
        return saved_columns_of(self._pieces(), self.columns)

    def envelope(self) -> dict[str, object]:
        """What a single document holds besides its arrays of objects."""
        found: dict[str, Any] = {}
        if self._path and self._documents == 1:
            others = (value for value in self._values() if not value.is_member)
            for path, text, _ in islice(others, _MOST_ENVELOPE_FIELDS):
                parent = found
                for name in path[:-1]:
                    parent = parent.setdefault(name, {})
                parent[path[-1]] = json.loads(text)
        return found

    def _columns_by_array(self) -> dict[_Path, list[str]]:
        arrays: dict[_Path, list[str]] = {}
        members = (value for value in self._values() if value.is_member)
        for path, values in groupby(members, lambda value: value.path):
            if len(arrays) < _MOST_ARRAYS or len(path) < 2:
                columns = find_columns(self._piece(0, value.text) for value in values)
                arrays[path] = list(dict.fromkeys([*arrays.get(path, ()), *columns]))
        return arrays

    def _pieces(self) -> Iterator[Piece]:
        values = self._values(is_whole=self._path is None)
        texts = (v.text for v in values if v.is_member and v.path == (self._path or ()))
        return (self._piece(position, text) for position, text in enumerate(texts, start=1))

    def _piece(self, position: int, text: str) -> Piece:
        one_line = _INDENT.sub(" ", text)
        return position, one_line, is_too_large(one_line, self._text.longest_record)

    def _values(self, *, is_whole: bool = False) -> Iterator[_Value]:
        with self._text.open() as stream:
            scanner, documents = Scanner(stream), 0
            is_whole = is_whole or scanner.is_followed_by_another()
            while scanner.peek():
                if is_whole:
                    yield _Value((), scanner.value(), True)
                    scanner.skip(",")
                else:
                    yield from _members(scanner, ()) if scanner.peek() == "[" else _fields(scanner)
                documents += 1
            self._documents = documents


def _members(scanner: Scanner, path: _Path) -> Iterator[_Value]:
    scanner.expect("[")
    while not scanner.skip("]"):
        yield _Value(path, scanner.value(), True)
        if scanner.peek() != "]":
            scanner.expect(",")


def _fields(scanner: Scanner, parent: _Path = ()) -> Iterator[_Value]:
    scanner.expect("{")
    while not scanner.skip("}"):
        path = (*parent, str(json.loads(scanner.value())))
        scanner.expect(":")
        if scanner.is_at_objects():
            yield from _members(scanner, path)
        elif scanner.peek() == "{" and len(path) < _DEEPEST:
            yield from _fields(scanner, path)
        else:
            yield _Value(path, scanner.value(), False)
        if scanner.peek() != "}":
            scanner.expect(",")


def _choose_array(arrays: dict[_Path, list[str]], flags: ReadingFlags) -> _Path | None:
    """The one whose objects look most like events, and not, say, like a collection's links."""
    fitness = {path: (count_matches(names, flags), -len(path)) for path, names in arrays.items()}
    best = [path for path in arrays if fitness[path] == max(fitness.values())]
    if len(best) == 1:
        return best[0]
    if flags.select:
        return None
    if best:
        first, second = (".".join(json.dumps(name) for name in path) for path in best[:2])
        example = shlex.quote(f"SELECT unnest({first}) AS event FROM file")
        raise UnreadableError(
            f"both {first} and {second} hold objects. Choose as in --select {example}"
        )
    raise UnreadableError(
        "it is JSON, but has no array with an object for each event. In pandas, save it with "
        "orient='records'. Else take it apart with --select, which gets it as one row"
    )
