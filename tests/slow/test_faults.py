"""Whatever dies while events flow, the tables end as the oracle says an undisturbed run's would."""

import threading
import time
from contextlib import contextmanager
from datetime import timedelta

import pytest

from support.city import traffic
from support.lake import wait_for
from support.oracle import Event, at

pytestmark = pytest.mark.slow

SIDES = ("demand", "supply")
SERVICES = ("taskmanager-1", "jobmanager", "gateway", "kafka", "minio", "postgres", "trino")
MINUTES = 600


@contextmanager
def flowing(stream, *flags, **env):
    """Sends a minute of event time every few seconds, and checks the tables afterwards."""
    lake = stream.lake
    planned = {side: sorted(traffic(side, at("00:00"), MINUTES, 6 * MINUTES)) for side in SIDES}
    sent = {side: [] for side in SIDES}
    stopped = threading.Event()

    def feed():
        for pair in zip(*planned.values(), strict=True):
            for side, event in zip(SIDES, pair, strict=True):
                stream.send([event, b"broken"], side, flush=False)
                sent[side].append(event)
            if stopped.wait(0.5):
                return

    stream.start(*flags, **env)
    feeder = threading.Thread(target=feed)
    feeder.start()
    try:
        wait_for_progress(stream)
        yield
        wait_for_progress(stream)
    finally:
        stopped.set()
        feeder.join()
    end = max(sent[side][-1].event_time for side in SIDES).replace(
        minute=0, second=0, microsecond=0
    )
    end += timedelta(hours=2)
    stream.close_until(end, SIDES)

    # First as they were streamed, because a backfill would put a wrong row right.
    for side in SIDES:
        late = lake.query(f"select event_time from events where is_late and side = '{side}'")
        stream.assert_features([e for e in sent[side] if (e.event_time,) not in late], side)
    if lake.scalar("select count_if(is_late) from events"):
        lake.run("backfill")
    assert lake.stale_hours() == {"demand": [], "supply": []}
    for side in SIDES:
        stream.assert_features(sent[side], side)
        assert stream.stored_events(side) == sent[side]
        assert lake.query(
            "select count(*), count(distinct (source, position)) from rejected_events "
            f"where side = '{side}'"
        ) == [(len(sent[side]), len(sent[side]))]
    # A commit never held part of a side's minute.
    assert (
        lake.query(
            'select side, window_end from features join "features$entries" '
            'on "$path" = data_file.file_path '
            "group by 1, 2 having count(distinct sequence_number) > 1"
        )
        == []
    )


def wait_for_progress(stream):
    sql = "select count(*) from features"
    before = stream.lake.scalar(sql)
    stream.wait_for(lambda: stream.lake.scalar(sql) > before)


def test_no_fault(stream):
    with flowing(stream):
        wait_for_progress(stream)
    assert stream.lake.scalar("select count_if(is_late) from events") == 0
    assert stream.restarts() == 0


# A commit follows its checkpoint, so these delays fall before, among and after the four commits.
@pytest.mark.parametrize(("backend", "delays"), [("heap", (0, 0.1, 0.3, 2)), ("rocksdb", (0.1,))])
def test_a_task_manager_dies_around_commits(stream, backend, delays):
    with flowing(stream, HEXLAKE_STATE_BACKEND=backend):
        for seconds_after_checkpoint in delays:
            before = stream.checkpoints()
            stream.checkpoint()
            wait_for(lambda before=before: stream.checkpoints() > before, pause=0.005)
            time.sleep(seconds_after_checkpoint)
            stream.lake.kill("taskmanager-1")
            stream.lake.run("up")
            wait_for_progress(stream)
    assert stream.lake.scalar("select count_if(is_late) from events") == 0


def test_the_job_manager_dies(stream):
    with flowing(stream):
        stream.lake.kill("jobmanager")
        assert stream.lake.status()["stream"]["state"] == "interrupted"
        assert "from a checkpoint" in stream.start("--parallelism", "1").stderr


@pytest.mark.parametrize("service", ["minio", "postgres", "kafka"])
def test_a_store_is_away_for_more_than_a_checkpoint(stream, service):
    with flowing(stream):
        stream.lake.kill(service)
        time.sleep(20)
        stream.lake.run("up")


def test_everything_dies_at_once(stream):
    with flowing(stream):
        stream.lake.kill(*SERVICES)
        assert "from a checkpoint" in stream.start().stderr


def test_down_and_start(stream):
    with flowing(stream):
        stream.lake.run("down")
        stream.start()


def test_stop_and_resume_at_other_parallelisms_after_snapshots_expire(stream):
    lake = stream.lake
    with flowing(stream):
        for parallelism in (1, 4):
            lake.run("stream", "stop")
            # A later commit by another writer, so that the stream's own snapshots can all go.
            lake.run(
                "sql",
                "set session lake.expire_snapshots_min_retention = '0s';"
                + "".join(
                    f"alter table {table} execute optimize;"
                    f"alter table {table} execute expire_snapshots(retention_threshold => '0s');"
                    for table in ("events", "rejected_events", "window_log")
                ),
            )
            stream.start("--parallelism", parallelism)
            wait_for_progress(stream)


def test_a_backlog_is_not_taken_for_silence_by_the_wall_clock(stream):
    """Without a service area the sink is slow enough to press back for many idle times."""
    lake = stream.lake
    del lake.env["HEXLAKE_SERVICE_AREA"]
    lake.env["HEXLAKE_IDLE_SECONDS"] = "0.5"
    events = traffic(2, at("00:00"), 240, 200_000, actors=500)
    lake.run("replay", lake.write("backlog.csv", events), "--side", "demand", "--keep-open")
    stream.start(clock="wall")
    stream.wait_for_records(len(events))
    assert lake.query("select count(*), count_if(is_late) from events") == [(len(events), 0)]


def test_a_dry_run_tells_heartbeats_from_an_empty_topic(stream):
    path = stream.lake.write("one.csv", [Event(at("10:00"), 48.85, 2.35)])
    stream.lake.run("replay", path, "--side", "demand")
    for _ in range(4):
        stream.heartbeat(at("12:00"))
    demand, supply = stream.lake.run("stream", "start", "--dry-run").stdout.split("supply, from")
    assert "gave no row" in demand
    assert "The topic has no records" in supply


def test_the_live_demo(lake):
    lake.env["HEXLAKE_SCHEMA"] = lake.schema = "demo"
    output = lake.run("demo", "--live", "--minutes", "2").stdout
    assert output.count("Where demand most exceeds supply") == 2
    assert "Live map     http://127.0.0.1:" in output
    stream = lake.status()["stream"]
    assert stream["state"] == "stopped"
    assert all(side["events"] > 300 and not side["late"] for side in stream["sides"].values())
    lake.run("stream", "reset")
