"""How the large tables are laid out in time."""

from dataclasses import dataclass
from typing import Literal

from hexlake.base.templates import Values


@dataclass(frozen=True)
class Timeline:
    """The column that a table is partitioned by, as its definition has it."""

    column: str
    unit: Literal["hour", "day", "month"]
    is_by_side: bool = True

    #: In SQL, whether a row is data and not bookkeeping.
    is_data: str = "TRUE"

    def placeholders(self) -> Values:
        return {
            "time_column": self.column,
            "lead_minutes": int(self.column == "window_end"),
            "is_data": self.is_data,
        }


TIMELINES = {
    "events": Timeline("event_time", "day"),
    "rejected_events": Timeline("rejected_at", "day", is_by_side=False),
    "packed_counts": Timeline(
        "window_end", "month", is_by_side=False, is_data="product IS NOT NULL"
    ),
    "features": Timeline("window_end", "hour"),
    "features_15min": Timeline("window_end", "day"),
    "features_hourly": Timeline("window_end", "month"),
    "window_log": Timeline("window_end", "month", is_by_side=False),
}
