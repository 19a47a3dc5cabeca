"""Short queries on a stock Flink cluster, on ours, and on Trino."""

import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager, ExitStack, contextmanager
from dataclasses import dataclass
from statistics import median
from typing import Any

import yaml

from bench.support.harness import Bench, chosen_size, own_stack, report
from hexlake.base.console import say
from hexlake.base.errors import HexlakeError
from hexlake.base.statements import Statement, split
from hexlake.clients.flink_gateway import Gateway
from hexlake.clients.results import Result
from hexlake.clients.trino import Trino
from hexlake.services.short_queries import GATEWAY

SHAPES = {
    "scan": "SELECT cell, riders FROM places WHERE zone = 7 AND riders > 90",
    "aggregation": "SELECT zone, SUM(riders), COUNT(*) FROM places GROUP BY zone",
    "join": "SELECT name, SUM(riders) FROM places JOIN zones ON zone = id GROUP BY name",
}
_TABLES = """
    CREATE SCHEMA hexlake;
    CREATE TABLE places AS SELECT n AS cell, n % 20 AS zone, n * 37 % 101 AS riders
    FROM TABLE(SEQUENCE(1, 20000)) AS numbers (n);
    CREATE TABLE zones AS SELECT n AS id, FORMAT('zone %d', n) AS name
    FROM TABLE(SEQUENCE(0, 19)) AS numbers (n)"""
_CONFIG = "gateway-config/short-query/config.yaml"

# Stock Flink's blocking shuffle takes 16 MB of buffers for each task, and 32 clients would run
# out of them. So its TaskManager gets that much more memory than ours.
_STOCK_MEMORY = {
    "taskmanager.memory.process.size": "2048m",
    "taskmanager.memory.network.min": "400m",
    "taskmanager.memory.network.max": "400m",
}

Execute = Callable[[Statement], Result]
Connect = Callable[[], AbstractContextManager[Execute]]


@dataclass(frozen=True)
class Size:
    #: Of each shape and number of clients.
    seconds: float = 30
    most_clients: int = 32


TINY = Size(seconds=0.5, most_clients=4)


@dataclass(frozen=True)
class Run:
    median_ms: float
    per_second: float
    failed: int


def flink(bench: Bench, first: list[Statement]) -> Connect:
    @contextmanager
    def connect() -> Iterator[Execute]:
        with Gateway(bench.schema().stack.endpoints, GATEWAY).session() as session:
            session.run([*first, *split("USE lake.hexlake")])
            yield session.execute

    return connect


def trino(bench: Bench) -> Connect:
    @contextmanager
    def connect() -> Iterator[Execute]:
        yield Trino(bench.schema().stack.endpoints, "hexlake").execute

    return connect


def race(clients: list[Execute], sql: str, expected: list[Any], seconds: float) -> Run:
    """Each client repeats the query. Those that are under way at the end are waited for."""
    [statement] = split(sql)
    began = time.monotonic()

    def repeat(execute: Execute) -> list[float | None]:
        times: list[float | None] = []
        while (start := time.monotonic()) < began + seconds:
            try:
                if sorted(map(tuple, execute(statement).rows)) != expected:
                    raise SystemExit(f"Wrong rows for {sql}")
                times.append(time.monotonic() - start)
            except HexlakeError as error:
                say(f"  {error}")
                times.append(None)
        return times

    with ThreadPoolExecutor(len(clients)) as pool:
        times = [each for client in pool.map(repeat, clients) for each in client]
    good = [each for each in times if each is not None]
    elapsed = time.monotonic() - began
    return Run(1000 * median(good or [elapsed]), len(good) / elapsed, len(times) - len(good))


def measure(
    name: str, connect: Connect, expected: dict[str, list[Any]], size: Size
) -> dict[tuple[str, int], Run]:
    runs = {}
    with ExitStack() as sessions:
        clients = [sessions.enter_context(connect()) for _ in range(size.most_clients)]
        say(f"Warming up {name}")
        for shape, sql in SHAPES.items():
            race(clients[:4], sql, expected[shape], size.seconds / 2)
            race(clients, sql, expected[shape], 1)  # each session has now seen the query
        for count in sorted({1, 4, size.most_clients}):
            for shape, sql in SHAPES.items():
                runs[shape, count] = race(clients[:count], sql, expected[shape], size.seconds)
                say(f"  {shape}, {count} at once: {runs[shape, count]}")
    return runs


def main() -> None:
    size = chosen_size(__doc__, Size(), TINY)
    with own_stack() as bench:
        bench.run("sql", _TABLES)
        expected = {shape: sorted(map(tuple, bench.query(sql))) for shape, sql in SHAPES.items()}
        runs = {"Trino": measure("Trino", trino(bench), expected, size)}
        bench.run("sql", "--engine", "flink", "SELECT 1")
        runs["ours"] = measure("ours", flink(bench, []), expected, size)

        config, schema = bench.folder / _CONFIG, bench.schema()
        untuned = yaml.safe_load(config.read_text().partition("# === Tuning")[0])
        config.write_text(yaml.safe_dump(untuned | _STOCK_MEMORY))
        (bench.folder / "sql/queries/warm_up.sql").write_text("")
        bench.run("sql", "--engine", "flink", "SELECT 1")
        catalog = schema.project.statements("catalogs/flink-catalog.sql", schema.placeholders())
        runs["stock"] = measure("stock", flink(bench, catalog), expected, size)

    ours, stock = runs["ours"], runs["stock"]
    alone, crowded = ([(shape, count) for shape in SHAPES] for count in (1, size.most_clients))
    figures = {
        "latency_speedup": min(stock[key].median_ms / ours[key].median_ms for key in alone),
        "qps_speedup": min(
            ours[key].per_second / max(stock[key].per_second, 1e-3) for key in crowded
        ),
        "latency_vs_trino": max(
            ours[key].median_ms / runs["Trino"][key].median_ms for key in alone
        ),
        "failed_queries": sum(run.failed for run in ours.values()),
    }
    rows = [
        [*key, name, round(run[key].median_ms), round(run[key].per_second, 1), run[key].failed]
        for key in ours
        for name, run in runs.items()
    ]
    columns = ["shape", "clients", "engine", "median ms", "per second", "failed"]
    report(columns, rows, {name: round(value, 2) for name, value in figures.items()})


if __name__ == "__main__":
    main()
