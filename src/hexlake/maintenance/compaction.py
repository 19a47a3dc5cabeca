"""Rewrites partitions of many files, or with deleted rows, as one file each."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta

from hexlake.base.period import HOUR, Period
from hexlake.base.templates import SqlFragment, as_text
from hexlake.lake.schema import Schema
from hexlake.lake.stream_frontier import settled_ends
from hexlake.lake.timelines import TIMELINES, Timeline

# A closed partition is merged up to this size of file. Trino cuts files at twice that.
_SMALL_BYTES = 512 << 20

# A partition that still grows has only its tiny files merged, once there are enough of them.
# `events` never has more merged: it is not sorted, so writing it a second time would gain nothing.
_TINY_BYTES = 8 << 20
_TINY_FILES = 30


@dataclass(frozen=True)
class Partition:
    """A table without partitions is one, which never closes."""

    table: str
    condition: str
    files: int
    bytes: int

    #: Files of this size or more stay, unless rows of them are deleted.
    below_bytes: int
    side: str | None = None

    #: Only of an hour of `features` that no stream adds to.
    closed_hour: datetime | None = None


def due_partitions(
    schema: Schema, tables: list[str], *, only_deletes: bool = False
) -> list[Partition]:
    closed = settled_ends(schema)
    return [part for table in tables for part in _due(schema, table, closed, only_deletes)]


def _due(
    schema: Schema, table: str, closed_before: Mapping[str, datetime], only_deletes: bool
) -> Iterator[Partition]:
    timeline = TIMELINES.get(table)
    small_bytes = _TINY_BYTES if table == "events" else _SMALL_BYTES
    for row in schema.maintain(
        "partition_files",
        table=table,
        partition_time=f'"partition".{timeline.column}_{timeline.unit}' if timeline else "NULL",
        partition_side='"partition".side' if timeline and timeline.is_by_side else "NULL",
        tiny_bytes=_TINY_BYTES,
        small_bytes=small_bytes,
    ):
        condition, is_closed, closed_hour = "TRUE", False, None
        if timeline:
            period = _period(timeline, row["partition_time"])
            condition = _condition(timeline, period, row["side"])
            limit = closed_before.get(row["side"]) if table == "features" else None
            is_closed = period.end <= (limit or datetime.now(UTC))
            closed_hour = period.start if is_closed and table == "features" else None
        if is_closed:
            is_crowded = row["small_files"] > 1 and not row["is_by_cell"]
        else:
            # The stream is the only writer of its hours.
            is_crowded = row["tiny_files"] >= _TINY_FILES and table != "features"
        if row["delete_files"] or (is_crowded and not only_deletes):
            below = small_bytes if is_closed else _TINY_BYTES
            size = (row["files"], row["bytes"])
            yield Partition(table, condition, *size, below, row["side"], closed_hour)


def _period(timeline: Timeline, value: int | date) -> Period:
    """Iceberg names a day by its date, and numbers hours and months from 1970."""
    if isinstance(value, date):
        start = datetime.combine(value, time(), UTC)
        return Period(start, start + timedelta(days=1))
    if timeline.unit == "hour":
        start = Period().start + value * HOUR
        return Period(start, start + HOUR)
    return Period(
        *(datetime(1970 + n // 12, 1 + n % 12, 1, tzinfo=UTC) for n in (value, value + 1))
    )


def _condition(timeline: Timeline, period: Period, side: str | None) -> str:
    time = timeline.column
    condition = (
        f"{time} >= TIMESTAMP '{as_text(period.start)} UTC' "
        f"AND {time} < TIMESTAMP '{as_text(period.end)} UTC'"
    )
    return f"{condition} AND side = '{side}'" if side else condition


def compact(schema: Schema, partition: Partition) -> None:
    schema.run_file(
        "sql/lake/maintenance/compact.sql",
        table=partition.table,
        partitions=SqlFragment(partition.condition),
        below_bytes=partition.below_bytes,
    )
