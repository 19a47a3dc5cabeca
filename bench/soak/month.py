"""One stream through a month by the data clock, with a round of `maintain` after each tenth."""

import re
import time
from statistics import median
from typing import NamedTuple

import httpx

from bench.support import cities
from bench.support.feeding import FIRST_MINUTE, close_minutes, sender_for
from bench.support.harness import Bench
from bench.support.meters import FEATURES_COMMITTER, Operators, live_heap_bytes
from hexlake.base.console import say
from hexlake.lake.live_jobs import active_stream

_CELLS = 19
_WITH_HEAP = ("taskmanager-1", "jobmanager", "gateway", "trino")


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
    for number in range(1, count + 1):
        commits = []
        while minute < FIRST_MINUTE + 1440 * days * number / count:
            for each in range(minute, minute := minute + minutes_per_commit):
                for _, message in cities.events(load, each, per_actor=1):
                    sender.send(message, each % len(partitions))
            close_minutes(bench, sender, minute)
            commits.append(_commit(bench, minute))
        bench.run("maintain")
        status = median(_status_seconds(bench) for _ in range(3 if number in (2, count) else 1))
        found.append(Tenth(median(commits), status, *_sizes(bench)))
        say(f"  {found[-1]}")
    bench.run("stream", "stop")
    [(events, stale)] = bench.query(
        "SELECT (SELECT COUNT(*) FROM events), COUNT_IF(is_stale) FROM coverage"
    )
    if events != (minute - FIRST_MINUTE) * len(list(load[0].actors(0))) or stale:
        raise SystemExit(f"{events:,} events are stored, and {stale:,} minutes are stale")
    return found


def _commit(bench: Bench, minute: int) -> float:
    """Commits the windows up to a minute. Returns Iceberg's own time for the commit before."""
    schema = bench.schema()
    cluster, operators = schema.stack.cluster(), Operators(schema.stack)
    while operators.watermark(FEATURES_COMMITTER) + 1 < 60_000 * minute:
        time.sleep(0.1)
    job, asked_at = (active_stream(schema) or {})["jid"], 1000 * time.time()
    cluster.trigger_checkpoint(job)
    while (cluster.last_checkpoint(job) or {})["trigger_timestamp"] < asked_at - 1:
        time.sleep(0.05)
    url = schema.stack.endpoints.url("taskmanager-1-metrics")
    metrics = httpx.get(url, trust_env=False, timeout=120).text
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
