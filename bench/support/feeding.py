"""Sends the cities' events to a schema's demand topic."""

import time
from datetime import UTC, datetime
from itertools import chain, count, cycle, dropwhile, takewhile

from bench.support import cities
from bench.support.harness import Bench
from hexlake.engines.kafka import Broker, Sender
from hexlake.stream.topics import ensure_topic

#: Where histories begin, in minutes since 1970. It is on the hour.
FIRST_MINUTE = int(datetime(2026, 1, 5, tzinfo=UTC).timestamp()) // 60


def start_of(minute: int) -> datetime:
    return datetime.fromtimestamp(60 * minute, UTC)


def _sender(bench: Bench) -> tuple[Sender, range]:
    stack = bench.schema().stack
    stack.up({"kafka"})
    topic = ensure_topic(Broker(stack.endpoints), stack.project.settings, "demand")
    return Sender(stack.endpoints, topic), range(stack.project.settings.partitions)


def fill(
    bench: Bench,
    load: list[cities.City],
    minutes: range,
    per_actor: int = cities.EVENTS_PER_ACTOR_MINUTE,
) -> int:
    """Sends whole minutes at full speed and closes them. Returns the number of events."""
    sender, partitions = _sender(bench)
    sent = 0
    for minute in minutes:
        for _, message in cities.events(load, minute, per_actor):
            sender.send(message, sent % len(partitions))
            sent += 1
    for partition in partitions:
        sender.send_heartbeat(start_of(minutes.stop), partition)
    sender.flush()
    return sent


def send_in_real_time(bench: Bench, city_count: int, start: float, end: float) -> int:
    """Sends each event of a period at its own time, and returns how many there were."""
    load = cities.first(city_count)
    sender, partitions = _sender(bench)
    endless = chain.from_iterable(cities.events(load, n) for n in count(int(start // 60)))
    due = dropwhile(lambda event: event[0] < 1000 * start, endless)
    sent = 0
    for (millis, message), partition in zip(
        takewhile(lambda event: event[0] < 1000 * end, due), cycle(partitions)
    ):
        if (early := millis / 1000 - time.time()) > 0:
            time.sleep(max(early, 0.005))
        sender.send(message, partition)
        sent += 1
    sender.flush()
    return sent
