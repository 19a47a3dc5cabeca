"""One file as records with typed values."""

import hashlib
import json
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, suppress
from dataclasses import replace
from datetime import datetime
from functools import cached_property
from itertools import islice
from typing import TypeVar

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from hexlake.base.console import first_few, plural, say
from hexlake.base.errors import HexlakeError
from hexlake.base.period import Period
from hexlake.base.time_formats import check_format
from hexlake.base.time_spellings import DateOrder
from hexlake.base.times import TimeParser, find_zone
from hexlake.reading.arrays import Array, Column, compute, each_once, where
from hexlake.reading.batches import Record, each_record
from hexlake.reading.blocks import Block, read_blocks
from hexlake.reading.columns import ColumnsError, choose_columns, choose_measure_column
from hexlake.reading.content import Content
from hexlake.reading.date_order import settle_order
from hexlake.reading.day_and_clock import DayAndClock, is_time_of_day
from hexlake.reading.flags import PointOrder, ReadingFlags
from hexlake.reading.folders import rows_with_folders
from hexlake.reading.formats.detection import open_table
from hexlake.reading.hemispheres import check_hemispheres
from hexlake.reading.measures import MeasureColumn, read_measures
from hexlake.reading.parsing import (
    NO_TIME,
    Times,
    as_micros,
    parse_coordinates,
    parse_names,
    parse_times,
    times_by_rule,
)
from hexlake.reading.places import Pair, parse_point
from hexlake.reading.selection.examples import select_advice
from hexlake.reading.table import EmptyFileError, Row, reading

_ROWS_SAMPLED = 20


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

        #: That of the last call of `batches`.
        self.period = Period()

        #: How many rows `batches` passed over because their time lies outside the period.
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

    def batches(self, period: Period) -> Iterator[pa.Table]:
        """A row with no readable time belongs to every period, so that it is rejected, not lost."""
        self.period = period
        columns, time_columns = self.mapping.columns, 2 if self.mapping.date else 1
        coordinates = filter(None, [self.mapping.lat, self.mapping.lng])
        degrees = [name for name in coordinates if columns.count(name) == 1]
        with reading(self.name):
            for block in read_blocks(self.table, self.folders, columns, degrees):
                micros, localities = self._times(block)
                is_within = (micros >= as_micros(period.start)) & (micros < as_micros(period.end))
                is_kept = pa.array(is_within | (micros == NO_TIME))
                self.skipped += is_kept.false_count
                for tally in compute.value_counts(localities.filter(is_kept)).to_pylist():
                    self.local_times[tally["values"]] += tally["counts"]
                if is_kept.true_count:
                    yield self._batch(block, micros, block.columns[time_columns:]).filter(is_kept)

    def records(self, period: Period) -> Iterator[Record]:
        return (record for batch in self.batches(period) for record in each_record(batch))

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

    def _times(self, block: Block) -> Times:
        def rule(values: Sequence[object]) -> tuple[datetime | None, str | None]:
            is_missing = all(value is None for value in values)
            time = None if is_missing else self.times.parse(*self._time(values))
            return time, self.times.locality

        if self.mapping.date:
            days, clocks = (c if isinstance(c, list) else c.to_pylist() for c in block.columns[:2])
            return times_by_rule([*zip(days, clocks, strict=True)], rule)
        parse = times_by_rule if self.flags.time_format else parse_times
        return parse(block.columns[0], lambda value: rule([value]))

    def _date_order(self) -> DateOrder:
        """Reads the whole file once more, the first time that a date needs it."""
        self.has_undecided_dates = True
        if self.mapping.date_order is None:
            rows = self._rows([*filter(None, [self.mapping.date]), self.mapping.time])
            times = (str(self._time(row.values)[0]) for row in rows if not row.problem)
            self.mapping = replace(self.mapping, date_order=settle_order(self.name, times).value)
        return DateOrder(str(self.mapping.date_order))

    def _batch(self, block: Block, micros: NDArray[np.int64], others: list[Column]) -> pa.Table:
        """`others` are the block's columns after those of the time."""
        columns = iter(others)
        fields = {"event_time": pa.array(micros, mask=micros == NO_TIME), **self._places(columns)}
        problems = block.problems
        for name, column in (("actor_id", self.mapping.actor), ("product", self.mapping.product)):
            fields[name] = pa.nulls(len(micros), pa.string())
            if column:
                fields[name], is_malformed = parse_names(next(columns))
                problems = compute.if_else(pa.array(is_malformed), "malformed", problems)
        for measure, cells in zip(self._measures, columns, strict=True):
            texts, values = read_measures(measure, cells, others[0])
            fields |= {f"{measure.name}_text": texts, f"{measure.name}_value": values}
        if problems.null_count < len(problems):
            fields = {name: where(problems.is_null(), values) for name, values in fields.items()}
        rows = {"position": block.positions, "payload": block.payloads, "problem": problems}
        return pa.table(rows | fields)

    def _places(self, columns: Iterator[Column]) -> dict[str, Array]:
        if not self.mapping.point:
            lat = parse_coordinates(next(columns), "NS")
            return {"lat": lat, "lng": parse_coordinates(next(columns), "EW")}
        pairs, choices = each_once(next(columns), self._point)
        lat, lng = (pa.array(each, pa.float64()).take(choices) for each in zip(*pairs, strict=True))
        return {"lat": lat, "lng": lng}

    def _point(self, value: object) -> Pair:
        first, second = parse_point(value)
        is_in_order = self.mapping.point_order == PointOrder.LAT_LNG
        return (first, second) if is_in_order else (second, first)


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
