"""Maintenance beside streams, backfills and crashes."""

import os
import subprocess
import sys
from datetime import UTC, datetime, timedelta

import pytest

from hexlake.services.install.dbt import dbt_packages
from support import history, oracle
from support.city import traffic, use_area
from support.history import NO_OLD_SNAPSHOTS, write_namespaces
from support.lake import CHECKOUT, wait_for
from support.oracle import Event, at

pytestmark = pytest.mark.slow

START, END = at("10:00"), at("12:00")
EVENTS = [
    Event(START, 48.85, 2.35, "first", "van"),
    Event(at("11:59"), 48.85, 2.35, "last", "economy"),
    *traffic(1, START, 119, 100),
]
MORE = traffic(2, at("10:30"), 60, 20, actors=0)


def only(product, rows):
    return {key: values for key, values in rows.items() if key[1] == product}


@pytest.fixture
def loaded(lake):
    use_area(lake)
    lake.run("load", lake.write("events.csv", EVENTS), "--side", "demand")
    return lake


def test_plain_dbt_follows_loads_and_unloads(loaded):
    def dbt(*arguments):
        env = os.environ | {
            "PYTHONPATH": str(dbt_packages()),
            "HEXLAKE_SCHEMA": loaded.schema,
            "HEXLAKE_TRINO_PORT": str(loaded.port("trino")),
            "DBT_TARGET_PATH": str(loaded.folder / "target"),
            "DBT_LOG_PATH": str(loaded.folder / "logs"),
        }
        command = [sys.executable, "-S", dbt_packages() / "bin/dbt", *arguments]
        subprocess.run(command, cwd=CHECKOUT, env=env, check=True)

    rollups = ("run", "--select", "+features_history")
    dbt(*rollups, "--empty")
    dbt("build", "--vars", "{rollup_batch_rows: 5000}")
    history.assert_rollups(loaded, EVENTS, START, END)
    dbt("source", "freshness")
    dbt("docs", "generate")
    assert "features_hourly" in (loaded.folder / "target/catalog.json").read_text()

    snapshots = 'select count(*) from "features_15min$snapshots"'
    before = loaded.scalar(snapshots)
    dbt(*rollups)
    assert loaded.scalar(snapshots) == before

    loaded.run("load", loaded.write("more.csv", MORE), "--side", "demand")
    dbt(*rollups)
    history.assert_rollups(loaded, EVENTS + MORE, START, END)

    loaded.run("unload", loaded.loads()[0]["id"])
    dbt(*rollups)
    minutes = history.features(MORE)
    span = [min(MORE).event_time, max(MORE).event_time + timedelta(minutes=1)]
    oracle.assert_same(history.stored(loaded, "features_15min"), history.rollup(minutes, 15, *span))
    assert history.stored(loaded, "features_hourly") == {}


def test_a_backfill_keeps_features_whose_events_have_expired(loaded):
    write_namespaces(loaded, van={"keep": {"events": "1d"}})
    loaded.run("maintain")
    assert loaded.query("select distinct product from events") == [("economy",)]

    result = loaded.run("load", loaded.write("more.csv", MORE), "--side", "demand")
    loaded.run("backfill", "--from", "2024-03-01")

    assert "Retention has removed data of this period, for van" in result.stderr
    expected = only("van", history.features(EVENTS)) | only(
        "economy", history.features(EVENTS + MORE)
    )
    oracle.assert_same(loaded.features(), expected)
    assert loaded.stale_hours() == {"demand": [], "supply": []}
    loaded.run("verify")


def test_rollups_follow_the_events_of_expired_minutes(loaded):
    write_namespaces(loaded, van={"keep": {"features": "1d"}}, eco={"keep": {"features": "1d"}})
    loaded.run("maintain")
    kept_minutes = "select count(*) from features where window_end <= timestamp '2024-03-01 12:00'"
    assert loaded.scalar(kept_minutes) == 0

    loaded.run("dbt", "run", "--select", "+features_history", "--full-refresh")
    history.assert_rollups(loaded, EVENTS, START, END)

    loaded.run("load", loaded.write("more.csv", MORE), "--side", "demand")
    loaded.run("maintain")
    history.assert_rollups(loaded, EVENTS + MORE, START, END)
    assert loaded.scalar(kept_minutes) == 0
    assert loaded.stale_hours() == {"demand": [], "supply": []}


def test_maintain_killed_at_each_step(loaded):
    write_namespaces(loaded, van={"keep": {"events": "1d", "features": "1d"}})
    for text in (
        "INSERT INTO%rollup_log",
        "INSERT INTO expired_hours",
        "DELETE FROM features",
        "optimize",
    ):
        began = datetime.now(UTC)
        process = loaded.start("maintain", **NO_OLD_SNAPSHOTS)
        seen = (
            f"select count(*) from system.runtime.queries where query like '%{text}%' "
            f"and source <> 'test' and created > timestamp '{began}'"
        )
        wait_for(lambda seen=seen: loaded.scalar(seen), pause=0.05)
        process.kill()
        process.wait()
        assert loaded.stale_hours() == {"demand": [], "supply": []}
    loaded.run("maintain", **NO_OLD_SNAPSHOTS)

    minutes = history.features(EVENTS)
    history.assert_rollups(loaded, EVENTS, START, END)
    oracle.assert_same(
        history.stored(loaded, "features_history"),
        only("van", history.rollup(minutes, 15, START, END))
        | only("economy", history.rollup(minutes, 1, START, END)),
    )
    assert loaded.scalar("select sum(event_count) from coverage") == len(EVENTS)


