"""The time, place and product of each label in a file."""

from collections import Counter
from datetime import UTC, datetime
from itertools import islice
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from hexlake.base.errors import HexlakeError
from hexlake.base.period import Period
from hexlake.reading.arrays import like
from hexlake.reading.batches import Record
from hexlake.reading.cells import CellFile
from hexlake.reading.parsing import PLAIN_DEGREES
from hexlake.reading.records import EventFile
from hexlake.training.labels import TIME

_TYPES: dict[str, pa.DataType] = {
    "label_time": TIME,
    "lat": pa.float64(),
    "lng": pa.float64(),
    "product": pa.string(),
}
_PLACES = pa.schema(_TYPES)

# Whatever lies outside these years, or is otherwise unusual, is left to the reader of records.
_USUAL_TIMES = datetime(2000, 1, 1, tzinfo=UTC), datetime(2099, 1, 1, tzinfo=UTC)
_TIME = r"\d{4}-\d\d-\d\d[T ]\d\d:\d\d:\d\d(\.\d{1,6})?"
_ZONE = r"(Z|[+-](0\d|1[0-3]):[0-5]\d)"
_NAME = r"[[:graph:]]([[:print:]]{0,200}[[:graph:]])?"


class PlaceReader:
    """Takes a file's batches in order. An unusable label gets no coordinates, and is counted."""

    def __init__(self, file: EventFile, unusable: Counter[str]) -> None:
        self._file = file
        self._unusable = unusable
        self._records = file.records(Period())
        self._records_passed = 0
        # What a query has not seen is in no batch.
        for row in getattr(file.table, "rows_left_out", tuple)():
            self._place(Record(row.position, row.payload, row.problem))

    def places_of(self, batch: pa.RecordBatch) -> pa.Table:
        if (places := self._as_they_are(batch)) is not None:
            self._records_passed += len(batch)
            return places
        records = islice(self._records, self._records_passed, self._records_passed + len(batch))
        self._records_passed = 0
        columns = [list(column) for column in zip(*map(self._place, records), strict=True)]
        return pa.Table.from_pydict(dict(zip(_PLACES.names, columns, strict=True)), _PLACES)

    def _as_they_are(self, batch: pa.RecordBatch) -> pa.Table | None:
        """A batch that has only usable values, in their plainest form, is converted at once."""
        mapping = self._file.mapping
        names = [mapping.time, mapping.lat, mapping.lng, *filter(None, [mapping.product])]
        if mapping.date or mapping.time_format or not set(names) <= set(batch.schema.names):
            return None
        time, lat, lng, *products = (batch.column(str(name)) for name in names)
        product = products[0] if products else pa.repeat("any", len(batch))
        try:
            time = _times(time)
            columns = [time.cast(TIME, safe=False), _degrees(lat), _degrees(lng), _names(product)]
        except ValueError:
            return None
        places = pa.table(columns, schema=_PLACES)
        is_local = time.type.tz is None
        if (is_local and mapping.timezone != "UTC") or len(places.filter(_is_usual())) < len(batch):
            return None
        self._file.local_times["local" if is_local else None] += len(places)
        return places

    def _place(self, record: Record) -> tuple[object, ...]:
        if record.problem:
            raise HexlakeError(
                f"Row {record.position} of {self._file.name} is "
                f"{record.problem.replace('_', ' ')}, so its columns cannot be kept. "
                f"Correct or remove it:\n  {record.payload[:160]}"
            )
        time, product = record.event_time, record.product or "any"
        if time is None:
            self._unusable["bad_time"] += 1
        elif not record.has_place:
            is_by_cell = isinstance(self._file, CellFile)
            self._unusable["bad_cell" if is_by_cell else "bad_coordinates"] += 1
        else:
            return time, record.lat, record.lng, product
        return time, None, None, product


def _times(column: Any) -> Any:
    if pa.types.is_timestamp(column.type):
        return column
    if _is_text_like(column, _TIME + _ZONE):
        return column.cast(TIME)
    return _text_like(column, _TIME).cast(pa.timestamp("us"))


def _degrees(column: Any) -> Any:
    if column.type == pa.float64():
        return column
    return _text_like(column, PLAIN_DEGREES).cast(pa.float64())


def _names(column: Any) -> Any:
    return _text_like(column, _NAME).cast(pa.string())


def _text_like(column: Any, pattern: str) -> Any:
    if not _is_text_like(column, pattern):
        raise ValueError("not in the plainest form")
    return column


def _is_text_like(column: Any, pattern: str) -> bool:
    is_text = column.type in (pa.string(), pa.large_string())
    return is_text and like(column, pattern).false_count == 0


def _is_usual() -> pc.Expression:
    time, lat, lng, _ = map(pc.field, _TYPES)
    is_on_earth = (pc.abs(lat) <= 90) & (pc.abs(lng) <= 180) & ((lat != 0) | (lng != 0))
    return (time >= _USUAL_TIMES[0]) & (time < _USUAL_TIMES[1]) & is_on_earth
