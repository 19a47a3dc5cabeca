"""Nothing piles up in the short-query cluster."""

import re
from concurrent.futures import ThreadPoolExecutor

import pytest

from support.lake import wait_for
from support.queries import client, jcmd

pytestmark = pytest.mark.slow

SERVICES = ("query-jobmanager", "query-taskmanager", "query-gateway")
TIMERS = re.compile(r"(\d+) +\d+ +\S*ScheduledFutureTask|(\d+) +\d+ +\S*Scheduler\$TaskHolder")


def levels(lake, service):
    """After a full collection."""
    histogram, heap = (
        jcmd(lake, service, f"GC.{each}") for each in ("class_histogram", "heap_info")
    )
    return {
        "heap": int(histogram.split()[-1]),
        "timers": sum(int(a or b) for a, b in TIMERS.findall(histogram)),
        "results": sum(map(int, re.findall(r"(\d+) +\d+ +\S*\.JobResult\n", histogram))),
        "threads": lake.processes(service)[0].num_threads(),
        "metaspace": 1024 * int(re.search(r"Metaspace +used (\d+)K", heap)[1]),
    }


def run_queries(lake, count):
    def session(first):
        with client(lake) as flink:
            flink.run(f"USE {lake.schema}")
            for number in range(first, first + 50):
                limit = number % 5  # some plans are new, and most are cached
                assert flink.run(f"SELECT COUNT(*) FROM numbers WHERE n <= {limit}") == [(limit,)]

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(session, range(0, count, 50)))


def test_2000_queries_leave_every_process_level(lake):
    lake.query(f"create schema {lake.schema}")
    lake.query("create table numbers as select n from unnest(sequence(1, 100)) as t (n)")
    lake.run("up", "--short-queries")
    run_queries(lake, 600)
    before = {service: levels(lake, service) for service in SERVICES}
    run_queries(lake, 2000)
    # A leak of one thread, timer or job result, or of 15 kB, in each query would exceed these.
    allowed = {"heap": 30e6, "metaspace": 15e6, "timers": 1000, "threads": 50, "results": 100}
    for service in SERVICES:

        def timers_have_run_out(service=service):
            return levels(lake, service)["timers"] < allowed["timers"]

        # Flink leaves the timeouts of answered calls to run out, which takes some minutes.
        wait_for(timers_have_run_out, 400, 10)
        after = levels(lake, service)
        grown = {name: after[name] - before[service][name] for name in allowed}
        assert [name for name in allowed if grown[name] >= allowed[name]] == [], (service, grown)
