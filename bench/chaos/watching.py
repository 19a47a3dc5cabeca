"""Looks up over HTTP all the time, and keeps every answer that has values."""

import random
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import datetime
from threading import Event
from typing import NamedTuple

import httpx
import numpy as np

from bench.chaos.brute_force import NAMES, Values
from bench.chaos.feed import PRODUCTS, SIDES
from hexlake.base.background import in_background

_SECONDS_BETWEEN_LOOKUPS = 0.25
_SECONDS_TO_RECOVER = 900


class Answer(NamedTuple):
    side: str
    product: str
    window_end: int
    cell: int
    status: str
    values: Values


class Watcher:
    def __init__(self, port: int, cells: list[int]) -> None:
        self._http = httpx.Client(base_url=f"http://127.0.0.1:{port}", trust_env=False, timeout=3)
        self._cells, self._chance = cells, random.Random(1)
        self.answers: list[Answer] = []

        #: By side, in minutes since 1970.
        self._newest = dict.fromkeys(SIDES, 0)

    @contextmanager
    def running(self) -> Iterator[None]:
        over = Event()

        def watch() -> None:
            while not over.wait(_SECONDS_BETWEEN_LOOKUPS):
                with suppress(httpx.HTTPError):
                    self._look_up()

        watching = in_background(watch)
        try:
            yield
        finally:
            over.set()
        watching.result()

    def await_fresh(self, moment: float) -> float:
        """The seconds from then until each side gives the values of a minute that ended later."""
        while 60 * min(self._newest.values()) <= moment:
            if time.time() > moment + _SECONDS_TO_RECOVER:
                raise SystemExit(f"No lookup was fresh within {_SECONDS_TO_RECOVER} s")
            time.sleep(0.1)
        return time.time() - moment

    def _look_up(self) -> None:
        cell, product = self._chance.choice(self._cells), self._chance.choice(PRODUCTS)
        response = self._http.get("/v1/features", params={"cell": f"{cell:x}", "product": product})
        for side, found in response.raise_for_status().json()["sides"].items():
            if found["values"]:
                end = int(datetime.fromisoformat(found["window_end"]).timestamp()) // 60
                values = np.array([found["values"][name] for name in NAMES])
                self.answers.append(Answer(side, product, end, cell, found["status"], values))
                self._newest[side] = end
