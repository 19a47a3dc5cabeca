import json
import re
import threading
import time
from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import httpx

from bench.cache import workload
from bench.cache.proxy import Read, SlowProxy
from bench.support.harness import CHECKOUT, Bench, chosen_size, own_stack, report
from hexlake.base.console import say
from hexlake.services.install import versions
from hexlake.services.install.java import java
from hexlake.services.install.tools import run_tool
from hexlake.services.install.trino import trino_home

WORKERS = 2
MEGABYTES_EACH = 24
PAGE_BYTES = 128 * 1024

_RIVALS = {
    "uncached": {"connector.name": "iceberg"},
    "stock": {
        "connector.name": "iceberg",
        "fs.cache.enabled": "true",
        "fs.cache.directories": "${ENV:CACHE_DIRECTORY}-stock",
        "fs.cache.max-sizes": f"{MEGABYTES_EACH}MB",
        "fs.cache.page-size": f"{PAGE_BYTES}B",
        # Its default of two would mean no affinity among two workers.
        "fs.cache.preferred-hosts-count": "1",
    },
    "ours": {
        "connector.name": "iceberg_cached",
        "cache.directory": "${ENV:CACHE_DIRECTORY}-ours",
        "cache.max-size": f"{MEGABYTES_EACH}MB",
        "cache.page-size": f"{PAGE_BYTES}B",
        "cache.filter-file": "${ENV:CACHE_FILTER}",
    },
}
_UNITS = {"ns": 1e-9, "us": 1e-6, "ms": 1e-3, "s": 1, "m": 60}


@dataclass(frozen=True)
class Size:
    rows_per_hour: int = 150_000
    rounds_to_warm_up: int = 4
    rounds: int = 10


TINY = Size(rows_per_hour=2000, rounds_to_warm_up=0, rounds=1)


@dataclass
class Run:
    """Of the dashboard queries, except for `seconds` and `results`."""

    scan_seconds: float = 0
    query_seconds: float = 0
    bytes_from_storage: int = 0
    seconds: float = 0
    results: list[Any] = field(default_factory=list)


def add_catalogs(bench: Bench, proxy: SlowProxy) -> None:
    catalogs = bench.folder / "catalogs"
    lake = (catalogs / "trino-catalog.properties").read_text()
    shared = re.sub(r"(?m)^(cache\.|connector\.name|s3\.endpoint).*", "", lake)
    (catalogs / "trino").mkdir()
    for name, own in _RIVALS.items():
        properties = {**own, "s3.endpoint": f"http://127.0.0.1:{proxy.server_address[1]}"}
        lines = [f"{key}={value}" for key, value in properties.items()]
        (catalogs / f"trino/{name}.properties").write_text("\n".join([shared, *lines]))
    (catalogs / "cache-filter.json").write_text(json.dumps(workload.FILTER))


def scan_seconds(trino: httpx.Client) -> float:
    """The wall time of the last query's scan operators, over all its splits."""
    while True:
        last = max(query["queryId"] for query in trino.get("/v1/query").json())
        info = trino.get(f"/v1/query/{last}").json()
        if info["finalQueryInfo"]:
            break
        time.sleep(0.02)
    walls = [
        re.findall(r"([\d.]+)(\w+)", operator[name])[0]
        for operator in info["queryStats"]["operatorSummaries"]
        for name in ("addInputWall", "getOutputWall", "finishWall", "blockedWall")
        if "Scan" in operator["operatorType"]
    ]
    return sum(float(number) * _UNITS[unit] for number, unit in walls)


def run_mix(bench: Bench, proxy: SlowProxy, catalog: str, seed: int, rounds: int) -> Run:
    run, url = Run(), bench.schema().stack.endpoints.url("trino")
    with httpx.Client(base_url=url, headers={"X-Trino-User": "hexlake"}, trust_env=False) as trino:
        for query in workload.mix(seed, rounds):
            earlier, began = len(proxy.reads), time.monotonic()
            run.results.append(bench.query(query.sql.format(catalog)))
            seconds = time.monotonic() - began
            run.seconds += seconds
            if query.is_dashboard:
                run.query_seconds += seconds
                run.scan_seconds += scan_seconds(trino)
                run.bytes_from_storage += sum(r.end - r.start for r in proxy.reads[earlier:])
    return run


