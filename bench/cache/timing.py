"""Runs each query on every catalog in turn, and adds up what it cost."""

import re
import time
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import httpx

from bench.cache import catalogs
from bench.cache.proxy import Read, SlowProxy
from bench.cache.workload import Query
from bench.support.harness import Bench
from hexlake.base.statements import split

_UNITS = {"ns": 1e-9, "us": 1e-6, "ms": 1e-3, "s": 1, "m": 60}
_WALLS = ("addInputWall", "getOutputWall", "finishWall", "blockedWall")


@dataclass
class Cost:
    seconds: float = 0
    planning_seconds: float = 0

    #: The wall time of the scan operators, over all their splits.
    scan_seconds: float = 0
    bytes_from_storage: int = 0


#: By catalog, then by chart. None stands for the analysts' scans.
Costs = dict[str, dict[str | None, Cost]]


class Timer:
    def __init__(self, bench: Bench, proxy: SlowProxy) -> None:
        names = catalogs.UNCACHED, catalogs.STOCK, catalogs.OURS
        self._clients = {name: catalogs.connect(bench, name) for name in names}
        self._order, self._proxy = list(names), proxy
        url = bench.schema().stack.endpoints.url("trino")
        self._http = httpx.Client(base_url=url, headers={"X-Trino-User": "bench"}, trust_env=False)
        self.costs: Costs = {}
        self.forget_costs()

        #: By all queries so far, whatever `forget_costs` does.
        self.uncached_reads: list[Read] = []

    def forget_costs(self) -> None:
        self.costs = {name: defaultdict(Cost) for name in self._clients}

    def run(self, queries: Iterable[Query]) -> None:
        for query in queries:
            self._order = [*self._order[1:], self._order[0]]
            first, *others = (self._run(catalog, query) for catalog in self._order)
            if any(rows != first for rows in others):
                raise SystemExit(f"The catalogs gave different rows for {query.sql}")

    def _run(self, catalog: str, query: Query) -> Counter[tuple[object, ...]]:
        [statement], cost = split(query.sql), self.costs[catalog][query.chart]
        self._proxy.reads.clear()
        began = time.monotonic()
        rows = list(self._clients[catalog].execute(statement).rows)
        cost.seconds += time.monotonic() - began
        stats = self._last_stats()
        scans = [each for each in stats["operatorSummaries"] if "Scan" in each["operatorType"]]
        cost.scan_seconds += sum(_seconds(scan[wall]) for scan in scans for wall in _WALLS)
        cost.planning_seconds += _seconds(stats["analysisTime"]) + _seconds(stats["planningTime"])
        cost.bytes_from_storage += sum(read.end - read.start for read in self._proxy.reads)
        if catalog == catalogs.UNCACHED:
            self.uncached_reads += self._proxy.reads
        return Counter(map(tuple, rows))

    def _last_stats(self) -> Any:
        last = max(query["queryId"] for query in self._http.get("/v1/query").json())
        while not (info := self._http.get(f"/v1/query/{last}").json())["finalQueryInfo"]:
            time.sleep(0.05)
        return info["queryStats"]


def _seconds(duration: str) -> float:
    [(number, unit)] = re.findall(r"([\d.]+)(\w+)", duration)
    return float(number) * _UNITS[unit]
