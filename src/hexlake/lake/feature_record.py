"""What `schema_info` records of a schema's feature set, and where its columns are unknown."""

import json
from dataclasses import asdict, dataclass
from datetime import datetime
from functools import cached_property

from pydantic import TypeAdapter

from hexlake.base.period import Period, minute_start, show_time
from hexlake.config.feature_set import FeatureSet, Measure

#: In minutes since 1970, as all times here are.
_END_OF_TIME = 2**31 - 1


@dataclass(frozen=True)
class Unknown:
    """Columns that are NULL in the windows that end after one minute, up to and with another.

    That holds for cells without a row too. Without products, it holds for all of them.
    """

    side: str
    names: tuple[str, ...]
    after_minute: int = 0
    through_minute: int = _END_OF_TIME
    products: tuple[str, ...] | None = None


@dataclass(frozen=True)
class Unrecorded:
    """The first and last minute with an event that was stored before its side had the measure."""

    measure: str
    side: str
    stored_until: datetime
    first_minute: int
    last_minute: int

    def windows(self, longest_window: int) -> Period:
        """The ends of the windows that hold one of these minutes."""
        last_end = self.last_minute + longest_window
        return Period(minute_start(self.first_minute + 1), minute_start(last_end + 1))

    def describe(self) -> str:
        first, last = (show_time(minute_start(m)) for m in (self.first_minute, self.last_minute))
        return (
            f"The {self.side} events from {first} to {last} UTC were stored before {self.measure} "
            "was declared, so its features are NULL in their windows. `hexlake load --replace` "
            "reads their files again."
        )


@dataclass(frozen=True)
class FeatureRecord:
    features: FeatureSet

    #: From the first step of a change until its rows are recomputed.
    is_changing: bool = False

    #: Measures that were dropped. `events` keeps their columns.
    retired: tuple[Measure, ...] = ()
    unrecorded: tuple[Unrecorded, ...] = ()

    #: Columns that were added when the events and counts of these windows had expired.
    beyond_events: tuple[Unknown, ...] = ()

    @classmethod
    def from_json(cls, text: str) -> "FeatureRecord":
        return TypeAdapter(cls).validate_json(text)

    def to_json(self) -> str:
        """With `unknown` spelt out, for dbt and other readers in SQL."""
        content = {**asdict(self), "unknown": list(map(asdict, self.unknown))}
        return json.dumps(content, default=datetime.isoformat)

    @cached_property
    def unknown(self) -> list[Unknown]:
        features, found = self.features, list(self.beyond_events)
        for side in features.sides:
            present = set(features.columns_of(side))
            found.append(Unknown(side, tuple(c.name for c in features.columns if c not in present)))
        for span in self.unrecorded:
            own = [column for column in features.columns if column.measure == span.measure]
            for window in sorted({column.window for column in own}):
                names = tuple(column.name for column in own if column.window == window)
                found.append(
                    Unknown(span.side, names, span.first_minute, span.last_minute + window)
                )
        return [each for each in found if each.names]
