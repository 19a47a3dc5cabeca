"""The tables, and one seeded mix of dashboard queries and large scans."""

import random
from collections.abc import Iterator
from typing import NamedTuple

from bench.support.harness import Bench

HOURS = 24
DASHBOARD_HOURS = 4
_MEASURES = [f"m{number}" for number in range(16)]
_DASHBOARDS_PER_SCAN = 12

FILTER = {
    "databases": [
        {"name": "hexlake", "tables": [{"name": "recent", "maxCachedPartitions": DASHBOARD_HOURS}]}
    ]
}


class Query(NamedTuple):
    is_dashboard: bool
    sql: str


def create_tables(bench: Bench, rows_per_hour: int) -> int:
    """Two tables of random measures, at about 33 bytes a row. Returns their bytes."""
    bench.query("CREATE SCHEMA hexlake")
    noise = "FROM_BIG_ENDIAN_64(XXHASH64(TO_BIG_ENDIAN_64(16 * (n + 1000000 * hour) + {})))"
    measures = ", ".join(
        f"CAST({noise.format(number)} % 30000 AS INTEGER) AS {name}"
        for number, name in enumerate(_MEASURES)
    )
    rows = f"""
        SELECT FROM_UNIXTIME(3600 * hour, 'UTC') AS at, n % 50 AS zone, {measures}
        FROM TABLE(SEQUENCE(1, {rows_per_hour})) AS numbers (n)
        CROSS JOIN UNNEST(SEQUENCE({{}}, {{}})) AS hours (hour)"""
    partitioned = "WITH (partitioning = ARRAY['hour(at)'])"
    bench.query(f"CREATE TABLE recent {partitioned} AS {rows.format(0, 0)} WITH NO DATA")
    bench.query(f"CREATE TABLE archive {partitioned} AS SELECT * FROM recent")
    for table in ("recent", "archive"):
        for first in range(0, HOURS, 6):
            bench.query(f"INSERT INTO {table} {rows.format(first, first + 5)}")
    sizes = 'SELECT SUM(file_size_in_bytes) FROM "{}$files"'
    return sum(bench.query(sizes.format(table))[0][0] for table in ("recent", "archive"))


def mix(seed: int, rounds: int) -> Iterator[Query]:
    """`{}` stands for the catalog. Dashboards read a few measures of the newest hours."""
    chance = random.Random(seed)
    for _ in range(rounds):
        for _ in range(_DASHBOARDS_PER_SCAN):
            sums = ", ".join(f"SUM({name})" for name in chance.sample(_MEASURES, 3))
            since = 3600 * (HOURS - chance.randint(1, DASHBOARD_HOURS))
            yield Query(
                True,
                f"SELECT zone, {sums} FROM {{}}.hexlake.recent "
                f"WHERE at >= FROM_UNIXTIME({since}, 'UTC') GROUP BY zone ORDER BY zone",
            )
        table = chance.choice(["recent", "archive"])
        sums = ", ".join(f"SUM({name})" for name in chance.sample(_MEASURES, 12))
        yield Query(False, f"SELECT {sums} FROM {{}}.hexlake.{table}")
