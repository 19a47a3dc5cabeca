"""One file as records with typed values."""

import hashlib
import json
import math
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, suppress
from dataclasses import replace
from datetime import datetime
from decimal import Decimal
from functools import cached_property
from itertools import islice
from typing import NamedTuple, TypeVar
from uuid import UUID

from hexlake.base.console import first_few, plural, say
from hexlake.base.errors import HexlakeError
from hexlake.base.period import Period
from hexlake.base.time_formats import check_format
from hexlake.base.time_spellings import DateOrder
from hexlake.base.times import TimeParser, find_zone
from hexlake.reading.columns import ColumnsError, choose_columns, choose_measure_column
from hexlake.reading.content import Content
from hexlake.reading.date_order import settle_order
from hexlake.reading.day_and_clock import DayAndClock, is_time_of_day
from hexlake.reading.flags import PointOrder, ReadingFlags
from hexlake.reading.folders import rows_with_folders
from hexlake.reading.formats.detection import open_table
from hexlake.reading.hemispheres import check_hemispheres
from hexlake.reading.measures import MeasureColumn, Reading, read_measure
from hexlake.reading.places import Pair, parse_degrees, parse_point
from hexlake.reading.selection.examples import select_advice
from hexlake.reading.table import MAX_RECORD_BYTES, EmptyFileError, Row, reading

_ROWS_SAMPLED = 20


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
        self,
        content: Content,
        flags: ReadingFlags,
        scratch: ExitStack,
        measures: Sequence[MeasureColumn] = (),
    ) -> None:
        """It can be read as long as `scratch` lasts."""
        self.name = content.name
        self.flags = flags
        if flags.time_format:
            check_format(flags.time_format)
        with reading(self.name):
            # First, because it refuses what unpacks beyond the limit.
            digest = content.hash()
            self.table = open_table(
                content, flags if flags.select is None else flags.before_select()
            )
            sheet = getattr(self.table, "sheet", None)
            self.format = self.table.description
            own = {column.casefold() for column in self.table.columns}
            self.folders = {k: v for k, v in content.folders.items() if k.casefold() not in own}
            used_folders = self.folders
            if flags.select is not None:
                from hexlake.reading.selection.result import SelectedTable  # slow to import

                self.table = SelectedTable(self.name, self.table, self.folders, flags, scratch)
                self.folders = {}
            self._choose_columns(measures)
        if flags.select is None:
            used_folders = {k: v for k, v in self.folders.items() if k in self.mapping.columns}
        self._measures = [measure for measure, wanted in measures if wanted]

        #: The same content in folders that say something else is another source.
        self.source_without_folders = _source(digest, sheet, {})
        self.source = _source(digest, sheet, used_folders)

        zone = find_zone(flags.timezone)
        self.times = TimeParser(zone, flags.time_format, self._date_order)
        self._day_and_clock = DayAndClock(zone, lambda: self._values_of(self.mapping.time))

        #: That of the last call of `records`.
        self.period = Period()

        #: How many rows `records` passed over because their time lies outside the period.
        self.skipped = 0

        #: How many of the others had a time without a zone, by `TimeParser.locality`.
        self.local_times: Counter[str | None] = Counter()

        #: Whether a date has needed an order, and whether a typed one could have had the other.
        self.has_undecided_dates = self.has_swappable_dates = False

    def first_values(self, column: str) -> list[object]:
        with reading(self.name):
            rows = islice(self._rows([column]), _ROWS_SAMPLED)
            return [row.values[0] for row in rows if not row.problem and row.values[0] is not None]

    @cached_property
    def first_rows(self) -> list[dict[str, object]]:
        """By column. Empty where one cannot be read, which is no fault if no event needs it."""
        own = [name for name, n in Counter(self.table.columns).items() if n == 1]
        columns = [*own, *self.folders]
        with suppress(HexlakeError, ValueError, OverflowError), reading(self.name):
            rows = islice(self._rows(columns), _ROWS_SAMPLED)
            return [dict(zip(columns, r.values, strict=True)) for r in rows if not r.problem]
        return []

    def records(self, period: Period) -> Iterator[Record]:
        """A row with no readable time belongs to every period, so that it is rejected, not lost."""
        self.period = period
        times = 2 if self.mapping.date else 1
        with reading(self.name):
            for row in self._rows(self.mapping.columns):
                time = None if row.problem else self.times.parse(*self._time(row.values))
                if time is None or time in period:
                    self.local_times[self.times.locality if time else None] += 1
                    yield self._record(row, time, row.values[times:])
                else:
                    self.skipped += 1

    def _choose_columns(self, measures: Sequence[MeasureColumn]) -> None:
        given = (self.name, self.table.columns, list(self.folders), self.flags)
        try:
            mapping = choose_columns(*given)
            if any(map(is_time_of_day, self.first_values(mapping.time))):
                mapping = choose_columns(*given, needs_date=True)
        except ColumnsError as error:
            advice = select_advice(self.table, self.first_rows, self.flags, or_any=True)
            raise ColumnsError(f"{error}\n{advice}".rstrip()) from error
        check_hemispheres(self.name, self.first_rows, mapping)
        names = [*self.table.columns, *self.folders]
        columns = {
            measure.name: wanted and choose_measure_column(self.name, names, measure.name, wanted)
            for measure, wanted in measures
        }
        self.mapping = replace(mapping, measures=columns)

    def _rows(self, columns: Sequence[str]) -> Iterator[Row]:
        return rows_with_folders(self.table, self.folders, columns)

    def _values_of(self, column: str) -> Iterator[object]:
        return (row.values[0] for row in self._rows([column]) if not row.problem)

    def _time(self, values: Sequence[object]) -> tuple[object, int]:
        """From a row's first values, as `TimeParser.parse` takes it."""
        first = values[0]
        if isinstance(first, datetime) and first.month != first.day <= 12:
            self.has_swappable_dates = True
        if not self.mapping.date:
            return first, 0
        return self._day_and_clock.join(first, values[1], has_format=bool(self.flags.time_format))

    def _date_order(self) -> DateOrder:
        """Reads the whole file once more, the first time that a date needs it."""
        self.has_undecided_dates = True
        if self.mapping.date_order is None:
            rows = self._rows([*filter(None, [self.mapping.date]), self.mapping.time])
            times = (str(self._time(row.values)[0]) for row in rows if not row.problem)
            self.mapping = replace(self.mapping, date_order=settle_order(self.name, times).value)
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


