"""Suggests a `--select` that fits the columns of a file that cannot be read as it is."""

import re
import shlex
from collections.abc import Iterator, Mapping, Sequence
from datetime import UTC
from typing import Any

from hexlake.base.times import TimeParser
from hexlake.reading.flags import ReadingFlags
from hexlake.reading.formats.json_document import JsonDocumentTable
from hexlake.reading.formats.json_objects import flattened
from hexlake.reading.names import fitting_columns, plain, usual_columns
from hexlake.reading.places import parse_cell, parse_degrees
from hexlake.reading.table import Table

_TIME_PARTS = ("year", "month", "day", "hour", "minute", "second")
_PAIR_IN_TEXT = r"[(](-?[0-9.]+), *(-?[0-9.]+)[)]"
_RESERVED = re.compile(r"(?i)all|and|as|at|by|end|from|group|in|is|on|order|table|to|when|where")

_Row = Mapping[str, Any]


def quoted(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


def identifier(name: str) -> str:
    """As a person would type it."""
    is_plain = re.fullmatch(r"[A-Za-z_]\w*", name, re.ASCII) and not _RESERVED.fullmatch(name)
    return name if is_plain else quoted(name)


def as_flag(query: str) -> str:
    """As it can be pasted into a shell."""
    if "'" in query and not re.search(r'["$`\\!]', query):
        return f'--select "{query}"'
    return f"--select {shlex.quote(query)}"


def select_advice(
    table: Table, rows: Sequence[_Row], flags: ReadingFlags, *, or_any: bool = False
) -> str:
    """Empty if nothing is known to help, unless `or_any` asks for a query to start from."""
    if flags.select is not None or flags.are_numbers:
        return ""
    first = {name: value for row in reversed(rows) for name, value in row.items() if value}
    examples = _Examples(table, first)
    if query := examples.query():
        return f"A query can reshape the rows, as in {as_flag(query)}"
    if not or_any:
        return ""
    return f"Where a part must be computed, start from {as_flag(examples.plain_query())}"


class _Examples:
    def __init__(self, table: Table, first: _Row) -> None:
        """`first` has each column's first value."""
        self._table = table
        self._first = first
        self._columns = [column for column in table.columns if column in first]

    def query(self) -> str | None:
        if unnested := self._unnested():
            return unnested
        time, source = self._time()
        added = ", ".join(filter(None, [time, *self._place()]))
        if not added:
            return None
        replaced = [c for c in self._columns if re.search(rf"(?i) AS {re.escape(c)}(,|$)", added)]
        rest = f" EXCLUDE ({', '.join(replaced)})" * bool(replaced)
        return f"SELECT {added}, {'file.*' if source else '*'}{rest} FROM file{source}"

    def plain_query(self) -> str:
        """Of a few columns, among them the first with times."""
        columns = dict.fromkeys([*self._times(self._first)[:1], *self._table.columns[:4]])
        return f"SELECT {', '.join(map(self._sql, filter(None, columns)))} FROM file"

    def _unnested(self) -> str | None:
        lists = {c: self._first[c] for c in self._columns if isinstance(self._first[c], list)}
        for column, values in lists.items():
            name = self._sql(column)
            if isinstance(values[0], dict):
                fields = list(flattened(values[0]))
                if fitting_columns("lat", fields) or fitting_columns("point", fields):
                    outer = [] if usual_columns("time", fields) else self._times(self._first)
                    time = f"{self._sql(outer[0])} AS time, " if outer else ""
                    return f"SELECT {time}unnest({name}) AS event FROM file"
            elif "." not in column and any(
                usual_columns(p, [column]) for p in ("product", "actor")
            ):
                return f"SELECT * REPLACE (unnest({name}) AS {name}) FROM file"
        return None

    def _time(self) -> tuple[str | None, str]:
        """Its expression, and what else that needs in the FROM clause."""
        if self._times(self._first):
            return None, ""
        named = {plain(column): self._sql(column) for column in self._first}
        if named.keys() >= set(_TIME_PARTS[:4]):
            parts = (f"{named[part]}::INT" if part in named else "0" for part in _TIME_PARTS)
            return f"make_timestamp({', '.join(parts)}) AS event_time", ""
        envelope = self._table.envelope() if isinstance(self._table, JsonDocumentTable) else {}
        if times := self._times(flattened(envelope)):
            return f"envelope.{self._sql(times[0])} AS event_time", ", envelope"
        return None, ""

    def _place(self) -> Iterator[str]:
        lat, lng = (fitting_columns(part, self._columns) for part in ("lat", "lng"))
        if lat and lng:
            size = max(abs(parse_degrees(self._first[c]) or 0) for c in (lat[0], lng[0]))
            if size > 1e6 and (power := _scale(lat[0], size)):
                yield f"{self._sql(lat[0])} / 1e{power} AS lat"
                yield f"{self._sql(lng[0])} / 1e{power} AS lng"
            return
        for column in self._columns:
            text, name = str(self._first[column]).strip(), self._sql(column)
            if parse_cell(text):
                yield f"h3_cell_to_lat({name}) AS lat, h3_cell_to_lng({name}) AS lng"
                return
            if re.search(rf"\w.*{_PAIR_IN_TEXT}$", text[-400:], re.DOTALL):
                for group, part in enumerate(("lat", "lng"), start=1):
                    yield f"regexp_extract({name}, '{_PAIR_IN_TEXT}', {group}) AS {part}"
                return

    def _times(self, row: _Row) -> list[str]:
        return [column for column, value in row.items() if TimeParser(UTC).parse(value)]

    def _sql(self, column: str) -> str:
        is_nested = not self._table.description.startswith(("CSV", "xlsx"))
        return ".".join(map(identifier, column.split(".") if is_nested else [column]))


def _scale(name: str, size: float) -> int | None:
    """From a name such as latitudeE7, or else from a size that metres never have."""
    if named := re.search(r"e(\d)$", plain(name)):
        return int(named[1])
    return 7 if size > 180e6 else 6 if size > 21e6 else None
