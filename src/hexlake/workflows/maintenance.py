"""A round of maintenance: backfill, rollups, retention, compaction and clean-up."""

import time
from collections.abc import Callable
from datetime import UTC, datetime, timedelta
from typing import Protocol

from hexlake.base.console import plural, step, warn
from hexlake.base.durations import parse_duration
from hexlake.base.errors import HexlakeError
from hexlake.base.period import Period
from hexlake.lake.recompute import recompute
from hexlake.lake.schema import Schema
from hexlake.lake.stream_frontier import stale_hours
from hexlake.lake.summaries import remove_unused, summarise
from hexlake.lake.timelines import TIMELINES
from hexlake.maintenance import cleanup, compaction, retention
from hexlake.maintenance.dbt import build_rollups
from hexlake.maintenance.rewriting import rewrite
from hexlake.maintenance.tables import own_tables
from hexlake.services.namespace_policy import in_force
from hexlake.services.stack import Stack
from hexlake.workflows.opening import existing_schema, writing

# Long enough for a command that waits for the schema to get its turn.
_SHORTEST_PAUSE_SECONDS = 2


class Report(Protocol):
    """Is told of each step as it ends, because a later one may fail."""

    def backfill(self, hours: int) -> None: ...
    def rollups(self, buckets: int) -> None: ...
    def retention(self, plan: retention.Plan) -> None: ...
    def compaction(self, partitions: list[compaction.Partition]) -> None: ...
    def cleanup(self, snapshots: int, orphans: int) -> None: ...


def maintain(stack: Stack, report: Report) -> None:
    with writing(stack, create=False) as writer:
        schema = writer.schema
        report.backfill(sum(recompute(writer, side, Period()).hours for side in schema.sides))
        with step("Building the rollups"):
            buckets = _due_buckets(schema)
            build_rollups(schema)
        report.rollups(buckets)

        tables = own_tables(schema)
        policy, _ = in_force(stack.project, schema.storage)
        with step("Applying retention"):
            plan = retention.plan_retention(schema, policy, tables, datetime.now(UTC))
            retention.apply_retention(schema, plan)
        report.retention(plan)

        with step("Compacting") as update:
            partitions = compaction.due_partitions(schema, tables)
            others = rewrite(writer, partitions)
            for done, partition in enumerate(others, start=len(partitions) - len(others)):
                update(f"{done} of {plural(len(partitions), 'partition')}")
                compaction.compact(schema, partition)
            for table in {partition.table for partition in partitions} & TIMELINES.keys():
                remove_unused(schema, table)
            summarise(schema)
        report.compaction(partitions)

        with step("Removing old snapshots and orphan files"):
            limits = _limits(schema)
            old = cleanup.count_old(schema, tables, limits)
            for table in tables:
                cleanup.clean(schema, table, limits)
        report.cleanup(*old)


def preview(stack: Stack, report: Report) -> None:
    """Reports what a round would do, and changes nothing."""
    schema = existing_schema(stack)
    policy, problem = in_force(stack.project, schema.storage)
    if problem:
        warn(problem)
    report.backfill(
        sum(len(stale_hours(schema, side, area_changed=False).features) for side in schema.sides)
    )
    report.rollups(_due_buckets(schema))
    tables, now = own_tables(schema), datetime.now(UTC)
    report.retention(retention.plan_retention(schema, policy, tables, now, foresee=True))
    report.compaction(compaction.due_partitions(schema, tables))
    report.cleanup(*cleanup.count_old(schema, tables, _limits(schema)))


def repeat(stack: Stack, one_round: Callable[[], None], interval: timedelta) -> None:
    """Without end. A round that fails is left for the next one to complete."""
    existing_schema(stack)
    while True:
        due = time.monotonic() + interval.total_seconds()
        try:
            one_round()
        except HexlakeError as error:
            warn(f"This round failed, and the next one will complete it: {error}")
        time.sleep(max(_SHORTEST_PAUSE_SECONDS, due - time.monotonic()))


def _due_buckets(schema: Schema) -> int:
    return int(schema.maintain("count_due_buckets")[0]["buckets"])


def _limits(schema: Schema) -> cleanup.Limits:
    settings = schema.project.settings
    keeps = map(parse_duration, (settings.keep_snapshots, settings.keep_orphans))
    return cleanup.Limits.find(schema, *keeps)
