"""Removes one actor from the lake. It can be killed and run again."""

import json
import time
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

from hexlake.base.console import step
from hexlake.base.errors import HexlakeError
from hexlake.lake.live_jobs import active_stream
from hexlake.lake.schema import Schema
from hexlake.maintenance import cleanup, compaction
from hexlake.maintenance.doubtful_records import Choice, Doubtful

_TABLES = ["events", "rejected_events"]
_SECONDS_FOR_A_CHECKPOINT = 300


@dataclass(frozen=True)
class Erased:
    events: int
    rejected: int


def erase(schema: Schema, actor: str, doubtful: Doubtful, choice: Choice) -> Erased:
    """From the tables' files, their old snapshots and staged files. The caller holds the lock."""
    if cleanup.needed_by_stream(schema) and not active_stream(schema):
        raise HexlakeError(
            "The stream was interrupted, and may hold records that it has yet to commit. "
            "Resume it with `hexlake stream start`, and try again. Nothing was removed."
        )
    with step("Removing the actor's records"):
        [events] = schema.maintain("forget_events", actor=actor)
        [rejected] = schema.maintain(
            "forget_rejects",
            actor=actor,
            pattern=doubtful.pattern,
            all_doubtful=choice.is_all,
            chosen=json.dumps([[r.side, r.source, r.position] for r in choice.records]),
        )
        schema.storage.empty_folder(schema.staging_key)
        for partition in compaction.due_partitions(schema, _TABLES, only_deletes=True):
            compaction.compact(schema, partition)
        for table in _TABLES:
            schema.maintain("rewrite_manifests", table=table)
    with step("Expiring the snapshots that held them"):
        _await_stream(schema, datetime.now(UTC))
        limits = cleanup.Limits.find(schema, timedelta(0), timedelta(0))
        for table in _TABLES:
            cleanup.clean(schema, table, limits)
    return Erased(events["rows"] or 0, rejected["rows"] or 0)


def _await_stream(schema: Schema, rewritten_at: datetime) -> None:
    deadline = time.monotonic() + _SECONDS_FOR_A_CHECKPOINT
    while (needed := cleanup.needed_since(schema)) and needed < rewritten_at:
        if time.monotonic() > deadline:
            raise HexlakeError(
                "The stream or the publisher completes no checkpoint, so the snapshots that hold "
                "the actor must stay for now. See `hexlake status`, then run this command again."
            )
        time.sleep(1)
