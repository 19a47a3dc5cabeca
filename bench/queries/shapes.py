"""The tables, the queries that repeat, and the ad-hoc ones that never do."""

import random
from collections.abc import Iterator
from functools import partial
from itertools import repeat

from bench.queries.racing import Queries
from bench.support import cities
from bench.support.feeding import FIRST_MINUTE, start_of
from bench.support.harness import Bench
from bench.support.live_lake import LiveLake

REPEATED = {
    "scan": "SELECT cell, riders FROM places WHERE zone = 7 AND riders > 90",
    "aggregation": "SELECT zone, SUM(riders), COUNT(*) FROM places GROUP BY zone",
    "join": "SELECT name, SUM(riders) FROM places JOIN zones ON zone = id GROUP BY name",
}

#: About one minute of `features`, which the stream has committed by itself.
AD_HOC = {
    "ad-hoc scan": """
        SELECT cell, {first}, {second} FROM features
        WHERE window_end {in_minute} AND side = '{side}' AND product = '{product}'
            AND MOD(cell / 262144, 97) = {number}""",
    "ad-hoc aggregation": """
        SELECT product, COUNT(*), MAX({first}) FROM features
        WHERE window_end {in_minute} AND side = '{side}' AND {second} > {bound}
        GROUP BY product""",
    "ad-hoc join": """
        SELECT COUNT(*), MAX(d.{first}), MAX(s.{second}) FROM features AS d
        JOIN features AS s ON d.cell = s.cell
        WHERE d.window_end {in_minute} AND d.side = 'demand' AND d.product = '{product}'
            AND s.window_end {in_minute} AND s.side = 'supply' AND s.product = '{product}'
            AND d.{first} > {bound}""",
}

#: About a whole hour, where reading the rows takes most of the time.
LONG = {
    "ad-hoc hour": """
        SELECT product, COUNT(*), MAX({first}) FROM features
        WHERE window_end < {second_hour} AND side = '{side}' AND {second} > {bound}
        GROUP BY product""",
}

_TABLES = """
    CREATE TABLE places AS SELECT n AS cell, n % 20 AS zone, n * 37 % 101 AS riders
    FROM TABLE(SEQUENCE(1, 20000)) AS numbers (n);
    CREATE TABLE zones AS SELECT n AS id, FORMAT('zone %d', n) AS name
    FROM TABLE(SEQUENCE(0, 19)) AS numbers (n)"""
_SECOND_HOUR = FIRST_MINUTE + 60


def create_tables(bench: Bench, cells: int, minutes: int) -> None:
    """An hour of `features` in one go, and then so many minutes with a commit each."""
    lake = LiveLake(bench, cells)
    for step in [60, *[1] * minutes]:
        lake.advance(step)
    lake.bench.run("stream", "stop")
    bench.run("sql", _TABLES)


def shapes(bench: Bench, minutes: int) -> dict[str, Queries]:
    columns = [row[0] for row in bench.query("DESCRIBE features") if row[0].startswith("ring")]

    def ad_hoc(template: str, seed: str) -> Iterator[str]:
        chance = random.Random(seed)
        while True:
            first, second = chance.sample(columns, 2)
            minute = _SECOND_HOUR + chance.randint(1, minutes)
            yield template.format(
                first=first,
                second=second,
                # With `=`, Flink would cast the column, and so read every file.
                in_minute=f"BETWEEN {_literal(minute)} AND {_literal(minute)}",
                second_hour=_literal(_SECOND_HOUR),
                side=chance.choice(["demand", "supply"]),
                product=chance.choice(list(cities.PRODUCTS)),
                number=chance.randrange(97),
                bound=f"{chance.randrange(1, 64) / 4096:.12e}",  # exact in any type
            )

    return {
        **{name: _always(sql) for name, sql in REPEATED.items()},
        **{name: partial(ad_hoc, template) for name, template in (AD_HOC | LONG).items()},
    }


def _always(sql: str) -> Queries:
    return lambda _: repeat(sql)


def _literal(minute: int) -> str:
    return f"TIMESTAMP '{start_of(minute):%F %T}'"
