"""Compares stored features with a recomputation, and changes neither."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from hexlake.base.console import plural, step
from hexlake.base.period import HOUR, Period
from hexlake.lake.frozen_windows import Frozen
from hexlake.lake.recompute import HOURS_PER_JOB, counts_only_among, group_hours
from hexlake.lake.stream_frontier import settled_ends
from hexlake.lake.summaries import summarise
from hexlake.lake.writer import Writer

# Trino holds the keys of one comparison in memory.
_ROWS_PER_COMPARISON = 2_000_000


@dataclass(frozen=True)
class MinuteReport:
    window_end: datetime
    expected: int
    missing: int
    extra: int
    differing: int

    @property
    def is_wrong(self) -> bool:
        return self.missing + self.extra + self.differing > 0


def verify(writer: Writer, side: str, period: Period) -> list[MinuteReport]:
    """Covers the windows that end in the period, as far as they should be stored by now."""
    schema = writer.schema
    summarise(schema)
    period = Period(period.start, min(period.end, settled_ends(schema)[side]))
    rows = schema.run("occupied_hours", side=side, **period.placeholders())
    hours = [row["hour_start"] for row in rows]
    reports: list[MinuteReport] = []
    if not hours:
        return reports
    frozen = Frozen(schema, side, period)
    with step(f"Verifying {plural(len(hours), 'hour')} of {side} features") as update:
        for group in group_hours(hours, counts_only_among(schema, side, hours), HOURS_PER_JOB):
            span = Period(max(group[0], period.start), min(group[-1] + HOUR, period.end))
            schema.run("create_recomputed")
            values = {"side": side, "features_table": "recomputed_features", **span.placeholders()}
            writer.run_job(frozen.job_from_events(span), **values)
            for part in _parts(span, schema.run("count_recomputed")):
                minutes = schema.run_file(
                    "sql/lake/operations/compare_features.sql", side=side, **part.placeholders()
                )
                reports += [MinuteReport(**minute) for minute in minutes]
                update(f"{plural(sum(report.expected for report in reports), 'row')} compared")
        schema.run("drop_recomputed")
    return reports


def _parts(span: Period, minutes: list[dict[str, Any]]) -> Iterator[Period]:
    start, rows = span.start, 0
    for minute in minutes:
        if rows and rows + minute["row_count"] > _ROWS_PER_COMPARISON:
            yield Period(start, minute["window_end"])
            start, rows = minute["window_end"], 0
        rows += minute["row_count"]
    yield Period(start, span.end)
