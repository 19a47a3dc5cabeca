"""Shows the newest records of a topic as the stream would read them."""

import secrets
import time
from collections.abc import Sequence
from contextlib import suppress
from itertools import islice
from typing import Any

from hexlake.clients.kafka import Broker
from hexlake.clients.results import Result
from hexlake.lake.jobs import job_statements
from hexlake.lake.schema import Schema
from hexlake.stream.filters import run_with_filters
from hexlake.stream.placeholders import unmanaged_run
from hexlake.stream.topics import ensure_topic, listed

_RECORDS_PER_PARTITION = 4
_MOST_RECORDS = 12

# Heartbeats and transaction markers have offsets but give no row, so some may never come.
_SECONDS_FOR_FIRST_ROW = 30
_SECONDS_FOR_NEXT_ROW = 2


class _NoMoreRowsError(Exception):
    pass


def preview(schema: Schema, side: str) -> Result | None:
    """None for a topic with no records. Reads no state and stores nothing."""
    broker = Broker(schema.stack.endpoints)
    topic = ensure_topic(broker, schema.project.settings, side)
    oldest, ends = broker.offsets(topic, "earliest"), broker.offsets(topic, "latest")
    starts = {n: max(oldest[n], end - _RECORDS_PER_PARTITION) for n, end in ends.items()}
    wanted = min(_MOST_RECORDS, sum(ends.values()) - sum(starts.values()))
    name = f"hexlake {schema.name} preview {secrets.token_hex(4)}"
    values = unmanaged_run(schema) | {
        "clock": "data",
        "start_offsets": listed(starts),
        "stored_events": "",
    }
    statements = job_statements(schema, "preview", side=side, job_name=name, **values)
    rows: list[Sequence[Any]] = []
    columns: Sequence[str] = []
    cluster = schema.stack.cluster()
    deadline: float | None = None

    def give_up_in_time() -> None:
        """The time counts once the job runs, however long a busy machine takes to start it."""
        nonlocal deadline
        if deadline is None:
            if any(job["tasks"]["running"] for job in cluster.active_jobs(name)):
                deadline = time.monotonic() + _SECONDS_FOR_FIRST_ROW
        elif time.monotonic() > deadline:
            raise _NoMoreRowsError

    try:
        with schema.stack.gateway().session() as session, suppress(_NoMoreRowsError):
            planned = [*statements[:-1], statements[-1].wrapped("EXPLAIN")]
            run_with_filters(session, planned, schema.project.settings)
            if wanted:
                cluster.await_slots("dry run", 1, schema.stack.check_alive, spare=0)
                result = session.execute(statements[-1], give_up_in_time)
                columns = result.columns
                for row in islice(result.rows, wanted):
                    rows.append(row)
                    deadline = time.monotonic() + _SECONDS_FOR_NEXT_ROW
    finally:
        cluster.cancel(name)
    return Result(columns, rows) if wanted else None