_File = TypeVar("_File", bound=EventFile)


def open_files(contents: Iterable[Content], open_file: Callable[[Content], _File]) -> list[_File]:
    """All at once, so that a fault in the last is told before the first is read."""
    files: list[_File] = []
    empty: dict[str, EmptyFileError] = {}
    for content in contents:
        try:
            files.append(open_file(content))
        except EmptyFileError as error:
            empty[content.name] = error
    if empty and not files:
        raise next(iter(empty.values()))
    if empty:
        say(f"Passing over {plural(len(empty), 'empty file')}: {first_few(list(empty), 5)}")
    return files


def _source(digest: str, sheet: str | None, folders: Mapping[str, str | None]) -> str:
    for part in filter(None, [sheet, folders and json.dumps(folders, sort_keys=True)]):
        digest = hashlib.sha256(f"{digest} {part}".encode()).hexdigest()
    return f"file:{digest[:32]}"


def _storable(payload: str) -> str:
    """Valid UTF-8 of bounded length. Bytes that were not UTF-8 are spelt out."""
    if payload.isascii():
        return payload[:MAX_RECORD_BYTES]
    raw = payload.encode(errors="surrogateescape")[:MAX_RECORD_BYTES]
    return raw.decode(errors="backslashreplace")


def _text(value: object) -> str | None:
    """An id or a name. Raises ValueError for what cannot be one, such as a list or broken text."""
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
