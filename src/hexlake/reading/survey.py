"""What can be said about a file before anything is stored."""

import re
from collections import Counter
from dataclasses import dataclass, field
from datetime import date

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from hexlake.base.period import Span
from hexlake.reading.arrays import Array, compute
from hexlake.reading.batches import Record, each_record, measures_of
from hexlake.reading.estimate import RowEstimate
from hexlake.reading.formats.layout import count_values
from hexlake.reading.gaps import Gaps
from hexlake.reading.parsing import from_micros
from hexlake.reading.records import EventFile
from hexlake.reading.verdicts import Judge

_SAMPLE_ROWS = 5
_SAMPLES_PER_REASON = 2
_PLACES_SAMPLED = 1000
_MICROS_PER_DAY = 86_400_000_000


@dataclass
class Survey:
    file: EventFile
    judge: Judge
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

    _stride: int = 1

    @property
    def is_mostly_rejected(self) -> bool:
        return 2 * self.rejected.total() > self.rows

    def add(self, batch: pa.Table) -> None:
        self._look_for_swallowed_lines(batch)
        self._sample_places(batch)
        self.rows += len(batch)
        if len(times := np.asarray(batch["event_time"].drop_null())):
            self.time_range = _widened(self.time_range, times)
            days = np.unique(times // _MICROS_PER_DAY)
            self.days.update(from_micros(day * _MICROS_PER_DAY).date() for day in days)
        reasons = self.judge.reasons(batch)
        self._add_rejected(batch, reasons)
        if events := batch.filter(reasons.is_null()):
            self.samples += each_record(events.slice(0, _SAMPLE_ROWS - len(self.samples)))
            self._add_times(events)
            self._add_places(events)
            self._add_measures(events)
            self.estimate.add(events)

    def _add_rejected(self, batch: pa.Table, reasons: Array) -> None:
        shown = []
        for reason in compute.unique(reasons.drop_null()).to_pylist():
            rows = np.flatnonzero(compute.equal(reasons, reason).fill_null(False))
            wanted = rows[: max(0, _SAMPLES_PER_REASON - self.rejected[reason])]
            shown += [(reason, record) for record in each_record(batch.take(wanted))]
            self.rejected[reason] += len(rows)
        self.rejected_samples += sorted(shown, key=lambda sample: sample[1].position)

    def _add_times(self, events: pa.Table) -> None:
        times, positions = np.asarray(events["event_time"]), np.asarray(events["position"])
        self.span = _widened(self.span, times)
        order = np.argsort(times, kind="stable")
        day_ends = np.flatnonzero(np.diff(times[order] // _MICROS_PER_DAY))
        for row in order[[0, *day_ends, *(day_ends + 1), -1]]:
            self.gaps.add(from_micros(times[row]), int(positions[row]))

    def _add_places(self, events: pa.Table) -> None:
        lat, lng = np.asarray(events["lat"]), np.asarray(events["lng"])
        south, west, north, east = self.box
        self.box = (
            *(float(lat.min(initial=south)), float(lng.min(initial=west))),
            *(float(lat.max(initial=north)), float(lng.max(initial=east))),
        )
        is_diagonal = (abs(lat) == abs(lng)) & (lat % 1 == 0)
        if len(rows := np.flatnonzero((lat == 0) | (lng == 0) | (abs(lat) == 90) | is_diagonal)):
            self.placeholders += len(rows)
            [first] = each_record(events.take(rows[:1]))
            self.first_placeholder = self.first_placeholder or first

    def _add_measures(self, events: pa.Table) -> None:
        for name in measures_of(events):
            values = events[f"{name}_value"]
            self.without_value[name] += values.null_count
            if texts := events[f"{name}_text"].filter(values.is_null()).drop_null():
                self.unreadable.setdefault(name, texts[0].as_py())

    def _look_for_swallowed_lines(self, batch: pa.Table) -> None:
        """A long note in an early column also leaves the time and place to a later line."""
        if self.swallowing_line or not self.file.format.startswith("CSV"):
            return
        for record in each_record(batch.filter(compute.match_substring(batch["payload"], "\n"))):
            lines = (re.split(r"[,;\t|]", line) for line in record.payload.splitlines())
            if sum(count_values(cells) > 2 for cells in lines) > 1:
                self.swallowing_line = record.position
                return

    def _sample_places(self, batch: pa.Table) -> None:
        has_both = (abs(np.asarray(batch["lat"])) > 0) & (abs(np.asarray(batch["lng"])) > 0)
        rows = np.flatnonzero(has_both & np.asarray(batch["event_time"].is_valid()))
        while True:
            rows = rows[(self.rows + 1 + rows) % self._stride == 0]
            if len(self.located) + len(rows) < _PLACES_SAMPLED:
                break
            self.located, self._stride = self.located[1::2], 2 * self._stride
        self.located += (record._replace(payload="") for record in each_record(batch.take(rows)))


def _widened(span: Span | None, micros: NDArray[np.int64]) -> Span:
    first, last = from_micros(micros.min()), from_micros(micros.max())
    return (min(span[0], first), max(span[1], last)) if span else (first, last)
