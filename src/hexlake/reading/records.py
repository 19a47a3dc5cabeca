"""One file as records with typed values."""

import math
import re
from collections.abc import Iterator
from datetime import datetime
from decimal import Decimal
from pathlib import Path
from typing import NamedTuple
from uuid import UUID
from zoneinfo import ZoneInfo

from hexlake.period import Period
from hexlake.reading.columns import ColumnFlags, choose_columns
from hexlake.reading.content import content_hash
from hexlake.reading.formats import open_table, reading
from hexlake.reading.table import MAX_RECORD_BYTES, Row
from hexlake.reading.times import TimeParser

_DECIMAL = re.compile(r"\s*[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?\s*", re.ASCII)


class Record(NamedTuple):
    """A value that could not be parsed is None. `problem` is as in `Row`."""

    position: int
    payload: str
    problem: str | None
    event_time: datetime | None = None
    lat: float | None = None
    lng: float | None = None
    actor_id: str | None = None
    product: str | None = None


class EventFile:
    def __init__(self, path: Path, flags: ColumnFlags, zone: ZoneInfo) -> None:
        self.path = path
        with reading(path):
            self._table = open_table(path, has_header=not flags.are_numbers)
            self.mapping = choose_columns(str(path), self._table.columns, flags, zone.key)
            self.source = f"file:{content_hash(path)[:32]}"
        self.times = TimeParser(zone)

        #: How many rows `records` passed over because their time lies outside the period.
        self.skipped = 0

    def records(self, period: Period) -> Iterator[Record]:
        """A row with no readable time belongs to every period, so that it is rejected, not lost."""
        mapping = self.mapping
        optional = [column for column in (mapping.actor, mapping.product) if column]
        with reading(self.path):
            for row in self._table.rows([mapping.time, mapping.lat, mapping.lng, *optional]):
                time = None if row.problem else self.times.parse(row.values[0])
                if time is None or time in period:
                    yield self._record(row, time)
                else:
                    self.skipped += 1

    def _record(self, row: Row, time: datetime | None) -> Record:
        payload = _storable(row.payload)
        if row.problem:
            return Record(row.position, payload, row.problem)
        try:
            actor = _text(row.values[3]) if self.mapping.actor else None
            product = _text(row.values[-1]) if self.mapping.product else None
        except ValueError:
            return Record(row.position, payload, "malformed")
        lat, lng = _number(row.values[1]), _number(row.values[2])
        return Record(row.position, payload, None, time, lat, lng, actor, product)


def _storable(payload: str) -> str:
    """Valid UTF-8 of bounded length. Bytes that were not UTF-8 are spelt out."""
    if payload.isascii():
        return payload[:MAX_RECORD_BYTES]
    raw = payload.encode(errors="surrogateescape")[:MAX_RECORD_BYTES]
    return raw.decode(errors="backslashreplace")


def _number(value: object) -> float | None:
    if isinstance(value, str) and not _DECIMAL.fullmatch(value):
        return None
    if isinstance(value, bool) or not isinstance(value, str | int | float | Decimal):
        return None
    number = float(value)
    return number if math.isfinite(number) else None


def _text(value: object) -> str | None:
    """An id or a name. Raises ValueError for what cannot be one, such as a list or broken text."""
    if isinstance(value, bytes):
        value = value.decode()
    if isinstance(value, str):
        value.encode()
        return value.strip() or None
    if value is None or (isinstance(value, float) and math.isnan(value)):
        return None
    if isinstance(value, float) and value.is_integer():
        return str(int(value))  # pandas saves whole numbers as floats once one is missing
    if isinstance(value, int | float | Decimal | UUID) and not isinstance(value, bool):
        return str(value)
    raise ValueError(f"not text: {value!r}")
