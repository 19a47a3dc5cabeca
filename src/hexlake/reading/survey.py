"""What can be said about a file before anything is stored."""

from collections import Counter
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta

import h3.api.basic_int as h3

from hexlake.area import ServiceArea
from hexlake.reading.estimate import RowEstimate
from hexlake.reading.records import EventFile, Record

_SAMPLE_ROWS = 5


@dataclass
class Survey:
    """Foresees the verdicts of sql/pipeline/checked_records.sql, which has the last word."""

    file: EventFile
    resolution: int
    area: ServiceArea | None
    estimate: RowEstimate

    rows: int = 0
    rejected: Counter[str] = field(default_factory=Counter)
    samples: list[Record] = field(default_factory=list)

    #: Of all readable times, and of those of likely events.
    time_range: tuple[datetime, datetime] | None = None
    span: tuple[datetime, datetime] | None = None

    #: South, west, north, east.
    box: tuple[float, float, float, float] = (90, 180, -90, -180)

    _latest_allowed: datetime = field(
        default_factory=lambda: datetime.now(UTC) + timedelta(minutes=5)
    )

    def add(self, record: Record) -> None:
        self.rows += 1
        time, lat, lng = record.event_time, record.lat, record.lng
        if record.problem or time is None:
            self.rejected[record.problem or "bad_time"] += 1
            return
        self.time_range = _widened(self.time_range, time)
        if time > self._latest_allowed:
            self.rejected["future_time"] += 1
        elif lat is None or lng is None or abs(lat) > 90 or abs(lng) > 180 or lat == lng == 0:
            self.rejected["bad_coordinates"] += 1
        elif self.area and not self.area.contains(
            *h3.cell_to_latlng(h3.latlng_to_cell(lat, lng, self.resolution))
        ):
            self.rejected["outside_area"] += 1
        else:
            south, west, north, east = self.box
            self.box = (min(south, lat), min(west, lng), max(north, lat), max(east, lng))
            self.span = _widened(self.span, time)
            self.estimate.add(time, lat, lng, record.product)
            if len(self.samples) < _SAMPLE_ROWS:
                self.samples.append(record)


def _widened(span: tuple[datetime, datetime] | None, time: datetime) -> tuple[datetime, datetime]:
    return (min(span[0], time), max(span[1], time)) if span else (time, time)
