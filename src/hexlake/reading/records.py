"""One file as records with typed values."""

import hashlib
import math
import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import date, datetime
from decimal import Decimal
from itertools import islice
from typing import NamedTuple
from uuid import UUID

from hexlake.base.errors import HexlakeError
from hexlake.base.period import Period
from hexlake.base.time_spellings import DateOrder, is_clock_alone
from hexlake.base.times import TimeParser, check_format, find_zone
from hexlake.reading.columns import choose_columns, choose_measure_column
from hexlake.reading.content import Content
from hexlake.reading.date_order import settle_order
from hexlake.reading.flags import PointOrder, ReadingFlags
from hexlake.reading.formats.detection import open_table
from hexlake.reading.measures import MeasureColumn, Reading, read_measure
from hexlake.reading.places import Pair, parse_degrees, parse_point
from hexlake.reading.table import MAX_RECORD_BYTES, Row, reading

_ROWS_SAMPLED = 20

# What exports add to a date alone, and to a time of day alone.
_MIDNIGHT = re.compile(r"[T ](00:00(:00(\.0+)?)?|12:00(:00)? AM)$")
_FILLER_DATE = re.compile(r"^\d{4}-\d\d-\d\d[T ]")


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

    #: By name, for the measures that the file has a column of.
    measures: Mapping[str, Reading] = {}

    @property
    def has_place(self) -> bool:
        lat, lng = self.lat, self.lng
        if lat is None or lng is None:
            return False
        return abs(lat) <= 90 and abs(lng) <= 180 and not lat == lng == 0


class EventFile:
    def __init__(
        self, content: Content, flags: ReadingFlags, measures: Sequence[MeasureColumn] = ()
    ) -> None:
        self.name = content.name
        self.flags = flags
        if flags.time_format:
            check_format(flags.time_format)
        with reading(self.name):
            # First, because it refuses what unpacks beyond the limit.
            digest = content.hash()
            self.table = open_table(content, flags)
            self.mapping = choose_columns(self.name, self.table.columns, flags)
            if any(is_clock_alone(str(value)) for value in self.first_values(self.mapping.time)):
                self.mapping = choose_columns(self.name, self.table.columns, flags, needs_date=True)
        columns = {
            m.name: wanted and choose_measure_column(self.name, self.table.columns, m.name, wanted)
            for m, wanted in measures
        }
        self.mapping = replace(self.mapping, measures=columns)
        self._measures = [measure for measure, wanted in measures if wanted]
        if sheet := getattr(self.table, "sheet", None):
            digest = hashlib.sha256(f"{digest} {sheet}".encode()).hexdigest()
        self.source = f"file:{digest[:32]}"
        self.format = self.table.description
        self.times = TimeParser(find_zone(flags.timezone), flags.time_format, self._date_order)

        #: How many rows `records` passed over because their time lies outside the period.
        self.skipped = 0

        #: How many of the others had a time without a zone, by `TimeParser.locality`.
        self.local_times: Counter[str | None] = Counter()

    def first_values(self, column: str) -> list[object]:
        with reading(self.name):
            rows = islice(self.table.rows([column]), _ROWS_SAMPLED)
            return [row.values[0] for row in rows if not row.problem and row.values[0] is not None]

    def first_rows(self) -> list[dict[str, object]]:
        """By column. Empty where one cannot be read, which is no fault if no event needs it."""
        columns = [name for name, n in Counter(self.table.columns).items() if n == 1]
        with suppress(HexlakeError, ValueError, OverflowError), reading(self.name):
            rows = islice(self.table.rows(columns), _ROWS_SAMPLED)
            return [dict(zip(columns, r.values, strict=True)) for r in rows if not r.problem]
        return []

    def records(self, period: Period) -> Iterator[Record]:
        """A row with no readable time belongs to every period, so that it is rejected, not lost."""
        mapping = self.mapping
        parts = (mapping.lat, mapping.lng, mapping.point, mapping.actor, mapping.product)
        columns = [*self._time_columns(), *filter(None, [*parts, *mapping.measures.values()])]
        times = len(self._time_columns())
        with reading(self.name):
            for row in self.table.rows(columns):
                time = None if row.problem else self.times.parse(_joined(row.values[:times]))
                if time is None or time in period:
                    self.local_times[self.times.locality if time else None] += 1
                    yield self._record(row, time, row.values[times:])
                else:
                    self.skipped += 1

    def _time_columns(self) -> list[str]:
        return [*filter(None, [self.mapping.date]), self.mapping.time]

    def _date_order(self) -> DateOrder:
        """Reads the whole file once more, the first time that a date needs it."""
        if self.mapping.date_order is None:
            rows = self.table.rows(self._time_columns())
            order = settle_order(self.name, (str(_joined(r.values)) for r in rows if not r.problem))
            self.mapping = replace(self.mapping, date_order=order.value)
        return DateOrder(str(self.mapping.date_order))

    def _record(self, row: Row, time: datetime | None, others: Sequence[object]) -> Record:
        payload = _storable(row.payload)
        if row.problem:
            return Record(row.position, payload, row.problem)
        mapping, first_measure = self.mapping, len(others) - len(self._measures)
        try:
            actor = _text(others[1 if mapping.point else 2]) if mapping.actor else None
            product = _text(others[first_measure - 1]) if mapping.product else None
        except ValueError:
            return Record(row.position, payload, "malformed")
        place = self._place(others)
        measures = self._readings(others[0], others[first_measure:]) if self._measures else {}
        return Record(row.position, payload, None, time, *place, actor, product, measures)

    def _readings(self, coordinates: object, cells: Sequence[object]) -> dict[str, Reading]:
        """A row writes its measures with the same decimal mark as its coordinates."""
        has_comma = isinstance(coordinates, str) and "," in coordinates and "." not in coordinates
        return {
            measure.name: read_measure(measure, cell, has_decimal_comma=has_comma)
            for measure, cell in zip(self._measures, cells, strict=True)
        }

    def _place(self, values: Sequence[object]) -> Pair:
        if not self.mapping.point:
            return parse_degrees(values[0], "NS"), parse_degrees(values[1], "EW")
        first, second = parse_point(values[0])
        return (
            (first, second) if self.mapping.point_order == PointOrder.LAT_LNG else (second, first)
        )


def _joined(values: Sequence[object]) -> object:
    """A date and a time of day as one value. A workbook keeps a date as its midnight."""
    if len(values) == 1:
        return values[0]
    day, clock = values
    text = f"{day:%Y-%m-%d}" if isinstance(day, date) else _MIDNIGHT.sub("", str(day).strip())
    return f"{text} {_FILLER_DATE.sub('', str(clock).strip())}"


def _storable(payload: str) -> str:
    """Valid UTF-8 of bounded length. Bytes that were not UTF-8 are spelt out."""
    if payload.isascii():
        return payload[:MAX_RECORD_BYTES]
    raw = payload.encode(errors="surrogateescape")[:MAX_RECORD_BYTES]
    return raw.decode(errors="backslashreplace")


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
