import json
import re
import threading
from collections import defaultdict
from dataclasses import astuple, dataclass
from pathlib import Path

from bench.cache import catalogs
from bench.cache.catalogs import OURS, PAGE_BYTES, STOCK, UNCACHED
from bench.cache.proxy import Read, SlowProxy
from bench.cache.timing import Cost, Costs, Timer
from bench.cache.workload import SCANNED, Workload
from bench.support.harness import Bench, chosen_size, own_stack, report
from bench.support.live_lake import LiveLake
from hexlake.base.console import say
from hexlake.services.install import versions
from hexlake.services.install.java import java
from hexlake.services.install.tools import run_tool
from hexlake.services.install.trino import trino_home


@dataclass(frozen=True)
class Size:
    cells: int = 1000
    hours: int = 12

    #: Streamed after the last round of `maintain`, with a commit each.
    minutes: int = 5
    workers: int = 2
    megabytes_each: int = 24

    #: A round begins with a commit. The filter is advised before the last round of the warm-up.
    rounds_to_warm_up: int = 3
    rounds: int = 6
    views_per_round: int = 2
    scans_per_round: int = 4


TINY = Size(cells=50, hours=2, minutes=1, rounds_to_warm_up=2, rounds=1, views_per_round=1)


def fill(bench: Bench, size: Size) -> LiveLake:
    lake = LiveLake(bench, size.cells)
    for _ in range(size.hours):
        lake.advance(60)
    lake.advance(1)  # the stream's own hour is left alone
    lake.bench.run("maintain")
    lake.bench.run("dbt", "run")
    for _ in range(size.minutes):
        lake.advance(1)
    return lake


def start_catalogs(bench: Bench, size: Size) -> SlowProxy:
    proxy = SlowProxy(bench.schema().stack.endpoints.ports["minio"])
    threading.Thread(target=proxy.serve_forever, daemon=True).start()
    catalogs.configure(bench, proxy, size.megabytes_each)
    catalogs.share_tables(bench)
    bench.schema().stack.up({"trino"}, trino_workers=size.workers)
    for rival in (STOCK, UNCACHED):
        catalogs.copy_views(bench, rival)
    return proxy


def measure(lake: LiveLake, timer: Timer, size: Size) -> None:
    bench = lake.bench
    columns = {
        table: [row[0] for row in bench.query(f"DESCRIBE {table}") if row[0].startswith("ring")]
        for table in SCANNED
    }
    workload = Workload(columns, size.views_per_round, size.scans_per_round)
    for number in range(-size.rounds_to_warm_up, size.rounds):
        say("Warming up" if number < 0 else f"Round {number + 1}")
        if number == -1:
            (bench.folder / "catalogs/cache-filter.json").write_text(bench.run("cache", "advise"))
        if number == 0:
            timer.forget_costs()
        lake.advance(1)
        catalogs.share_tables(bench)
        timer.run(workload.next_round(lake.minute))


def working_sets(reads: list[Read]) -> dict[str, int]:
    """By table, the bytes of the distinct pages that were read."""
    pages: dict[str, dict[tuple[str, int], int]] = defaultdict(dict)
    for read in reads:
        [table] = re.findall(r"/(\w+)-\w+/data/", read.path)
        for start in range(read.start - read.start % PAGE_BYTES, read.end, PAGE_BYTES):
            pages[table][read.path, start] = min(PAGE_BYTES, read.file_length - start)
    return {table: sum(sizes.values()) for table, sizes in pages.items()}


def shadow_error(bench: Bench, exact: dict[str, int]) -> float:
    """Of the worst estimate among the scanned tables."""
    tables = json.loads(bench.run("cache", "status", "--json"))["tables"]
    estimates = {table["table_name"]: table["working_set_bytes"] for table in tables}
    return float(max(abs(estimates[name] / exact[name] - 1) for name in SCANNED if name in exact))


def ring_moves() -> dict[str, float]:
    jars, source = trino_home() / "plugin/iceberg/*", Path(__file__).with_name("RingMoves.java")
    output = run_tool([java(versions.TRINO_JAVA), "-cp", jars, source], "move keys on the ring")
    keys = "keys_moved_on_join", "keys_moved_on_join_modulo", "keys_moved_on_restart"
    return dict(zip(keys, map(float, output.split()[-3:]), strict=True))


def ratios(costs: Costs) -> dict[str, float]:
    """Of the dashboard's queries, where the key does not name the analysts."""
    charts = {
        name: Cost(*map(sum, zip(*(astuple(c) for chart, c in own.items() if chart), strict=True)))
        for name, own in costs.items()
    }
    ours, stock, uncached = charts[OURS], charts[STOCK], charts[UNCACHED]
    return {
        "whole_time_vs_stock": ours.seconds / stock.seconds,
        "whole_time_vs_uncached": ours.seconds / uncached.seconds,
        "scan_time_vs_uncached": ours.scan_seconds / uncached.scan_seconds,
        "hit_rate": 1 - ours.bytes_from_storage / uncached.bytes_from_storage,
        "hit_rate_stock": 1 - stock.bytes_from_storage / uncached.bytes_from_storage,
        "analysts_time_vs_stock": costs[OURS][None].seconds / costs[STOCK][None].seconds,
    }


def show(costs: Costs, figures: dict[str, float]) -> None:
    rows = [
        [
            chart or "analysts",
            name,
            *(round(s, 1) for s in (cost.seconds, cost.planning_seconds, cost.scan_seconds)),
            round(cost.bytes_from_storage / 1e6, 1),
        ]
        for chart in costs[OURS]
        for name, cost in ((name, own[chart]) for name, own in costs.items())
    ]
    columns = ["queries", "catalog", "whole s", "planning s", "scans s", "MB from storage"]
    report(columns, rows, {key: round(value, 3) for key, value in figures.items()})


def main() -> None:
    size = chosen_size("The dashboard with no cache, Trino's own, and ours.", Size(), TINY)
    with own_stack() as bench:
        say("Writing the tables")
        lake = fill(bench, size)
        timer = Timer(bench, start_catalogs(bench, size))
        measure(lake, timer, size)
        exact = working_sets(timer.uncached_reads)
        figures = ratios(timer.costs) | {
            "working_set_vs_cache": sum(exact.values())
            / 2**20
            / size.workers
            / size.megabytes_each,
            "shadow_error": shadow_error(bench, exact),
        }
    show(timer.costs, figures | ring_moves())


if __name__ == "__main__":
    main()
