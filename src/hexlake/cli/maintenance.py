"""The `maintain` command."""

from collections import Counter
from datetime import UTC, datetime
from itertools import groupby
from typing import Annotated

import typer

from hexlake.base.console import first_few, plural, printable, say
from hexlake.base.durations import duration_flag
from hexlake.base.period import HOUR, show_time
from hexlake.cli.output import show_bytes
from hexlake.maintenance.compaction import Partition
from hexlake.maintenance.retention import Plan
from hexlake.services.stack import Stack
from hexlake.workflows import maintenance


def maintain(
    stack: Stack,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Show what would go, and change nothing.")
    ] = False,
    every: Annotated[
        str | None, typer.Option(metavar="TIME", help="Keep running, as in --every 10m.")
    ] = None,
) -> None:
    """Backfill, build the rollups, apply retention, compact, and remove old snapshots."""

    def one_round() -> None:
        if every:
            print(f"\n{show_time(datetime.now(UTC))} UTC", flush=True)
        (maintenance.preview if dry_run else maintenance.maintain)(stack, _Lines(dry_run))
        if dry_run:
            say("Nothing was changed.")

    if every is None:
        one_round()
    else:
        maintenance.repeat(stack, one_round, duration_flag("--every", every))


class _Lines:
    """Prints the report of a round."""

    def __init__(self, is_preview: bool) -> None:
        self._is_preview = is_preview

    def backfill(self, hours: int) -> None:
        self._line("Backfill", plural(hours, "stale hour"), "recomputed", "to recompute")

    def rollups(self, buckets: int) -> None:
        self._line(
            "Rollups", plural(buckets, "bucket"), "written", "to write, beside the stale ones"
        )

    def retention(self, plan: Plan) -> None:
        total = plural(sum(hour.rows for hour in plan.going), "row")
        self._line("Retention", total, "removed", "to remove")
        for table, group in groupby(plan.going, lambda hour: hour.table):
            hours = list(group)
            names = first_few(sorted({hour.product for hour in hours}), 5)
            span = f"{show_time(hours[0].start)} to {show_time(hours[-1].start + HOUR)} UTC"
            rows = plural(sum(hour.rows for hour in hours), "row")
            print(printable(f"  {table}: {rows} of {names}, from {span}"))
        held: Counter[tuple[str, str]] = Counter()
        for hour, obstacle in plan.held:
            held[hour.table, obstacle] += hour.rows
        for (name, obstacle), count in held.items():
            print(f"  {name}: {plural(count, 'old row')} kept, in hours that are {obstacle}")

    def compaction(self, partitions: list[Partition]) -> None:
        files = plural(sum(partition.files for partition in partitions), "file")
        detail = f"({files}, {show_bytes(sum(partition.bytes for partition in partitions))})"
        count = plural(len(partitions), "partition")
        self._line("Compaction", count, f"rewritten {detail}", f"to rewrite {detail}")

    def cleanup(self, snapshots: int, orphans: int) -> None:
        both = f"{plural(snapshots, 'snapshot')} and {plural(orphans, 'orphan file')}"
        self._line("Cleanup", both, "removed", "to remove")

    def _line(self, title: str, amount: str, done: str, foreseen: str) -> None:
        print(f"{title:<11} {amount} {foreseen if self._is_preview else done}", flush=True)