def shadow_error(bench: Bench, uncached_reads: list[Read]) -> float:
    """The worst table's estimate, against the pages that the same queries read without a cache."""
    pages: dict[str, dict[tuple[str, int], int]] = defaultdict(dict)
    for read in uncached_reads:
        table = "recent" if "/recent" in read.path else "archive"
        for start in range(read.start - read.start % PAGE_BYTES, read.end, PAGE_BYTES):
            pages[table][read.path, start] = min(PAGE_BYTES, read.file_length - start)
    sql = (CHECKOUT / "sql/cache/tables.sql").read_text().replace("system.", "ours.system.")
    estimates = {row[1]: row[8] for row in bench.query(sql)}
    return float(max(abs(estimates[t] / sum(sizes.values()) - 1) for t, sizes in pages.items()))


def ring_moves() -> list[float]:
    jars, source = trino_home() / "plugin/iceberg/*", Path(__file__).with_name("RingMoves.java")
    output = run_tool([java(versions.TRINO_JAVA), "-cp", jars, source], "move keys on the ring")
    return [float(line) for line in output.split()[-3:]]


def main() -> None:
    size = chosen_size("Dashboards with no cache, with Trino's own, and with ours.", Size(), TINY)
    with own_stack() as bench:
        stack = bench.schema().stack
        stack.up(())
        proxy = SlowProxy(stack.endpoints.ports["minio"])
        threading.Thread(target=proxy.serve_forever, daemon=True).start()
        add_catalogs(bench, proxy)
        stack.up({"trino"}, trino_workers=WORKERS)
        bench.run("sql", "SELECT COUNT(*) FROM system.cache_nodes")
        say("Writing the tables")
        data_bytes = workload.create_tables(bench, size.rows_per_hour)
        runs: dict[str, Run] = {}
        reads: dict[str, list[Read]] = defaultdict(list)
        for seed, rounds in enumerate((size.rounds_to_warm_up, size.rounds)):
            for catalog in _RIVALS:
                say(f"{'Measuring' if seed else 'Warming up'} {catalog}")
                runs[catalog] = run_mix(bench, proxy, catalog, seed, rounds)
                reads[catalog] += proxy.reads
                proxy.reads.clear()
        error = shadow_error(bench, reads["uncached"])
    uncached = runs["uncached"]
    if any(run.results != uncached.results for run in runs.values()):
        raise SystemExit("The catalogs gave different results")

    hit_rates = {
        n: 1 - run.bytes_from_storage / uncached.bytes_from_storage for n, run in runs.items()
    }
    on_join, by_modulo, on_restart = ring_moves()
    say(f"{data_bytes / 2**20:.0f} MB of tables, and {WORKERS * MEGABYTES_EACH} MB of each cache")
    rows = [
        [
            name,
            *(round(s, 1) for s in (run.scan_seconds, run.query_seconds, run.seconds)),
            round(hit_rates[name], 3),
        ]
        for name, run in runs.items()
    ]
    figures = {
        "scan_time_vs_uncached": round(runs["ours"].scan_seconds / uncached.scan_seconds, 3),
        "hit_rate": round(hit_rates["ours"], 3),
        "hit_rate_stock": round(hit_rates["stock"], 3),
        "keys_moved_on_join": round(on_join, 3),
        "keys_moved_on_join_modulo": round(by_modulo, 3),
        "keys_moved_on_restart": on_restart,
        "shadow_error": round(error, 3),
    }
    report(["cache", "dashboard scans s", "dashboards s", "whole mix s", "hit rate"], rows, figures)


main()
