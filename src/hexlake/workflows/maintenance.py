"""A round of maintenance: backfill, rollups, retention, compaction and clean-up."""

import time
from collections.abc import Callable
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from typing import ParamSpec, Protocol

from hexlake.base.console import plural, step, warn
from hexlake.base.durations import parse_duration
from hexlake.base.errors import HexlakeError
from hexlake.base.period import Period
from hexlake.lake.recompute import recompute
from hexlake.lake.schema import Schema
from hexlake.lake.stale_hours import stale_hours
from hexlake.lake.stream_frontier import settled_ends
from hexlake.lake.summaries import remove_unused, summarise
from hexlake.lake.timelines import TIMELINES
from hexlake.lake.writer import Writer
from hexlake.maintenance import cleanup, compaction, retention
from hexlake.maintenance.dbt import build_rollups
from hexlake.maintenance.rewriting import rewrite
from hexlake.maintenance.rounds import note_good_round
from hexlake.maintenance.tables import own_tables
from hexlake.services import disk
from hexlake.services.namespace_policy import in_force
from hexlake.services.stack import Stack
from hexlake.workflows.cache import follow_advice
from hexlake.workflows.opening import existing_schema, prepare, unprepared_writer

# Long enough for a command that waits for the schema to get its turn.
_SHORTEST_PAUSE_SECONDS = 2

_Arguments = ParamSpec("_Arguments")


class Report(Protocol):
    """Is told of each step as it ends, because a later one may fail."""

    def backfill(self, hours: int) -> None: ...
    def rollups(self, buckets: int) -> None: ...
    def retention(self, plan: retention.Plan) -> None: ...
    def compaction(self, partitions: list[compaction.Partition]) -> None: ...
    def cleanup(self, snapshots: int, orphans: int) -> None: ...


def maintain(stack: Stack, report: Report) -> None:
    """Each step runs although another has failed. The failures are raised together at the end."""
    with unprepared_writer(stack) as writer:
        writer.schema.require()
        round_ = _Round(writer, report)
        if stack.project.settings.follow_cache_advice:
            round_.attempt(follow_advice, stack)
        # These four steps take the service area from the settings.
        if round_.attempt(prepare, writer, "adopt_unless_unset", create=False):
            for work in (round_.backfill, round_.roll_up, round_.apply_retention, round_.compact):
                round_.attempt(work)
        round_.attempt(round_.clean_up)
    if failures := round_.failures:
        raise HexlakeError(
            "\n".join(
                [*dict.fromkeys(map(str, failures)), "The other steps of the round have run."]
            ),
            "\n".join(failure.details for failure in failures),
        )
    note_good_round(stack)


class _Round:
    def __init__(self, writer: Writer, report: Report) -> None:
        self._writer, self._schema, self._report = writer, writer.schema, report
        self.failures: list[HexlakeError] = []

    def attempt(
        self,
        work: Callable[_Arguments, object],
        /,
        *args: _Arguments.args,
        **kwargs: _Arguments.kwargs,
    ) -> bool:
        """Returns whether it succeeded. What a failure has left in the engines is ended."""
        try:
            work(*args, **kwargs)
        except HexlakeError as error:
            self.failures.append(error)
            with suppress(HexlakeError):
                self._writer.stop_leftovers()
            return False
        return True

    def backfill(self) -> None:
        done = [recompute(self._writer, side, Period()) for side in self._schema.sides]
        self._report.backfill(sum(side.hours for side in done))

    def roll_up(self) -> None:
        disk.require_room(self._schema.stack)
        with step("Building the rollups"):
            buckets = _due_buckets(self._schema)
            build_rollups(self._schema)
        self._report.rollups(buckets)

    def apply_retention(self) -> None:
        """It keeps the hours that a failed step has left stale or without rollups."""
        schema = self._schema
        policy, _ = in_force(schema.project, schema.storage)
        with step("Applying retention"):
            plan = retention.plan_retention(schema, policy, own_tables(schema), datetime.now(UTC))
            retention.apply_retention(schema, plan)
        self._report.retention(plan)

    def compact(self) -> None:
        schema = self._schema
        with step("Compacting") as update:
            partitions = compaction.due_partitions(schema, own_tables(schema))
            others = rewrite(self._writer, partitions)
            for done, partition in enumerate(others, start=len(partitions) - len(others)):
                update(f"{done} of {plural(len(partitions), 'partition')}")
                disk.require_room(schema.stack)
                compaction.compact(schema, partition)
            for table in {partition.table for partition in partitions} & TIMELINES.keys():
                remove_unused(schema, table)
            summarise(schema, is_thorough=True)
        self._report.compaction(partitions)

    def clean_up(self) -> None:
        schema, removed = self._schema, [0, 0]

        def clean(table: str) -> None:
            snapshots, orphans = cleanup.count_old(schema, [table], limits)
            cleanup.clean(schema, table, limits)
            removed[:] = removed[0] + snapshots, removed[1] + orphans

        with step("Removing old snapshots and orphan files"):
            limits = _limits(schema)
            for table in own_tables(schema):
                self.attempt(clean, table)
            cleanup.remove_leftovers(schema)
        self._report.cleanup(*removed)


def preview(stack: Stack, report: Report) -> None:
    """Reports what a round would do, and changes nothing."""
    schema = existing_schema(stack)
    policy, problem = in_force(stack.project, schema.storage)
    if problem:
        warn(problem)
    stale = stale_hours(schema, settled_ends(schema))
    report.backfill(sum(len(hours.features) for hours in stale.values()))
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
