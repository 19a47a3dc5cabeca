"""The time, place and product of each label in a file."""

from collections import Counter
from datetime import UTC, datetime
from itertools import islice
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from hexlake.base.errors import HexlakeError
from hexlake.base.period import Period
from hexlake.reading.cells import CellFile
from hexlake.reading.records import EventFile, Record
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
_USUAL_PRODUCT = r"^[[:graph:]]([[:print:]]{0,200}[[:graph:]])?$"


class PlaceReader:
    """Takes a file's batches in order. An unusable label gets no coordinates, and is counted."""

    def __init__(self, file: EventFile, unusable: Counter[str]) -> None:
        self._file = file
        self._unusable = unusable
        self._records = file.records(Period())
        self._records_passed = 0

    def places_of(self, batch: pa.RecordBatch) -> pa.Table:
        if (places := self._as_they_are(batch)) is not None:
            self._records_passed += len(batch)
            return places
        records = islice(self._records, self._records_passed, self._records_passed + len(batch))
        self._records_passed = 0
        columns = zip(*map(self._place, records), strict=True)
        return pa.table(list(map(list, columns)), schema=_PLACES)

    def _as_they_are(self, batch: pa.RecordBatch) -> pa.Table | None:
        """Parquet columns that have the right types and only usable values need no parsing."""
        mapping = self._file.mapping
        names = [mapping.time, mapping.lat, mapping.lng, *filter(None, [mapping.product])]
        if mapping.date or mapping.time_format or not set(names) <= set(batch.schema.names):
            return None
        time, lat, lng, *products = columns = [batch.column(str(name)) for name in names]
        product: Any = products[0] if products else pa.repeat("any", len(batch))
        if (
            any(column.null_count for column in columns)
            or not pa.types.is_timestamp(time.type)
            or not (time.type.tz or mapping.timezone == "UTC")
            or not lat.type == lng.type == pa.float64()
            or product.type not in (pa.string(), pa.large_string())
        ):
            return None
        instants = time.cast(TIME, safe=False)
        places = pa.table([instants, lat, lng, product.cast(pa.string())], schema=_PLACES)
        if len(places.filter(_is_usual())) < len(places):
            return None
        self._file.local_times[None if time.type.tz else "local"] += len(places)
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


def _is_usual() -> pc.Expression:
    time, lat, lng, product = map(pc.field, _TYPES)
    return (
        (time >= _USUAL_TIMES[0])
        & (time < _USUAL_TIMES[1])
        & (pc.abs(lat) <= 90)
        & (pc.abs(lng) <= 180)
        & ((lat != 0) | (lng != 0))
        & pc.match_substring_regex(product, _USUAL_PRODUCT)
    )
