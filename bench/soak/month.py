"""One stream through a month by the data clock, with a round of `maintain` after each tenth."""

import re
import time
from statistics import median
from typing import NamedTuple

from bench.support import cities
from bench.support.feeding import FIRST_MINUTE, checkpoint_through, close_minutes, sender_for
from bench.support.harness import Bench
from bench.support.meters import Operators, live_heap_bytes
from hexlake.base.console import say

_CELLS = 19
_WITH_HEAP = ("taskmanager-1", "jobmanager", "gateway", "trino")

# In the two tenths that are compared. One `status` may take a third longer than the next.
_STATUS_SAMPLES = 9


class Tenth(NamedTuple):
    #: The median, of the slowest table.
    commit_ms: float
    status_s: float
    metadata_bytes: int
    heap_bytes: int


def tenths(bench: Bench, days: float, minutes_per_commit: int, count: int = 10) -> list[Tenth]:
    """Nothing expires but snapshots, and those at once, since an hour here takes a second."""
    load = [cities.City.numbered(0, _CELLS)]
    bench = bench.using(schema="month", keep_snapshots="0s", keep_orphans="0s").within(load)
    sender, partitions = sender_for(bench)
    bench.run("stream", "start", "--clock", "data")
    minute, found = FIRST_MINUTE, []

    def commit() -> float:
        nonlocal minute
        for each in range(minute, minute := minute + minutes_per_commit):
            for _, message in cities.events(load, each, per_actor=1):
                sender.send(message, each % len(partitions))
        close_minutes(bench, sender, minute)
        checkpoint_through(bench, minute)
        return _commit_millis(bench)

    for number in range(1, count + 1):
        commits = [commit()]
        while minute < FIRST_MINUTE + 1440 * days * number / count:
            commits.append(commit())
        bench.run("maintain")
        sizes, statuses = _sizes(bench), []
        for _ in range(min(_STATUS_SAMPLES, len(commits)) if number in (2, count) else 1):
            commit()  # as beside a real stream, nothing that Trino has kept is still the newest
            statuses.append(_status_seconds(bench))
        found.append(Tenth(median(commits), median(statuses), *sizes))
        say(f"  {found[-1]}, with `status` from {min(statuses)} to {max(statuses)} s")
    bench.run("stream", "stop")
    [(events, stale)] = bench.query(
        "SELECT (SELECT COUNT(*) FROM events), COUNT_IF(is_stale) FROM coverage"
    )
    if events != (minute - FIRST_MINUTE) * len(list(load[0].actors(0))) or stale:
        raise SystemExit(f"{events:,} events are stored, and {stale:,} minutes are stale")
    return found


def _commit_millis(bench: Bench) -> float:
    """Iceberg's own time for the last commit that has ended."""
    metrics = Operators(bench.schema().stack).scrape()
    return max(map(float, re.findall(r"lastCommitDurationMs\{.*\} (\S+)", metrics)))


def _status_seconds(bench: Bench) -> float:
    began = time.monotonic()
    bench.run("status")
    return round(time.monotonic() - began, 2)


def _sizes(bench: Bench) -> tuple[int, int]:
    stack = bench.schema().stack
    files = stack.home.data("minio").glob("hexlake/lake/month/*/metadata/**/*")
    return (
        sum(file.stat().st_size for file in files if file.is_file()),
        sum(live_heap_bytes(stack, service) for service in _WITH_HEAP),
    )
