"""Sends lookups at a fixed rate, and times each from when it was due."""

import json
import random
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import datetime
from http.client import HTTPConnection
from itertools import count
from threading import Event, local

import h3.api.basic_int as h3

from bench.support import cities
from bench.support.harness import Bench
from bench.support.meters import FEATURES_COMMITTER, Operators
from hexlake.online import Client
from hexlake.services.online_addresses import reader_address

PER_SECOND = 500
_THREADS = 4
_SECONDS_TO_CATCH_UP = 600

#: From a latitude, longitude and product to the status and window's end of demand.
Ask = Callable[[float, float, str], tuple[str, datetime | None]]


@dataclass
class Timings:
    milliseconds: list[float] = field(default_factory=list)
    not_ok: int = 0

    #: By a window's end, when a lookup first gave it. Both are seconds since 1970.
    first_seen: dict[float, float] = field(default_factory=dict)

    def served_seconds(self) -> list[float]:
        """From each minute's end. The first was served before the lookups began."""
        return [seen - end for end, seen in sorted(self.first_seen.items())[1:]]


@contextmanager
def through_python(bench: Bench) -> Iterator[Ask]:
    schema = bench.schema()

    def ask(lat: float, lng: float, product: str) -> tuple[str, datetime | None]:
        demand = client.lookup((lat, lng), product).demand
        return demand.status, demand.window_end

    with Client(reader_address(schema.stack), schema.name) as client:
        yield ask


@contextmanager
def through_http(bench: Bench) -> Iterator[Ask]:
    own = local()

    def ask(lat: float, lng: float, product: str) -> tuple[str, datetime | None]:
        if not hasattr(own, "connection"):
            own.connection = HTTPConnection(address)
        own.connection.request("GET", f"/v1/features?lat={lat}&lng={lng}&product={product}")
        demand = json.load(own.connection.getresponse())["sides"]["demand"]
        end = demand["window_end"]
        return demand["status"], datetime.fromisoformat(end) if end else None

    with bench.running("serve", "--port", "0") as first_line:
        address = first_line.rpartition("//")[2].strip()
        yield ask


def await_catching_up(bench: Bench, city: cities.City) -> None:
    """Until the newest minute that the stream has written is served. The start is not measured."""
    operators, deadline = Operators(bench.schema().stack), time.time() + _SECONDS_TO_CATCH_UP
    lat, lng = h3.cell_to_latlng(city.cells[0])
    with through_python(bench) as ask:
        while time.time() < deadline:
            written = operators.watermark(FEATURES_COMMITTER) // 60_000
            _, served = ask(lat, lng, "economy")
            if served and served.timestamp() >= 60 * written:
                return
            time.sleep(2)
    raise SystemExit("The publisher does not catch up")


@contextmanager
def looking_up(ask: Ask, load: list[cities.City]) -> Iterator[Timings]:
    """Any cell and product, until the block ends. A stall delays all that are due meanwhile."""
    chance = random.Random(1)
    places = [h3.cell_to_latlng(chance.choice(chance.choice(load).cells)) for _ in range(100_000)]
    products = list(cities.PRODUCTS)
    timings, over = Timings(), Event()

    def send(first: int) -> None:
        for number in count(first, _THREADS):
            due = start + number / PER_SECOND
            time.sleep(max(0, due - time.time()))
            if over.is_set():
                return
            lat, lng = places[number % len(places)]
            status, end = ask(lat, lng, chance.choice(products))
            now = time.time()
            if number >= 0:
                timings.milliseconds.append(1000 * (now - due))
                timings.not_ok += status != "ok"
                timings.first_seen.setdefault(end.timestamp() if end else 0, now)

    start = time.time() + 2  # what is due before this opens the connections
    with ThreadPoolExecutor(_THREADS) as pool:
        senders = [pool.submit(send, thread - 2 * PER_SECOND) for thread in range(_THREADS)]
        try:
            time.sleep(2)
            yield timings
        finally:
            over.set()
        for sender in senders:
            sender.result()
