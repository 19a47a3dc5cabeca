"""The live job, on real Kafka and Flink."""

import json
from datetime import UTC, datetime, timedelta

import httpx
import pytest
from confluent_kafka.admin import NewTopic

from support import formats, oracle
from support.city import traffic
from support.lake import wait_for
from support.oracle import Event, at

NOTHING_STALE = {"demand": [], "supply": []}
HERE = (48.85, 2.35)


def test_no_record_restarts_the_job_and_each_ends_in_one_table(stream):
    lake = stream.lake
    second = int(at("10:00:30").timestamp())

    def record(time, **fields):
        return json.dumps({"event_time": time, "lat": 48.85, "lng": 2.35, **fields}).encode()

    times = ["2024-03-01T12:00:30+02:00", second, second * 10**3, str(second * 10**6)]
    verdicts = [
        *((record(time, other=[{}]), None) for time in times[1:]),
        (record(times[0], actor_id="😀" * 512), None),
        (None, "malformed"),
        (b'{"event_time": ', "malformed"),
        (b'{"product": "\xff\xfe"}', "malformed"),
        (b'{"a":' * 5000 + b"1" + b"}" * 5000, "malformed"),
        (record(second, actor_id={"id": 1}), "malformed"),
        (record(second, note="x" * 70_000), "too_large"),
        (b'{"lat": 48.85, "lng": 2.35}', "bad_time"),
        (record(None), "bad_time"),
        (record("noon"), "bad_time"),
        (record("2124-03-01T10:00:00Z"), "future_time"),
        (record(second, lat="north"), "bad_coordinates"),
        (record(second, lat=401), "bad_coordinates"),
        (record(second, lng=float("nan")), "bad_coordinates"),
        (record(second, lat=50), "outside_area"),
        (record(second, product="a\0b"), "bad_product"),
        (record(second, product="😀" * 513), "bad_product"),
        (record(second, actor_id="\0"), "bad_actor"),
        (record(second, actor_id="a" * 513), "bad_actor"),
    ]
    stream.start()
    assert "already running" in stream.start().stdout
    # One partition and one side stay empty, and another partition falls silent.
    stream.send([value for value, _ in verdicts], partition=0)
    stream.send([Event(at("10:02:05"), *HERE)], partition=1)

    stream.wait_until_complete(at("10:02"))
    assert lake.query(
        "select position, reason from rejected_events union all "
        "select position, null from events where source like '%:0' order by 1"
    ) == [(offset, reason) for offset, (_, reason) in enumerate(verdicts)]
    stream.assert_features([Event(at("10:00:30"), *HERE)] * 4, until=at("10:02"))
    assert lake.query(
        "select side, window_end, event_count, is_stale from coverage order by 2"
    ) == [
        ("demand", at("10:01"), 4, False),
        ("demand", at("10:02"), 0, False),
    ]
    assert (len(stream.jobs()), stream.restarts()) == (1, 0)
    # Each side finds its tiles once, and no function makes rows for the sink of features.
    tasks = [
        vertex["name"] for vertex in lake.flink(f"/jobs/{stream.jobs()[0]['jid']}")["vertices"]
    ]
    assert "".join(tasks).count("Correlate") == 2
    assert any("features-0: Writer" in task and "Correlate" not in task for task in tasks)


def test_a_late_record_comes_first_after_a_crash(stream):
    lake = stream.lake
    events = sorted(traffic(1, at("10:00"), 10, 40))
    stream.start()
    stream.send(events)
    stream.heartbeat(at("10:10"))
    stream.wait_until_complete(at("10:10"))
    lake.kill("taskmanager-1")
    stream.send([Event(at("10:09:59"), *HERE, "late", "van")])
    lake.run("up")
    stream.heartbeat(at("11:00"))
    stream.wait_until_complete(at("11:00"))
    assert lake.query("select actor_id from events where is_late") == [("late",)]
    stream.assert_features(events)


