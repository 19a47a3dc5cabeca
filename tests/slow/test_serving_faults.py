"""Serving through outages and batch runs, and what a label may know."""

import csv
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from datetime import timedelta
from threading import Event as Flag

import pyarrow.parquet as pq
import pytest

from hexlake.online import OnlineStoreError
from support.city import traffic, use_area
from support.lake import wait_for
from support.oracle import Event, at
from support.serving import (
    AREA,
    CENTRE,
    MINUTE,
    assert_serves,
    client,
    in_store,
    served,
    this_minute,
)

pytestmark = pytest.mark.slow


@pytest.fixture
def publishing(lake):
    yield
    lake.run("publish", "stop")


@contextmanager
def watching(lake):
    """Looks up all the while. No minute may be partial, or older than one seen before."""
    over, seen = Flag(), []

    def watch(reader):
        with reader:
            while not over.wait(0.02):
                with suppress(OnlineStoreError):
                    sides = [found.demand for found in reader.lookup_many(AREA, "economy")]
                    if sides[0].status == "ok":
                        assert all(side.values["ring20_32min"] > 0 for side in sides)
                        seen.append(sides[0].window_end)

    with ThreadPoolExecutor(1) as pool:
        watcher = pool.submit(watch, client(lake))
        try:
            yield
        finally:
            over.set()
        watcher.result()
    assert seen == sorted(seen)
    assert seen


def in_order(events):
    return sorted(events, key=lambda event: event.event_time)


def test_an_outage_holds_back_no_feature_and_is_caught_up(lake, stream, publishing):
    lake.env |= {"HEXLAKE_TIME_TO_LIVE": "2h", "HEXLAKE_PUBLISH_BATCH_ROWS": "7"}
    lake.env["HEXLAKE_PUBLISH_PARALLELISM"] = "3"
    start = this_minute() - 60 * MINUTE
    events = in_order(traffic(1, start, 20, 300))

    def feed(first, last):
        part = [e for e in events if start + first * MINUTE <= e.event_time < start + last * MINUTE]
        stream.send(part, partition=0)
        stream.heartbeat(start + last * MINUTE)
        stream.wait_until_complete(start + last * MINUTE)

    stream.start()
    feed(0, 5)
    lake.run("publish", "start")
    reader = client(lake)
    assert_serves(reader, events, start + 5 * MINUTE)
    with watching(lake):
        lake.kill("online")
        feed(5, 12)
        assert stream.restarts() == 0
        with pytest.raises(OnlineStoreError):
            reader.lookup(CENTRE)
        assert lake.status()["publisher"]["problem"]
        lake.run("maintain", HEXLAKE_KEEP_SNAPSHOTS="0s")
        lake.run("up")
        wait_for(lambda: served(reader) == ("ok", start + 12 * MINUTE))
        assert_serves(reader, events, start + 12 * MINUTE)

        lake.kill("taskmanager-1")
        lake.run("up")
        feed(12, 20)
        wait_for(lambda: served(reader) == ("ok", start + 20 * MINUTE))
    assert_serves(reader, events, start + 20 * MINUTE)
    lake.run("verify", "--online")


def test_loads_and_unloads_are_published_and_never_turn_time_back(lake, publishing):
    use_area(lake)
    lake.env |= {"HEXLAKE_TIME_TO_LIVE": "100y", "HEXLAKE_SILENT_MINUTES": "32"}
    first, more = traffic(1, at("10:00"), 10, 60), traffic(2, at("10:02"), 5, 20, actors=0)
    # The last minute of a load's span is the 32nd after its last event.
    last = Event(at("10:09:30"), 48.85, 2.35, None, "economy")
    lake.run("load", lake.write("first.csv", [*first, last]), "--side", "demand")
    lake.run("publish", "start")
    reader = client(lake)
    newest = lake.scalar("select max(window_end) from coverage")
    assert_serves(reader, [*first, last], newest)
    with watching(lake):
        lake.run("load", lake.write("more.csv", [*more, last]), "--side", "demand")
        assert_serves(reader, [*first, last, *more, last], newest)
        lake.run("load", lake.write("old.csv", traffic(3, at("07:00"), 5, 9)), "--side", "demand")
        lake.run("maintain")
        lake.run("verify", "--online")
        ids = {load["file"].rpartition("/")[2]: load["id"] for load in lake.loads()}
        lake.run("unload", ids["more.csv"])
        assert_serves(reader, [*first, last], newest)
        lake.run("unload", ids["first.csv"])
    assert served(reader) == ("stale", newest)


def publisher_jobs(lake):
    return {job["jid"] for job in lake.running_jobs() if job["name"].endswith("publisher")}


