"""Records, as a table of thousands or one at a time."""

from collections.abc import Iterator, Mapping
from datetime import datetime
from decimal import Decimal
from typing import NamedTuple

import pyarrow as pa

from hexlake.reading.measures import Reading
from hexlake.reading.parsing import from_micros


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


#: The first columns of a batch. Its `event_time` is in microseconds since 1970. For each measure,
#: NAME_text and NAME_value follow, both as text.
FIELDS = Record._fields[:-1]


def measures_of(batch: pa.Table) -> list[str]:
    return [name.removesuffix("_text") for name in batch.column_names[len(FIELDS) :: 2]]


def each_record(batch: pa.Table) -> Iterator[Record]:
    measures = measures_of(batch)
    for row in batch.to_pylist():
        if row["event_time"] is not None:
            row["event_time"] = from_micros(row["event_time"])
        readings = {
            name: _reading(row.pop(f"{name}_text"), row.pop(f"{name}_value")) for name in measures
        }
        yield Record(**row, measures={} if row["problem"] else readings)


def _reading(text: str | None, value: str | None) -> Reading:
    return Reading(text, None if value is None else Decimal(value))