@pytest.mark.slow
def test_late_events_across_a_restore_are_repaired_beside_the_job(stream):
    lake = stream.lake
    early = sorted(traffic(1, at("10:00"), 20, 90))
    later = sorted(traffic(2, at("10:21"), 10, 40))
    late = Event(at("10:05:30"), *HERE, "slow", "van")
    stream.start()
    stream.send(early)
    stream.heartbeat(at("10:20"))
    stream.wait_until_complete(at("10:20"))
    lake.run("stream", "stop")
    assert (stream.jobs(), lake.status()["stream"]["state"]) == ([], "stopped")

    stream.send([late, *later])
    resumed = lake.run("stream", "start", "--parallelism", "3", HEXLAKE_STATE_BACKEND="rocksdb")
    assert "Resuming from a savepoint" in resumed.stderr
    assert "by the data clock" in resumed.stdout
    stream.heartbeat(at("10:50"))
    stream.wait_until_complete(at("10:50"))
    stream.assert_features(early + later, until=at("10:50"))
    assert lake.query("select actor_id from events where is_late") == [("slow",)]
    assert lake.query("select min(window_end), max(window_end) from coverage where is_stale") == [
        (at("10:06"), at("10:37"))
    ]
    assert "The stream owns the demand hours from 2024-03-01 10:00" in lake.run("backfill").stderr
    failure = lake.run("verify", status=1)
    assert "wrong in 32 minutes" in failure.stderr

    stream.heartbeat(at("11:10"))
    stream.wait_until_complete(at("11:10"))
    status = lake.status()
    assert status["schema"]["stale_hours"]["demand"] == ["2024-03-01T10:00:00Z"]
    demand = status["stream"]["sides"]["demand"]
    assert (demand["events"], demand["late"], demand["consumer_lag"]) == (131, 1, 0)
    assert demand["complete_through"] == "2024-03-01T11:10:00Z"
    assert status["stream"]["state_bytes"] > 0
    assert 0 <= demand["busy_share"] <= 1
    assert "demand: 1 hour recomputed" in lake.run("backfill").stdout
    stream.assert_features([*early, *later, late])
    assert lake.stale_hours() == NOTHING_STALE


@pytest.mark.slow
def test_edited_sql_keeps_the_windows_that_fit_and_rebuilds_the_rest(stream):
    lake = stream.lake
    lake.run("init", ".")
    events = sorted(traffic(3, at("10:00"), 30, 90))
    first, second, third = events[:30], events[30:60], events[60:]
    stream.start()
    stream.send(first)
    stream.wait_for_records(30)
    stream.cancel()  # as in a crash, so the sinks' state counts too
    wait_for(lambda: lake.status()["stream"]["state"] == "interrupted")

    resumed = stream.start(HEXLAKE_DEMAND_FILTER="lat > 0").stderr
    assert "from a checkpoint" in resumed
    assert "rebuilt" not in resumed
    stream.send(second)
    closed = third[0].event_time.replace(second=0, microsecond=0)
    stream.heartbeat(closed)
    stream.wait_until_complete(closed)
    stream.assert_features(first + second, until=closed)
    lake.run("stream", "stop")

    path = lake.folder / "sql/pipeline/features/1_minute_counts.sql"
    path.write_text(path.read_text().replace("COUNT(*)", "COUNT(cell) + 0 * MAX(cell)"))
    assert "rebuilt from the lake" in stream.start().stderr
    stream.send(third[:15])
    stream.wait_for_records(75)
    stream.cancel()
    wait_for(lambda: lake.status()["stream"]["state"] == "interrupted")
    assert "rebuilt from the lake" in stream.start("--empty-windows").stderr
    stream.send(third[15:])
    stream.heartbeat(at("12:00"))
    stream.wait_until_complete(at("12:00"))
    assert lake.query("select count(*), count_if(is_late) from events") == [(90, 0)]
    assert lake.stale_hours() == NOTHING_STALE
    stream.assert_features(events)


def test_protobuf_from_a_descriptor_file_is_read_and_its_rejections_are_a_warning(stream):
    lake, events = stream.lake, sorted(traffic(1, at("10:00"), 1, 10))
    encode = formats.bare_protobuf(lake.folder)
    settings = f'[demand]\nformat = "protobuf"\ndescriptor_file = "ping.desc"{formats.PATHS}'
    (lake.folder / "hexlake.toml").write_text(settings)
    assert "fleet.Envelope.Ping" in stream.start(status=None).stderr
    stream.start(HEXLAKE_DEMAND_MESSAGE="Ping")
    misplaced = encode(events[0]._replace(lat=91.0))
    stream.send([encode(events[0], "busy"), *map(encode, events), misplaced, misplaced, b"\xff"])
    stream.wait_for_records(13)
    assert stream.stored_events() == events
    [warning] = [line for line in lake.status()["stream"]["warnings"] if "rejected" in line]
    assert "23% of the latest demand records were rejected" in warning
    assert "bad_coordinates" in warning


