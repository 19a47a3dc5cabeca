"""What Kafka can do to a stream: make its topic anew, and delete records that were not read."""

from datetime import timedelta

import pyarrow.parquet as pq
import pytest

from support.city import traffic
from support.lake import wait_for
from support.oracle import Event, at

pytestmark = pytest.mark.slow

MINUTE = timedelta(minutes=1)
HERE = (48.85, 2.35)


def minutes(first, last):
    return [first + n * MINUTE for n in range((last - first) // MINUTE + 1)]


def covered(lake):
    rows = lake.query("select window_end from coverage where not is_stale order by 1")
    return [window_end for (window_end,) in rows]


def test_a_topic_that_is_made_anew_is_refused_until_it_is_accepted(stream):
    lake = stream.lake
    first, second, third, fourth = (
        sorted(traffic(hour, at(f"{hour}:00"), 10, count))
        for hour, count in ((10, 30), (11, 90), (12, 120), (13, 150))
    )
    stream.start()
    stream.send(first)
    stream.wait_for_records(30)
    lake.run("stream", "stop")

    stream.make_topic_anew()
    stream.send(second)
    assert "`hexlake stream start --new-topic`" in stream.start(status=1).stderr
    stream.start("--new-topic", HEXLAKE_DEMAND_START="latest")
    stream.close_until(at("11:50"))
    stream.assert_features(first + second, until=at("11:50"))
    assert at("10:05") in covered(lake)
    assert not set(minutes(at("10:11"), at("11:32"))) & set(covered(lake))
    assert at("11:40") in covered(lake)

    # While the job runs, and with more records than it had read.
    stream.make_topic_anew()
    stream.send(third)
    wait_for(lambda: "--new-topic" in "".join(lake.status()["stream"]["warnings"]), pause=1)
    lake.run("stream", "stop")
    stream.start("--new-topic")
    stream.wait_for_records(240)
    lake.run("stream", "stop")

    # After a reset, where only the lake's offsets are left.
    lake.run("stream", "reset")
    stream.make_topic_anew()
    stream.send(fourth)
    assert "made anew" in stream.start(status=1).stderr
    stream.start("--new-topic")
    stream.wait_for_records(390)
    lake.run("stream", "stop")
    stream.start("--new-topic")  # the topic is known by now, so nothing is read again
    stream.close_until(at("14:00"))
    assert stream.stored_events() == first + second + third + fourth
    assert lake.scalar("select count(distinct (source, position)) from events") == 390


def test_windows_of_records_that_kafka_lost_are_unknown_until_they_are_loaded(stream):
    lake = stream.lake
    before = sorted(traffic(1, at("10:00"), 10, 30))
    lost = [Event(at(f"10:{minute}"), *HERE, "lost", "van") for minute in (10, 15, 20)]
    after = [Event(at("10:20:30"), *HERE, "next", "van"), *sorted(traffic(2, at("10:21"), 60, 90))]
    stream.start()
    stream.send(before, partition=0)
    first_open = (before[-1].event_time - timedelta(seconds=5)).replace(second=0, microsecond=0)
    stream.wait_until_complete(first_open)
    lake.run("stream", "stop")
    stream.send(lost, partition=1)  # of which the stream has read nothing yet
    stream.delete_records(partition=1)
    stream.send(after, partition=1)
    stream.start()
    stream.close_until(at("12:00"))

    unknown = minutes(first_open + MINUTE, at("10:52"))
    assert covered(lake) == [m for m in minutes(at("10:01"), at("12:00")) if m not in unknown]
    status = lake.status()
    demand = status["stream"]["sides"]["demand"]
    assert (demand["records_lost"], demand["unknown_minutes"]) == (3, len(unknown))
    assert status["schema"]["stale_hours"]["demand"] == []
    labels = [Event(at(time), 48.86, 2.36, None, "van") for time in ("10:16", "10:52:40", "10:54")]
    lake.run("training-set", lake.write("labels.csv", labels), "--out", "set.parquet")
    values = pq.read_table(lake.folder / "set.parquet")["demand_ring0_1min"].to_pylist()
    assert values == [None, None, 0]

    # An export from elsewhere, which overlaps the stream's events. Each actor still counts once.
    export = [*before, *lost]
    lake.run("load", lake.write("export.csv", export), "--side", "demand")
    assert covered(lake) == minutes(at("10:01"), at("12:00"))
    stream.assert_features(before + lost + after, until=at("12:00"))