def test_a_killed_command_leaves_a_publisher_that_serves(lake, stream, publishing):
    lake.env |= {"HEXLAKE_TIME_TO_LIVE": "3h", "HEXLAKE_SILENT_MINUTES": "32"}
    lake.env["HEXLAKE_LATE_TOLERANCE"] = "0"
    start = this_minute() - 120 * MINUTE
    events = in_order(traffic(1, start, 60, 200))
    stream.start()
    stream.send([e for e in events if e.event_time < start + 10 * MINUTE], partition=0)
    stream.close_until(start + 10 * MINUTE)
    lake.run("publish", "start")
    reader, first_job = client(lake), publisher_jobs(lake)

    # A late event is no reason to replace the publisher, which has seen it.
    stream.send([Event(start + 9 * MINUTE, 48.85, 2.35, "late", "van")])
    stream.wait_for(lambda: served(reader)[0] == "stale")
    lake.run("backfill")
    assert publisher_jobs(lake) == first_job

    # It has not seen a delete, so now it is replaced, and the command is killed half way.
    lake.query("delete from events where actor_id = 'late'")
    backfill = lake.start("backfill")
    wait_for(lambda: publisher_jobs(lake) - first_job, pause=0.02)
    backfill.kill()
    backfill.communicate()
    stream.send([e for e in events if e.event_time >= start + 10 * MINUTE], partition=0)
    stream.close_until(start + 60 * MINUTE)
    wait_for(lambda: served(reader) == ("ok", start + 60 * MINUTE))
    lake.run("backfill")
    assert len(publisher_jobs(lake)) == 1
    assert_serves(reader, events, start + 60 * MINUTE)
    assert lake.status()["publisher"]["problem"] is None

    lake.flink(f"/jobs/{publisher_jobs(lake).pop()}?mode=cancel", "PATCH")
    wait_for(lambda: "Warning: The publisher is not running" in lake.run("status").stdout)


def test_upkeep_of_a_finished_hour_leaves_the_publisher_alone(lake, stream, publishing):
    lake.env |= {"HEXLAKE_TIME_TO_LIVE": "4h", "HEXLAKE_SILENT_MINUTES": "32"}
    hour = this_minute().replace(minute=0) - 60 * MINUTE
    events = in_order(traffic(1, hour - 20 * MINUTE, 30, 600))
    late = Event(hour - 5 * MINUTE, 48.85, 2.35, "late", "economy")

    def feed(first, last):
        part = [e for e in events if hour + first * MINUTE <= e.event_time < hour + last * MINUTE]
        stream.send(part, partition=0)
        stream.close_until(hour + last * MINUTE)
        wait_for(lambda: served(reader) == ("ok", hour + last * MINUTE))

    stream.start()
    lake.run("publish", "start")
    reader, job = client(lake), publisher_jobs(lake)
    feed(-20, 3)
    stream.send([late])
    stream.wait_for(lambda: reader.lookup(CENTRE, "van").demand.late_share)
    with watching(lake):
        lake.run("maintain")
        assert publisher_jobs(lake) == job

        # The counts now hold the late event, and the stream's windows do not.
        feed(3, 5)
        assert_serves(reader, events, hour + 5 * MINUTE)
        lake.run("publish", "stop")
        lake.run("publish", "start")
        feed(5, 8)
        assert_serves(reader, events, hour + 8 * MINUTE)
    lake.run("verify", "--online")


def test_a_live_minute_is_committed_without_the_checkpoints_timer(lake, stream, publishing):
    lake.run("init", ".")
    session = lake.folder / "sql/pipeline/stream/session.sql"
    session.write_text(session.read_text() + "SET 'execution.checkpointing.interval' = '1h';\n")
    lake.env |= {"HEXLAKE_ALLOWED_LATENESS_SECONDS": "1", "HEXLAKE_SILENT_MINUTES": "32"}
    stream.start(clock="wall")
    lake.run("publish", "start")
    reader, now = client(lake), this_minute() + MINUTE
    events = traffic(1, now, 1, 30)
    stream.send(events)
    wait_for(lambda: served(reader) == ("ok", now + MINUTE), 240)
    assert_serves(reader, events, now + MINUTE)


