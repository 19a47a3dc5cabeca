"""Producers as companies have them, by the wall clock."""

import random
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from functools import partial

import h3.api.basic_int as h3
import pytest
from confluent_kafka import ConsumerGroupTopicPartitions

from hexlake.online import OnlineStoreError
from support.city import traffic
from support.declared import Ride
from support.lake import wait_for
from support.oracle import FEATURES, Event
from support.serving import AREA, MINUTE, client, this_minute
from support.stream import message
from support.training import training_rows

pytestmark = pytest.mark.slow

SECOND = timedelta(seconds=1)
SKEW = 2 * MINUTE


def now():
    return datetime.now(UTC)


def produce(producer, topic, event, clock, partition=0):
    producer.produce(
        topic, message(event), partition=partition, timestamp=int(1000 * clock.timestamp())
    )


def demand_status(lake):
    return lake.status()["stream"]["sides"]["demand"]


def test_a_fast_clock_in_a_backlog_makes_nothing_late_and_a_slow_one_nothing_lag(lake, stream):
    topic, start = stream.use_producers_clocks(), now() - 10 * MINUTE
    correct = sorted(traffic(1, start, 10, 2000))
    fast = [event._replace(event_time=event.event_time + SKEW) for event in correct[::10]]
    for _, event in sorted(
        [*((e.event_time, e) for e in correct), *((e.event_time - SKEW, e) for e in fast)]
    ):
        produce(stream.producer, topic, event, event.event_time)
    stream.producer.flush()
    stream.start(clock="wall")
    stream.wait_for_records(2200)
    assert lake.scalar("select count_if(is_late) from events") == 0


def test_a_slow_clock_holds_no_minute_back(lake, stream):
    topic = stream.use_producers_clocks()
    lake.env["HEXLAKE_IDLE_SECONDS"] = "3600"
    stream.start(clock="wall")
    sent_at = now()
    for partition in range(3):
        produce(stream.producer, topic, Event(sent_at, 48.85, 2.35), sent_at - SKEW, partition)
    stream.producer.flush()

    def has_reached_the_events():
        lag = demand_status(lake)["event_time_lag_seconds"]
        return lag is not None and now() - lag * SECOND >= sent_at - 6 * SECOND

    wait_for(has_reached_the_events, pause=1)


def test_an_open_transaction_keeps_its_minute_open_until_it_hangs(lake, stream):
    stream.start(clock="wall")
    topic, producer = f"{lake.schema}.demand", stream.new_producer(lake.schema)
    wait_for(lambda: now().second >= 40)
    end = this_minute() + MINUTE
    producer.begin_transaction()
    for _ in range(15):
        produce(producer, topic, Event(now(), 48.85, 2.35), now())
    producer.flush()
    wait_for(lambda: now() > end + 15 * SECOND)
    assert demand_status(lake)["transaction_open_seconds"] > 10
    producer.commit_transaction()
    stream.wait_until_complete(end)
    assert lake.query("select count(*), count_if(is_late) from events") == [(15, 0)]

    lake.run("stream", "stop")
    lake.env["HEXLAKE_TRANSACTION_WAIT_SECONDS"] = "3"
    producer.begin_transaction()
    produce(producer, topic, Event(now(), 48.85, 2.35), now())
    producer.flush()
    opened = now()
    stream.start(clock="wall")
    wait_for(lambda: "will be late" in str(lake.status()["stream"]["warnings"]), pause=1)
    wait_for(lambda: now() - demand_status(lake)["event_time_lag_seconds"] * SECOND > opened)
    assert demand_status(lake)["transaction_open_seconds"]
    producer.abort_transaction()


