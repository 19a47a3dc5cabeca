"""Sends the cities' events to a schema's demand topic."""

import time
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from datetime import UTC, datetime
from itertools import chain, count, cycle, dropwhile
from multiprocessing import get_context
from threading import Event

from bench.support import cities
from bench.support.harness import Bench
from bench.support.meters import FEATURES_COMMITTER, Operators
from hexlake.clients.kafka import Broker, Sender
from hexlake.lake.live_jobs import active_stream
from hexlake.stream.topics import ensure_topic

#: Where histories begin, in minutes since 1970. It is on the hour.
FIRST_MINUTE = int(datetime(2026, 1, 5, tzinfo=UTC).timestamp()) // 60

#: Where a benchmark has late events.
ONE_LATE_IN = 100

_SECONDS_TO_SETTLE = 20
_SECONDS_BEHIND_WHEN_CAUGHT_UP = 10


def start_of(minute: int) -> datetime:
    return datetime.fromtimestamp(60 * minute, UTC)


def sender_for(bench: Bench, side: str = "demand") -> tuple[Sender, range]:
    stack = bench.schema().stack
    if not bench.launcher:  # another release would restart a broker that this one has started
        stack.up({"kafka"})
    topic = ensure_topic(Broker(stack.endpoints), stack.project.settings, side)
    return Sender(stack.endpoints, topic), range(stack.project.settings.partitions)


def fill(
    bench: Bench,
    load: list[cities.City],
    minutes: range,
    per_actor: int = cities.EVENTS_PER_ACTOR_MINUTE,
) -> int:
    """Sends whole minutes at full speed and closes them. Returns the number of events."""
    sender, partitions = sender_for(bench)
    sent = 0
    for minute in minutes:
        for _, message in cities.events(load, minute, per_actor):
            sender.send(message, sent % len(partitions))
            sent += 1
    close_minutes(bench, sender, minutes.stop)
    return sent


def fill_all_but_late(
    bench: Bench,
    load: list[cities.City],
    minutes: range,
    per_actor: int = cities.EVENTS_PER_ACTOR_MINUTE,
) -> list[bytes]:
    """As `fill`, but keeps some messages back, and returns them for `send_late`."""
    sender, partitions = sender_for(bench)
    late: list[bytes] = []
    events = (m for minute in minutes for _, m in cities.events(load, minute, per_actor))
    for number, message in enumerate(events):
        if number % ONE_LATE_IN == 0:
            late.append(message)
        else:
            sender.send(message, number % len(partitions))
    close_minutes(bench, sender, minutes.stop)
    return late


def send_late(sender: Sender, partitions: range, messages: list[bytes]) -> None:
    for number, message in enumerate(messages):
        sender.send(message, number % len(partitions))
    sender.flush()


def close_minutes(bench: Bench, sender: Sender, until: int) -> None:
    """The sinks' watermark tells how far a job is, and waits for both sides."""
    other, partitions = sender_for(bench, "supply")
    for each in (sender, other):
        for partition in partitions:
            each.send_heartbeat(start_of(until), partition)
        each.flush()


def checkpoint_through(bench: Bench, minute: int) -> None:
    """Has the stream commit its windows up to a minute that is closed."""
    schema = bench.schema()
    cluster, operators = schema.stack.cluster(), Operators(schema.stack)
    while operators.watermark(FEATURES_COMMITTER) + 1 < 60_000 * minute:
        time.sleep(0.1)
    job, asked_at = (active_stream(schema) or {})["jid"], 1000 * time.time()
    cluster.trigger_checkpoint(job)
    while (cluster.last_checkpoint(job) or {}).get("trigger_timestamp", 0) < asked_at - 1:
        time.sleep(0.05)


@contextmanager
def streaming(
    bench: Bench, city_count: int, seconds: float, pause: float = 0.005, history_minutes: int = 0
) -> Iterator[float]:
    """Runs a stream in real time, yields when it will end, and then checks what it stored.

    The job first catches up with some history, which warms it up. Events are sent in bursts, at
    least `pause` seconds apart.
    """
    bench = bench.within(cities.first(city_count))
    start = time.time() - 60 * history_minutes
    with (
        get_context("spawn").Manager() as shared,
        ProcessPoolExecutor(1, get_context("spawn")) as pool,
    ):
        caught_up, over = shared.Event(), shared.Event()
        sending = pool.submit(_send_in_real_time, bench, city_count, start, pause, caught_up, over)
        try:
            while not caught_up.wait(1):
                if sending.done():
                    sending.result()
            bench.run("stream", "start")
            _await_sinks(bench, lambda: time.time() - _SECONDS_BEHIND_WHEN_CAUGHT_UP)
            time.sleep(min(seconds, _SECONDS_TO_SETTLE))
            yield time.time() + seconds
        finally:
            over.set()
        sent = sending.result()
    ended = time.time()
    _await_sinks(bench, lambda: ended)  # a job that is behind would stop before the topic's end
    bench.run("stream", "stop")
    [(stored, late)] = bench.query("SELECT COUNT(*), COUNT_IF(is_late) FROM events")
    if stored != sent or late:
        raise SystemExit(f"{sent:,} events were sent. {stored:,} are stored, {late:,} of them late")


def _await_sinks(bench: Bench, moment: Callable[[], float]) -> None:
    """Until the job has written the features up to a time. It asks Flink alone, which is cheap."""
    operators = Operators(bench.schema().stack)
    while operators.watermark(FEATURES_COMMITTER) < 1000 * moment():
        time.sleep(2)


def _send_in_real_time(
    bench: Bench, city_count: int, start: float, pause: float, caught_up: Event, over: Event
) -> int:
    """Sends each event from `start` on at its own time, and returns how many there were."""
    load = cities.first(city_count)
    sender, partitions = sender_for(bench)
    endless = chain.from_iterable(cities.events(load, n) for n in count(int(start // 60)))
    due = dropwhile(lambda event: event[0] < 1000 * start, endless)
    sent, checked_at = 0, 0.0
    for (millis, message), partition in zip(due, cycle(partitions)):
        if (early := millis / 1000 - time.time()) > 0:
            time.sleep(max(early, pause))
            if time.time() > checked_at + 1:
                checked_at = time.time()
                caught_up.set()
                if over.is_set():
                    break
        sender.send(message, partition)
        sent += 1
    sender.flush()
    return sent