def test_forget_waits_for_a_publisher_that_lags(lake, stream, publishing):
    lake.env |= {"HEXLAKE_TIME_TO_LIVE": "2h", "HEXLAKE_SILENT_MINUTES": "32"}
    start = this_minute() - 60 * MINUTE
    events = in_order(traffic(1, start, 6, 100))
    leaver = Event(start - 120 * MINUTE, 48.85, 2.35, "zz-leaver", "van")
    lake.run("load", lake.write("old.csv", [leaver]), "--side", "demand")
    stream.start()
    lake.run("publish", "start")
    reader = client(lake)
    lake.kill("online")
    stream.send(events, partition=0)
    stream.close_until(start + 6 * MINUTE)
    forgetting = lake.start("forget", "--actor", leaver.actor_id)
    wait_for(lambda: not lake.query("select 1 from events where actor_id = 'zz-leaver'"), pause=1)
    lake.run("up")
    assert "1 event" in forgetting.communicate()[0]
    wait_for(lambda: served(reader) == ("ok", start + 6 * MINUTE))
    assert_serves(reader, events, start + 6 * MINUTE)


def test_a_window_of_lost_records_is_not_served_as_quiet(lake, stream, publishing):
    lake.env |= {"HEXLAKE_TIME_TO_LIVE": "2h", "HEXLAKE_SILENT_MINUTES": "32"}
    start = this_minute() - 60 * MINUTE
    events = in_order(traffic(1, start, 50, 150))
    stream.start()
    lake.run("publish", "start")
    lake.run("stream", "stop")
    stream.send([Event(start, 48.85, 2.35, None, "economy")], partition=0)
    stream.delete_records(partition=0)
    stream.send([e for e in events if e.event_time < start + 10 * MINUTE], partition=0)
    stream.start()
    stream.close_until(start + 10 * MINUTE)
    reader = client(lake)
    wait_for(lambda: served(reader) == ("stale", start + 10 * MINUTE))
    stream.send([e for e in events if e.event_time >= start + 10 * MINUTE], partition=0)
    stream.close_until(start + 50 * MINUTE)
    wait_for(lambda: served(reader) == ("ok", start + 50 * MINUTE))


def test_minutes_expire_and_their_rows_are_removed(lake, stream, publishing):
    lake.env |= {"HEXLAKE_TIME_TO_LIVE": "2min", "HEXLAKE_ALLOWED_LATENESS_SECONDS": "1"}
    stream.start(clock="wall")
    lake.run("publish", "start")
    reader = client(lake)
    stream.send([Event(this_minute() + MINUTE, 48.85, 2.35, None, "economy")])
    stream.wait_for(lambda: served(reader)[0] == "ok" and in_store(lake, "table features"))
    [(first,)] = in_store(lake, "select min(minute) from features")
    wait_for(
        lambda: in_store(lake, f"select cell from features where minute = {first}") == [], 400, 1
    )
    wait_for(lambda: served(reader)[1].timestamp() >= 60 * (first + 3))
    assert served(reader)[0] == "silent"
    stream.cancel()
    wait_for(lambda: served(reader)[0] == "expired", 200, 1)
    assert reader.lookup(CENTRE, "economy").demand.values == {}
    assert "give `expired`" in lake.status()["publisher"]["problem"]


def test_no_event_at_or_after_a_labels_time_changes_its_features(lake):
    use_area(lake)
    moments = [at("10:20"), at("10:20:00.000001"), at("10:20:29"), at("10:20:59")]
    past = [event._replace(product="any") for event in traffic(1, at("10:00"), 20, 60)]
    ahead = Event(at("11:30"), 48.85, 2.35)
    for side in ("demand", "supply"):
        lake.run("load", lake.write(f"{side}.csv", [*past, ahead]), "--side", side)
    labels = [Event(time, 48.85, 2.35, None, "van") for time in [*moments, at("10:21")]]
    lake.write("labels.csv", labels)

    def training_rows():
        lake.run("training-set", "labels.csv", "--out", "set.parquet", "--delay", "0")
        return pq.read_table(lake.folder / "set.parquet").to_pylist()

    before = training_rows()
    assert before[0]["demand_ring20_32min"] > 0
    # At the first label's very instant, by an actor of the past, and with a product that is new.
    later = [
        Event(moments[0] + timedelta(seconds=n), 48.85, 2.35, "actor-1", product)
        for n in (0, 40)
        for product in ("any", "van")
    ]
    for side in ("demand", "supply"):
        lake.run("load", lake.write("later.csv", later), "--side", side)
    after = training_rows()
    assert after[:4] == before[:4]
    assert after[4]["supply_ring0_1min"] == 1 != before[4]["supply_ring0_1min"]

    lake.run("training-set", "labels.csv", "--out", "set.csv", "--delay", "0")
    with (lake.folder / "set.csv").open() as file:
        values = [float(row["demand_ring20_32min"]) for row in csv.DictReader(file)]
    assert values == pytest.approx([row["demand_ring20_32min"] for row in after])
