"""Removes old snapshots and orphan files, but none that a stream or publisher needs."""

import math
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

from hexlake.lake.live_jobs import active_publishers, active_stream
from hexlake.lake.schema import Schema
from hexlake.lake.stream_runs import Runs

# A checkpoint is written at most ten minutes, its time-out, after it began.
_LONGEST_CHECKPOINT = timedelta(minutes=15)

# The files that a checkpoint has yet to commit were written since the checkpoint before it.
_OLDEST_PENDING_FILE = timedelta(hours=1)

# Trino takes an age, not a time, and reads its clock a moment after we do.
_MARGIN = timedelta(seconds=5)


@dataclass(frozen=True)
class Limits:
    """What is older than these may go."""

    snapshots: datetime
    orphans: datetime

    @classmethod
    def find(cls, schema: Schema, keep_snapshots: timedelta, keep_orphans: timedelta) -> "Limits":
        now = datetime.now(UTC)
        needed = needed_since(schema)
        if needed is None:
            return cls(now - keep_snapshots, now - keep_orphans)
        return cls(
            min(now - keep_snapshots, needed),
            min(now - keep_orphans, needed - _OLDEST_PENDING_FILE),
        )


def needed_since(schema: Schema) -> datetime | None:
    """A publisher that restarts reads the snapshots since its last checkpoint."""
    times = [needed_by_stream(schema)]
    for job in active_publishers(schema):
        began = datetime.fromtimestamp(job["start-time"] / 1000, UTC)
        times.append(_checkpoint_time(schema, job["jid"]) or began)
    return min(filter(None, times), default=None)


def _checkpoint_time(schema: Schema, job_id: str) -> datetime | None:
    if checkpoint := schema.stack.cluster().last_checkpoint(job_id):
        return datetime.fromtimestamp(checkpoint["trigger_timestamp"] / 1000, UTC) - _MARGIN
    return None


def needed_by_stream(schema: Schema) -> datetime | None:
    """When the checkpoint began that a stream would resume from. None if it needs no snapshot.

    A checkpoint holds the commits that were pending then. After a crash, a sink looks through the
    table's snapshots to see whether it has made them, and would make them again if it found none.
    """
    job = active_stream(schema)
    if job and (time := _checkpoint_time(schema, job["jid"])):
        return time
    run, state = Runs(schema).resumable() or (None, "")
    if run is None or (run.is_stopped and not job):
        return None
    written = schema.storage.modified(state)
    return min(written.values()) - _LONGEST_CHECKPOINT


def count_old(schema: Schema, tables: list[str], limits: Limits) -> tuple[int, int]:
    """The snapshots that would expire, and the orphans among the data files."""
    snapshots = orphans = 0
    for table in tables:
        [row] = schema.maintain("count_old_snapshots", table=table, before=limits.snapshots)
        stored = schema.storage.modified(f"{row['location']}/data")
        old = {address for address, time in stored.items() if time < limits.orphans}
        if old:
            old -= {file["file_path"] for file in schema.maintain("known_files", table=table)}
        snapshots, orphans = snapshots + row["snapshots"], orphans + len(old)
    return snapshots, orphans


def clean(schema: Schema, table: str, limits: Limits) -> None:
    schema.maintain("expire_snapshots", table=table, seconds=_age(limits.snapshots))
    schema.maintain("remove_orphans", table=table, seconds=_age(limits.orphans))


def remove_leftovers(schema: Schema) -> None:
    """What a killed load staged, and the checkpoints that Flink failed to delete in an outage."""
    if schema.storage.keys(schema.staging_key):
        schema.storage.empty_folder(schema.staging_key)
    runs = Runs(schema)
    if resumable := runs.resumable():
        runs.delete_checkpoints(resumable[0], _LONGEST_CHECKPOINT)


def _age(time: datetime) -> float:
    return math.ceil(1000 * max(0, (datetime.now(UTC) - time).total_seconds())) / 1000
