"""Compares what was stored and served with what was sent."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from contextlib import suppress
from functools import cache

import numpy as np

from bench.chaos.brute_force import NAMES, BruteForce, Values, are_equal
from bench.chaos.feed import PRODUCTS, SIDES, Event
from bench.chaos.watching import Answer
from bench.support.harness import Bench
from hexlake.base.errors import HexlakeError
from hexlake.lake.stream_frontier import complete_through

_MINUTE = "CAST(TO_UNIXTIME(window_end) / 60 AS BIGINT)"

#: A side, and a window's end in minutes since 1970.
Minute = tuple[str, int]

#: By product and cell.
Rows = dict[str, dict[int, Values]]


class StreamedMinutes:
    """Each minute's rows as the stream wrote them. `maintain` replaces them after their hour."""

    def __init__(self, bench: Bench, first: int) -> None:
        self._bench = bench
        self._next = dict.fromkeys(SIDES, first)
        self.rows: dict[Minute, Rows] = {}

    def read_new(self) -> None:
        """While Trino is down, they are left for the next call."""
        with suppress(HexlakeError):
            for side, through in complete_through(self._bench.schema()).items():
                minutes = range(self._next[side], int(through.timestamp()) // 60 + 1)
                found = stored_rows(self._bench, side, minutes)
                # Afterwards, because a batch run logs a minute before it touches the rows.
                logged = f"SELECT {_MINUTE} FROM window_log WHERE side = '{side}'"
                for (minute,) in self._bench.query(f"{logged} AND writer = 'batch'"):
                    found.pop((side, minute), None)
                self.rows |= found
                self._next[side] = max(minutes.start, minutes.stop)


def stored_rows(bench: Bench, side: str, minutes: range) -> dict[Minute, Rows]:
    found: dict[Minute, Rows] = {(side, minute): defaultdict(dict) for minute in minutes}
    for minute, product, cell, *values in bench.query(
        f"SELECT {_MINUTE}, product, cell, {', '.join(NAMES)} FROM features "
        f"WHERE side = '{side}' AND window_end BETWEEN FROM_UNIXTIME({60 * minutes.start}) "
        f"AND FROM_UNIXTIME({60 * (minutes.stop - 1)})"
    ):
        rows = found[side, minute][product]
        rows[cell] = np.full(len(NAMES), np.nan) if cell in rows else np.array(values)  # doubled
    return found


def stored_events(bench: Bench, condition: str = "TRUE") -> Counter[Event]:
    millis = "CAST(ROUND(1000 * TO_UNIXTIME(event_time)) AS BIGINT)"
    query = f"SELECT side, {millis}, product, actor_id, cell FROM events WHERE {condition}"
    return Counter(Event(*row) for row in bench.query(query))


def wrong_rows(found: Mapping[Minute, Rows], expected: BruteForce) -> int:
    """Those that are missing, extra, doubled or different."""
    wrong = 0
    for (side, minute), by_product in found.items():
        for product in {*PRODUCTS, *by_product}:
            rows, wanted = by_product[product], expected.rows(side, product, minute)
            wrong += sum(not are_equal(rows.get(c), wanted.get(c)) for c in {*rows, *wanted})
    return wrong


def wrong_lookups(answers: Iterable[Answer], on_time: BruteForce) -> int:
    rows, zeros = cache(on_time.rows), np.zeros(len(NAMES))
    return sum(
        not are_equal(a.values, rows(a.side, a.product, a.window_end).get(a.cell, zeros))
        for a in answers
    )
