"""`stream reset` after a crash that left one table a commit behind another."""

from contextlib import contextmanager

import pytest

from support.city import traffic
from support.lake import wait_for
from support.oracle import at

pytestmark = pytest.mark.slow


@contextmanager
def commits_held_back(lake, table):
    """A commit updates the table's row in the catalog, and this holds that row's lock."""
    with lake.connect_to_catalog() as catalog:
        row = "table_namespace = %s and table_name = %s"
        catalog.execute(f"select from iceberg_tables where {row} for update", [lake.schema, table])
        yield
        # Or the update that waits would still be made for the dead TaskManager.
        catalog.execute(
            "select pg_terminate_backend(pid, 5000) from pg_locks "
            "where pg_backend_pid() = any(pg_blocking_pids(pid))"
        )


@pytest.mark.parametrize("behind", ["events", "rejected_events"])
def test_no_record_is_skipped(stream, behind):
    lake = stream.lake
    events = sorted(traffic(1, at("10:00"), 10, 60))
    ahead = {"events": "rejected_events", "rejected_events": "events"}[behind]
    stream.start()
    with commits_held_back(lake, behind):
        for number, event in enumerate(events[:30]):
            stream.send([b"broken", event, b"broken"], partition=number % 3, flush=False)
        stream.send([])
        wait_for(lambda: lake.scalar(f"select count(*) from {ahead}"))
        lake.kill("taskmanager-1", "jobmanager")
    assert lake.scalar(f"select count(*) from {behind}") == 0

    lake.run("stream", "reset")

    assert lake.scalar(f"select count(*) from {behind}") > 0
    stream.start()
    stream.send(events[30:])
    stream.close_until(at("11:00"))
    assert stream.stored_events() == events
    assert lake.query(
        "select count(*), count(distinct (source, position)) from rejected_events"
    ) == [(60, 60)]
