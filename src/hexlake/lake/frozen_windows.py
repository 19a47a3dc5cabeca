"""The windows that retention keeps a batch run from computing again."""

from hexlake.base.period import HOUR, MINUTE, Period
from hexlake.lake.schema import Schema


class Frozen:
    """Of one side, within a period of windows."""

    def __init__(self, schema: Schema, side: str, period: Period) -> None:
        self._hours = schema.run("frozen_hours", side=side, **period.placeholders())
        self._reach = HOUR + schema.features.longest_window - MINUTE

    @property
    def products(self) -> list[str]:
        return sorted({product for hour in self._hours for product in hour["products"]})

    @property
    def has_expired_minutes(self) -> bool:
        return any(hour["has_expired_minutes"] for hour in self._hours)

    def job(self, span: Period) -> str:
        """The job that computes this span. The plain one is faster, and knows of no retention."""
        first = span.start - self._reach
        is_touched = any(first <= hour["hour_start"] < span.end for hour in self._hours)
        return "features_beside_expired" if is_touched else "features"
