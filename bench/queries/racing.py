"""Has engines take turns at the same queries, and checks every answer."""

import time
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager, ExitStack, contextmanager
from dataclasses import dataclass
from functools import cache
from statistics import median
from typing import Any, NamedTuple

import numpy as np

from bench.support.harness import Bench
from hexlake.base.console import say
from hexlake.base.errors import HexlakeError
from hexlake.base.statements import Statement, split
from hexlake.clients.results import Result

Execute = Callable[[Statement], Result]
Connect = Callable[[], AbstractContextManager[Execute]]

#: Gives endless queries for a seed.
Queries = Callable[[str], Iterator[str]]

_Rows = list[tuple[Any, ...]]


class Event(NamedTuple):
    shape: str
    clients: int


@dataclass(frozen=True)
class Turn:
    #: Of each query that was answered.
    seconds: list[float]
    elapsed: float
    failed: int


Turns = dict[Event, dict[str, list[Turn]]]


def median_ms(turns: Sequence[Turn]) -> float:
    return 1000 * median([each for turn in turns for each in turn.seconds or [turn.elapsed]])


def per_second(turns: Sequence[Turn]) -> float:
    return sum(len(turn.seconds) for turn in turns) / sum(turn.elapsed for turn in turns)


class Track:
    """The engines' open sessions. Trino gives the expected rows, once a turn is over."""

    def __init__(
        self, bench: Bench, sessions: Mapping[str, list[Execute]], shapes: Mapping[str, Queries]
    ) -> None:
        self._sessions, self._shapes = sessions, shapes
        self._expected = cache(lambda sql: _comparable(bench.query(sql)))

    def take_turns(
        self, events: Mapping[Event, Sequence[str]], turns: int, seconds: float, seed: str
    ) -> Turns:
        """Each event is for the engines that it names. Another of them begins each turn.

        One query from each client comes first, since a session plans even a repeated one once.
        """
        found: Turns = {event: defaultdict(list) for event in events}
        for event, engines in events.items():
            for engine in engines:
                self._run(engine, event, 0, f"{seed} first")
            for number in range(turns):
                first = number % len(engines)
                for engine in [*engines[first:], *engines[:first]]:
                    turn = self._run(engine, event, seconds, f"{seed} {number}")
                    found[event][engine].append(turn)
                    say(
                        f"  {event.shape}, {event.clients} at once, {engine}: "
                        f"{median_ms([turn]):.0f} ms, {per_second([turn]):.1f} a second"
                    )
        return found

    def _run(self, engine: str, event: Event, seconds: float, seed: str) -> Turn:
        """The queries that are under way at the end are waited for."""
        began, answers, times, failures = time.monotonic(), [], [], []

        def repeat(client: int) -> None:
            for sql in self._shapes[event.shape](f"{seed} {event} {client}"):
                [statement], start = split(sql), time.monotonic()
                try:
                    answers.append((sql, list(self._sessions[engine][client](statement).rows)))
                    times.append(time.monotonic() - start)
                except HexlakeError as error:
                    say(f"  {error}")
                    failures.append(error)
                if time.monotonic() > began + seconds:
                    return

        with ThreadPoolExecutor(event.clients) as pool:
            list(pool.map(repeat, range(event.clients)))
        elapsed = time.monotonic() - began
        for sql, rows in answers:
            if _comparable(rows) != self._expected(sql):
                raise SystemExit(f"Wrong rows from {engine} for {sql}")
        return Turn(times, elapsed, len(failures))


@contextmanager
def open_track(
    bench: Bench, engines: Mapping[str, Connect], shapes: Mapping[str, Queries], clients: int
) -> Iterator[Track]:
    with ExitStack() as stack:
        sessions = {
            name: [stack.enter_context(connect()) for _ in range(clients)]
            for name, connect in engines.items()
        }
        yield Track(bench, sessions, shapes)


def _comparable(rows: Sequence[Sequence[Any]]) -> _Rows:
    """The engines may spell one REAL with different digits."""
    return sorted(tuple(np.float32(v) if isinstance(v, float) else v for v in row) for row in rows)
