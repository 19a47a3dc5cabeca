"""What can be said about a file before anything is stored."""

import re
from collections import Counter
from dataclasses import dataclass, field
from datetime import UTC, date, datetime, timedelta
from functools import cached_property

import h3.api.basic_int as h3

from hexlake.base.names import is_name
from hexlake.base.period import Span
from hexlake.config.namespaces import Policy
from hexlake.config.service_area import ServiceArea
from hexlake.reading.estimate import RowEstimate
from hexlake.reading.formats.layout import count_values
from hexlake.reading.gaps import Gaps
from hexlake.reading.records import EventFile, Record

_SAMPLE_ROWS = 5
_SAMPLES_PER_REASON = 2
_PLACES_SAMPLED = 1000
_FURTHEST_AHEAD = timedelta(minutes=5)


@dataclass
class Survey:
    """Foresees the verdicts of sql/pipeline/checked_records.sql, which has the last word."""

    file: EventFile
    resolution: int
    area: ServiceArea | None
    policy: Policy
    estimate: RowEstimate

    rows: int = 0
    rejected: Counter[str] = field(default_factory=Counter)
    samples: list[Record] = field(default_factory=list)

    #: By measure, the likely events whose value is missing, unreadable or too large.
    without_value: Counter[str] = field(default_factory=Counter)

    #: By measure, the first text that gave no value.
    unreadable: dict[str, str] = field(default_factory=dict)

    #: The first few for each reason.
    rejected_samples: list[tuple[str, Record]] = field(default_factory=list)

    #: What might help with them. It is made while the file is still open.
    advice: list[str] = field(default_factory=list)

    #: Of all readable times, and of those of likely events.
    time_range: Span | None = None
    span: Span | None = None
    gaps: Gaps = field(default_factory=Gaps)

    #: The UTC days of all readable times.
    days: set[date] = field(default_factory=set)

    #: South, west, north, east.
    box: tuple[float, float, float, float] = (90, 180, -90, -180)

    #: An even sample of the rows that have two coordinates other than 0, in range or not.
    located: list[Record] = field(default_factory=list)

    #: Of the likely events, those at a place such as -1, -1.
    placeholders: int = 0
    first_placeholder: Record | None = None

    #: The first CSV record that spans lines which look like events themselves.
    swallowing_line: int | None = None

    _now: datetime = field(default_factory=lambda: datetime.now(UTC))
    _stride: int = 1

    @property
    def is_mostly_rejected(self) -> bool:
        return 2 * self.rejected.total() > self.rows

    def add(self, record: Record) -> None:
        self.rows += 1
        if "\n" in record.payload and not self.swallowing_line and self._swallows(record):
            self.swallowing_line = record.position
        time, lat, lng = record.event_time, record.lat, record.lng
        if record.problem or time is None:
            self._reject(record.problem or "bad_time", record)
            return
        self.time_range = _widened(self.time_range, time)
        self.days.add(time.date())
        if lat and lng and self.rows % self._stride == 0:
            self._sample_place(record)
        if time - self._now > _FURTHEST_AHEAD:
            self._reject("future_time", record)
        elif lat is None or lng is None or not record.has_place:
            self._reject("bad_coordinates", record)
        elif self.area and not self.area.contains(
            *h3.cell_to_latlng(h3.latlng_to_cell(lat, lng, self.resolution))
        ):
            self._reject("outside_area", record)
        elif not is_name(record.product or ""):
            self._reject("bad_product", record)
        elif not is_name(record.actor_id or ""):
            self._reject("bad_actor", record)
        elif reason := self._refusal(record.product or "any", self._now - time):
            self._reject(reason, record)
        else:
            south, west, north, east = self.box
            self.box = (min(south, lat), min(west, lng), max(north, lat), max(east, lng))
            self.span = _widened(self.span, time)
            self.gaps.add(time, record.position)
            self.estimate.add(time, lat, lng, record.product)
            if _is_placeholder(lat, lng):
                self.placeholders += 1
                self.first_placeholder = self.first_placeholder or record
            if len(self.samples) < _SAMPLE_ROWS:
                self.samples.append(record)
            for name, (text, value) in record.measures.items():
                self.without_value[name] += value is None
                if text and value is None:
                    self.unreadable.setdefault(name, text)

    def _swallows(self, record: Record) -> bool:
        """A long note in an early column also leaves the time and place to a later line."""
        if not self.file.format.startswith("CSV"):
            return False
        lines = (re.split(r"[,;\t|]", line) for line in record.payload.splitlines())
        return sum(count_values(cells) > 2 for cells in lines) > 1

    def _refusal(self, product: str, age: timedelta) -> str | None:
        return None if self._accepts_all else self.policy.refusal(product, age)

    @cached_property
    def _accepts_all(self) -> bool:
        limits = [namespace.accept_back for namespace in self.policy.namespaces.values()]
        return not self.policy.blocked and limits.count(None) == len(limits)

    def _sample_place(self, record: Record) -> None:
        self.located.append(record._replace(payload=""))
        if len(self.located) == _PLACES_SAMPLED:
            self.located, self._stride = self.located[1::2], 2 * self._stride

    def _reject(self, reason: str, record: Record) -> None:
        self.rejected[reason] += 1
        if self.rejected[reason] <= _SAMPLES_PER_REASON:
            self.rejected_samples.append((reason, record))


def _is_placeholder(lat: float, lng: float) -> bool:
    return not lat or not lng or abs(lat) == 90 or (abs(lat) == abs(lng) and lat.is_integer())


def _widened(span: Span | None, time: datetime) -> Span:
    return (min(span[0], time), max(span[1], time)) if span else (time, time)