def test_history_reads_only_the_partitions_of_its_filter(loaded):
    loaded.run("maintain")
    # The other hours' files are destroyed, so a query that opened one would fail.
    files = history.bucket(loaded)
    for (path,) in loaded.query('select file_path from "features$files"'):
        if "2024-03-01-11" not in path:
            files.delete_file(path.removeprefix("s3://"))

    where = "window_end between timestamp '2024-03-01 11:01' and timestamp '2024-03-01 11:30'"
    oracle.assert_same(
        history.stored(loaded, "features_history", where),
        history.rollup(history.features(EVENTS), 1, at("11:00"), at("11:30")),
    )


@pytest.mark.parametrize("pause", ["none", "stop", "crash"])
def test_a_stream_goes_on_after_maintain(stream, pause):
    lake, events = stream.lake, sorted(traffic(3, at("08:00"), 240, 200))
    leaver = Event(at("08:30"), 48.85, 2.35, "zz-leaver", "van")
    write_namespaces(lake, van={"keep": {"rejected_events": "1d"}})
    stream.start()
    stream.send([leaver, *events[:130]])
    stream.wait_until_complete(at("10:10"))
    orphan = (
        lake.scalar('select max(file_path) from "events$files"').removeprefix("s3://") + ".left"
    )
    history.bucket(lake).open_output_stream(orphan).close()
    if pause == "stop":
        lake.run("stream", "stop")
    if pause == "crash":
        lake.kill("jobmanager")
        assert "interrupted" in lake.run("forget", "--actor", "zz-leaver", status=1).stderr

    output = lake.run("maintain", **NO_OLD_SNAPSHOTS).stdout
    # A stream that may resume from a checkpoint could own a young file that no snapshot has.
    assert f"{int(pause == 'stop')} orphan file" in output
    assert history.bucket(lake).get_file_info(orphan).is_file == (pause != "stop")

    stream.start()
    stream.send(events[130:170])
    lake.run("forget", "--actor", "zz-leaver")
    assert history.objects_holding(lake, "zz-leaver") == []
    if pause == "none":
        lake.kill("taskmanager-1")
        lake.run("up")
    stream.send(events[170:])
    stream.heartbeat(at("13:00"))
    stream.wait_until_complete(at("13:00"))
    assert lake.scalar("select count(*) from events") == len(events)
    stream.assert_features(events)
    assert lake.stale_hours() == {"demand": [], "supply": []}


def test_a_running_stream_follows_the_namespaces(stream):
    lake, sent = stream.lake, []

    def refusals():
        sent.extend(Event(at("10:00"), 48.85, 2.35, None, product) for product in ("van", "car"))
        stream.send(sent[-2:])
        return set(lake.query("select product, reason from rejected_events"))

    path = write_namespaces(lake)
    stream.start()
    stream.wait_for(lambda: refusals() or lake.scalar("select count(*) from events"))
    write_namespaces(lake, blocked=["van"], c={"accept_back": "1d"})
    stream.wait_for(lambda: refusals() == {("van", "blocked"), ("car", "too_old")})
    stream.wait_for_records(len(sent))
    accepted = lake.scalar("select count(*) from events")

    path.write_text("blocked: [van")
    wait_for(lambda: "is broken" in lake.run("logs", "namespaces").stdout, pause=1)
    assert "is broken" in lake.status()["schema"]["namespaces_problem"]
    assert stream.restarts() == 0
    lake.kill("taskmanager-1")
    lake.run("up")
    refusals()
    stream.wait_for_records(len(sent))
    assert lake.scalar("select count(*) from events") == accepted
    assert lake.query(
        "select count(*), count(distinct (source, position)) from "
        "(select source, position from events "
        "union all select source, position from rejected_events)"
    ) == [(len(sent), len(sent))]


def test_layout_1_is_upgraded(loaded):
    before = loaded.checksum()
    for table in ("expired_hours", "rollup_log", "area_names"):
        loaded.query(f"drop table {table}")
    for view in ("feature_counts", "loaded_minutes", "bucket_status"):
        loaded.query(f"drop view {view}")
    for column in ("product", "actor_id"):
        loaded.query(f"alter table rejected_events drop column {column}")
    loaded.query("alter table features set properties sorted_by = array[]")
    loaded.query("update schema_info set layout_version = 1")

    assert loaded.stale_hours() == {"demand": [], "supply": []}

    assert loaded.checksum() == before
    assert "sorted_by" in loaded.scalar("show create table features")
    loaded.run("load", loaded.write("bad.csv", [*MORE, Event(START, 0, 0)]), "--side", "demand")
    assert loaded.query("select product from rejected_events") == [("any",)]
