"""Sends the simulated city to Kafka in real time, hour after hour."""

import heapq
import random
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta
from itertools import count
from typing import Self

from hexlake.base.default_features import SIDES
from hexlake.clients.kafka import Broker, Sender
from hexlake.config.settings import Feed
from hexlake.demo import city
from hexlake.reading.batches import Record
from hexlake.services.stack import Stack

# The city is joined when its crowds have gathered.
_SKIPPED = timedelta(minutes=40)


class LiveCity:
    """Sends from a thread of its own, for as long as its `with` block lasts."""

    def __init__(self, stack: Stack, encode: Callable[[Feed, Record], bytes]) -> None:
        self._stack, self._encode = stack, encode
        self._stopped = threading.Event()
        self._pool = ThreadPoolExecutor(1)

    def __enter__(self) -> Self:
        self._sending = self._pool.submit(self._send)
        return self

    def __exit__(self, *_: object) -> None:
        self._stopped.set()
        self._pool.shutdown()

    def check(self) -> None:
        """Raises what ended the sending, if anything has."""
        if self._sending.done():
            self._sending.result()

    def _send(self) -> None:
        settings, endpoints = self._stack.project.settings, self._stack.endpoints
        topics = Broker(endpoints).topics()
        senders = {side: Sender(endpoints, settings.topic(side)) for side in SIDES}
        start = datetime.now(UTC)
        events = heapq.merge(*(_without_end(side, start) for side in SIDES))
        for number, (event, side) in enumerate(events):
            if self._stopped.wait((event.event_time - datetime.now(UTC)).total_seconds()):
                break
            message = self._encode(settings.feed(side), Record(number, "", None, *event))
            senders[side].send(message, random.choice(topics[settings.topic(side)]))
        for sender in senders.values():
            sender.flush()


def _without_end(side: str, start: datetime) -> Iterator[tuple[city.Event, str]]:
    hour = city.simulate(side, random.Random(side))
    for repeat in count():
        shift = start - city.START - _SKIPPED + repeat * (city.END - city.START)
        for event in hour:
            if event.event_time + shift >= start:
                yield event._replace(event_time=event.event_time + shift), side
