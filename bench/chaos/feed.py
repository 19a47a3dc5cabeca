"""A messy feed in real time, which remembers all that it has sent."""

import json
import random
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count
from threading import Event as Signal
from typing import NamedTuple

import h3.api.basic_int as h3

from bench.support.feeding import sender_for
from bench.support.harness import Bench
from hexlake.base.background import in_background

SIDES = ("demand", "supply")
PRODUCTS = ("economy", "van")

_MILLIS_APART = 100
_ACTORS = 150

# By how many milliseconds an event is behind, and how often. No two events get the same time.
_DELAYS = {0: 89, 2_001: 10, 90_002: 1}
_SHARE_SENT_TWICE = 0.02
_SHARE_BROKEN = 0.02
_BROKEN = (
    b'{"event_time": "soon", "lat": 28, "lng": -115}',
    b'{"event_time": 1767225600000, "lat": 91, "lng": 0}',
    b'{"event_time": 1767225600000, "lat": 28',
    b"\xff\xfe",
)


class Event(NamedTuple):
    side: str
    millis: int
    product: str
    actor: str | None
    cell: int


class Feed:
    def __init__(self, cells: list[int], seed: int) -> None:
        self._cells, self._chance = cells, random.Random(seed)
        self.events: Counter[Event] = Counter()
        self.broken = 0

    @contextmanager
    def running(self, bench: Bench) -> Iterator[None]:
        """Afterwards, Kafka has confirmed every record."""
        over = Signal()
        sending = in_background(self._send, bench, over)
        try:
            yield
        finally:
            over.set()
        sending.result()

    def _send(self, bench: Bench, over: Signal) -> None:
        senders = {side: sender_for(bench, side) for side in SIDES}
        for millis in count(1000 * int(time.time()), _MILLIS_APART):
            if over.wait(max(0, millis / 1000 - time.time())):
                break
            for side, (sender, partitions) in senders.items():
                for message in self._messages(side, millis):
                    sender.send(message, self._chance.choice(partitions))
        for sender, _ in senders.values():
            sender.flush()

    def _messages(self, side: str, millis: int) -> Iterator[bytes]:
        chance = self._chance
        [delay] = chance.choices(list(_DELAYS), list(_DELAYS.values()))
        actor = f"actor-{chance.randrange(_ACTORS)}" if chance.random() < 0.9 else None
        cell = chance.choice(self._cells)
        event = Event(side, millis - delay, chance.choice(PRODUCTS), actor, cell)
        lat, lng = h3.cell_to_latlng(cell)
        record = {"event_time": event.millis, "actor_id": actor, "product": event.product}
        for _ in range(1 + (chance.random() < _SHARE_SENT_TWICE)):
            self.events[event] += 1
            yield json.dumps({**record, "lat": lat, "lng": lng}).encode()
        if chance.random() < _SHARE_BROKEN:
            self.broken += 1
            yield chance.choice(_BROKEN)
