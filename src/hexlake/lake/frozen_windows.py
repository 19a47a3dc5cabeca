"""The windows that retention keeps a batch run from computing again in the usual way."""

from typing import Any

from hexlake.base.period import HOUR, MINUTE, Period
from hexlake.lake.schema import Schema

#: The job that needs the counts of all minutes that its windows hold.
FROM_COUNTS = "features_from_counts"


class Frozen:
    """Of one side, within a period of windows."""

    def __init__(self, schema: Schema, side: str, period: Period) -> None:
        self._expired = schema.run("frozen_hours", side=side, **period.placeholders())
        self._hours = [hour for hour in self._expired if set(hour["tables"]) != {"counts"}]
        self._reach = HOUR + schema.features.longest_window - MINUTE
        self._uses_counts = not schema.has_own_features

    @property
    def products(self) -> list[str]:
        return sorted({hour["product"] for hour in self._hours})

    @property
    def has_expired_minutes(self) -> bool:
        return any("features" in hour["tables"] for hour in self._hours)

    def job(self, span: Period) -> str:
        """The quickest job that computes this span."""
        if self._uses_counts and not self._touches(self._expired, span):
            return FROM_COUNTS
        return self.job_from_events(span)

    def job_from_events(self, span: Period) -> str:
        """One that uses counts only where they are final."""
        if not self._touches(self._hours, span):
            return "features"
        return "features_with_final_counts" if self._uses_counts else "features_beside_expired"

    def _touches(self, hours: list[dict[str, Any]], span: Period) -> bool:
        return any(span.start - self._reach <= hour["hour_start"] < span.end for hour in hours)
