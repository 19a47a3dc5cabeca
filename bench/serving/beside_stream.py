"""Lookups while cities are streamed and published in real time."""

import time
from dataclasses import dataclass

from bench.serving import lookups
from bench.support import cities
from bench.support.feeding import streaming
from bench.support.harness import Bench


@dataclass(frozen=True)
class Served:
    python: lookups.Timings
    http: lookups.Timings

    #: For each minute, from its end until its rows were committed, and so visible to Trino.
    committed_seconds: list[float]


def measure(bench: Bench, city_count: int, history_minutes: int, minutes: int) -> Served:
    """Each way of looking up gets so many minutes."""
    load, timings = cities.first(city_count), []
    with streaming(bench, city_count, 20, 0.05, history_minutes):
        bench.run("publish", "start")
        lookups.await_catching_up(bench, load[0])
        began = time.time()
        for way in (lookups.through_python, lookups.through_http):
            with way(bench) as ask, lookups.looking_up(ask, load) as timed:
                time.sleep(60 * minutes)
            if timed.not_ok or len(timed.served_seconds()) < minutes - 1:
                raise SystemExit(f"{timed.not_ok} lookups were not ok, of {timed.first_seen}")
            timings.append(timed)
        ended = time.time()
    bench.run("verify", "--online")
    bench.run("publish", "stop")
    commits = bench.query(
        'SELECT TO_UNIXTIME(committed_at) FROM "features$snapshots" '
        "WHERE ELEMENT_AT(summary, 'added-records') > '0'"
    )
    python, http = timings
    return Served(python, http, [at % 60 for (at,) in commits if began < at < ended])