def messy_feed(seed, start, minutes):
    """Each event with the time to send it at, and its producer."""
    chance, feed = random.Random(seed), []
    for event in traffic(seed, start, minutes, 400 * minutes, actors=40):
        who = chance.choices(["plain", "fast", "slow", "committed", "aborted"], [16, 1, 1, 1, 1])[0]
        delay = chance.uniform(30, 90) if chance.random() < 0.01 else chance.uniform(0, 2)
        shifted = event._replace(event_time=event.event_time + SKEW * (who == "fast"))
        feed += [(event.event_time + delay * SECOND, shifted, who)] * chance.choice([1] * 30 + [2])
    return sorted(feed)


def send(stream, topic, feed):
    """To two of the three partitions."""
    transactions = stream.new_producer(topic)
    for number, (due, event, who) in enumerate(feed):
        time.sleep(max(0, (due - now()).total_seconds()))
        clock = due + {"fast": SKEW, "slow": -SKEW}.get(who, 0 * SECOND)
        sending = partial(produce, topic=topic, event=event, clock=clock, partition=number % 2)
        if who in ("committed", "aborted"):
            transactions.begin_transaction()
            sending(transactions)
            transactions.flush()
            (
                transactions.abort_transaction
                if who == "aborted"
                else transactions.commit_transaction
            )()
        else:
            sending(stream.producer)
    assert stream.producer.flush(120) == 0


def look_up_until(reader, sending):
    """By status and minute, the answers for all cells."""
    seen = {}
    while not sending.done():
        with suppress(OnlineStoreError):
            sides = [found.demand for found in reader.lookup_many(AREA, "economy")]
            seen[sides[0].status, sides[0].window_end] = sides
        time.sleep(0.5)
    sending.result()
    return seen


def test_a_messy_feed_is_served_throughout_and_repaired_exactly(lake, stream):
    topic, start = stream.use_producers_clocks(), this_minute() - 2 * MINUTE
    feed = [entry for entry in messy_feed(1, start, 9) if entry[0] < start + 9 * MINUTE]
    events = [event for _, event, who in feed if who != "aborted"]
    with ThreadPoolExecutor(2) as pool:
        sending = pool.submit(send, stream, topic, feed)
        wait_for(lambda: sum(stream.ends()) >= sum(due < now() for due, _, _ in feed))
        stream.start(clock="wall")
        lake.run("publish", "start")
        try:
            reader = client(lake)
            wait_for(lambda: reader.lookup(AREA[0], "economy").demand.window_end)
            looking = pool.submit(look_up_until, reader, sending)
            for service in ("taskmanager-1", "minio"):
                time.sleep(40)
                lake.kill(service)
                lake.run("up")
            seen = looking.result()
            stream.wait_for_records(len(events))
            status = demand_status(lake)
        finally:
            lake.run("publish", "stop")
    lake.run("stream", "stop")

    assert {answer for answer, _ in seen} == {"ok"}
    assert len(seen) >= 4
    assert 0 < max(sides[0].late_share for sides in seen.values()) < 0.05
    assert status["late"] > 0
    assert status["delay_seconds"]["p50"] < 5 < 30 < status["delay_seconds"]["p99.9"]
    assert stream.stored_events() == sorted(events)
    group = ConsumerGroupTopicPartitions(f"hexlake.{lake.schema}.demand")
    [offsets] = stream.admin.list_consumer_group_offsets([group]).values()
    shown = sorted(offsets.result().topic_partitions, key=lambda each: each.partition)
    assert [each.offset for each in shown] == stream.ends()

    labels = [Ride(end, *h3.cell_to_latlng(c), None, "economy") for _, end in seen for c in AREA]
    rows = training_rows(lake, labels, "--as-served")
    served = [dict(side.values) for sides in seen.values() for side in sides]
    assert [{name: row[f"demand_{name}"] for name in FEATURES} for row in rows] == served

    assert lake.stale_hours()["demand"]
    lake.run("backfill")
    assert not lake.stale_hours()["demand"]
    last = lake.scalar("select max(window_end) from coverage where side = 'demand'")
    stream.assert_features(events, until=last)
