"""The windows that retention keeps a batch run from computing again from events."""

from hexlake.base.period import HOUR, MINUTE, Period
from hexlake.lake.schema import Schema


class Frozen:
    """Of one side, within a period of windows."""

    def __init__(self, schema: Schema, side: str, period: Period) -> None:
        hours = schema.run("frozen_hours", side=side, **period.placeholders())
        self._hours = [hour for hour in hours if set(hour["tables"]) != {"counts"}]
        self._reach = HOUR + schema.features.longest_window - MINUTE
        self._uses_counts = not schema.has_own_features

    @property
    def products(self) -> list[str]:
        return sorted({hour["product"] for hour in self._hours})

    @property
    def has_expired_minutes(self) -> bool:
        return any("features" in hour["tables"] for hour in self._hours)

    def job(self, span: Period) -> str:
        """The job that computes this span. The plain one is faster, and knows of no retention."""
        first = span.start - self._reach
        if not any(first <= hour["hour_start"] < span.end for hour in self._hours):
            return "features"
        return "features_from_counts" if self._uses_counts else "features_beside_expired"