@pytest.mark.slow
def test_a_users_topic_by_the_wall_clock(stream):
    lake = stream.lake
    topic = f"{lake.schema}-couriers"
    (lake.folder / "hexlake.toml").write_text(f"""
        [supply]
        topic = "{topic}"
        time = "at"
        lat = "loc.lat"
        lng = "loc.lng"
        actor = "courier.id"
        filter = "JSON_VALUE(payload, '$.courier.status') = 'free'"
    """)
    assert f"'{topic}' does not exist" in stream.start(status=2).stderr
    by_producers_clock = NewTopic(topic, 3, config={"message.timestamp.type": "CreateTime"})
    stream.admin.create_topics([by_producers_clock])[topic].result()

    def ping(courier, time, status="free"):
        fields = {"at": time.isoformat(), "loc": {"lat": HERE[0], "lng": HERE[1]}}
        return json.dumps({**fields, "courier": {"id": courier, "status": status}}).encode()

    now = datetime.now(UTC).replace(second=0, microsecond=0)
    past = now - timedelta(minutes=3)
    fast = [ping("fast", now + timedelta(minutes=4))] * 3
    stream.send([ping(7, past), ping(8, past, "busy"), b"{", *fast], topic=topic)

    preview = lake.run("stream", "start", "--dry-run").stdout
    verdicts = [line.split()[-1] for line in preview.splitlines() if line.startswith("kafka:")]
    assert sorted(verdicts) == ["event"] * 4 + ["filtered", "malformed"]
    assert (stream.jobs(), lake.scalar("select count(*) from events")) == ([], 0)
    wrong = stream.start(status=2, HEXLAKE_SUPPLY_FILTER="status = 'free'").stderr
    assert "supply.filter is no valid condition" in wrong

    stream.start(clock="wall")
    stream.wait_until_complete(now, "supply")
    stream.send([ping("punctual", datetime.now(UTC))], topic=topic)
    stream.wait_for_records(6)
    assert lake.scalar("select count_if(is_late) from events") == 0
    actual = lake.features(f"window_end <= timestamp '{now:%F %T} UTC'")
    assert {minute for minute, _, _ in actual} == {oracle.minute_of(now) - n for n in range(3)}
    assert lake.scalar("select max(window_end) <= current_timestamp from window_log")

    supply = lake.status()["stream"]["sides"]["supply"]
    assert (supply["events"], supply["rejected"], supply["filtered"]) == (5, 1, 1)
    assert supply["event_time_lag_seconds"] >= 5
    assert "left out by the filter" in lake.run("status").stdout
    metrics = httpx.get(f"http://127.0.0.1:{lake.port('taskmanager-1-metrics')}", trust_env=False)
    assert "operator_hexlake_watermark" in metrics.text

    # The idle side has given up the past, so history can be loaded beside the stream.
    history = traffic(6, at("10:00"), 5, 10)
    lake.run("load", lake.write("history.csv", history), "--side", "demand")
    stream.assert_features(history)

    snapshots = 'select count(*) from "events$snapshots"'
    before = lake.scalar(snapshots)
    stream.wait_for_checkpoints(11)  # Iceberg would commit every tenth empty one
    assert lake.scalar(snapshots) == before


@pytest.mark.slow
def test_hand_over_from_a_load_to_a_stream_and_back(stream):
    lake = stream.lake
    loaded, streamed = traffic(4, at("10:00"), 5, 20), traffic(5, at("10:30"), 15, 60)
    lake.run("load", lake.write("loaded.csv", loaded), "--side", "supply")
    stored, newest = lake.checksum(), lake.scalar("select max(window_end) from features")
    replay = ["replay", lake.write("streamed.csv", streamed), "--side", "supply", "--keep-open"]
    assert "No stream is running" in lake.run(*replay).stderr
    stream.start()
    stream.wait_until_complete(at("10:44"), "supply")
    assert lake.checksum(f"window_end <= timestamp '{newest}'") == stored
    assert "stream stop" in lake.run("stream", "reset", status=1).stderr

    lake.run("stream", "stop")
    lake.run("stream", "reset")
    stream.assert_fresh_features(loaded + streamed, "supply")
    lake.run("backfill")
    stream.assert_features(loaded + streamed, "supply")
    assert lake.run("verify").stdout.split()[-3:] == ["0", "0", "0"]

    # With no state, it must neither read the topic again nor fail to commit.
    stream.start()
    stream.send([Event(at("12:00"), *HERE)], "supply")
    stream.wait_for_records(81)
    stream.wait_for_checkpoints(1)
    assert lake.scalar("select count(*) from events") == 81
