"""What happens between two commits: people open the dashboard, and analysts scan."""

import random
from collections.abc import Iterator, Sequence
from typing import NamedTuple, TypeVar

from bench.support import cities
from bench.support.feeding import FIRST_MINUTE, start_of

#: As Superset sends them for service-config/superset/dashboard/, less the time since a minute.
_DASHBOARD = {
    "products": "SELECT product, SUM(demand) FROM recent_totals GROUP BY product",
    "over time": """
        SELECT window_end, SUM(demand), SUM(supply) FROM recent_totals
        WHERE product IN ('{product}') GROUP BY window_end""",
    "hot spots": """
        SELECT place, hex_id, area_name, demand, supply, shortage FROM hot_spots
        WHERE product IN ('{product}')""",
    "hexagons": """
        SELECT outline, hex_id, SUM(demand) FROM latest_hexagons
        WHERE product IN ('{product}') AND demand > 0 GROUP BY outline, hex_id""",
    "health": """
        SELECT side, complete_through, stale_minutes, recent_events, recent_late, recent_rejected
        FROM pipeline_health""",
}
_SCAN = """
    SELECT product, COUNT(*), {maxima} FROM {table}
    WHERE window_end > TIMESTAMP '{since:%F %T}' AND window_end <= TIMESTAMP '{until:%F %T}'
    GROUP BY product"""

#: Most popular first.
SCANNED = ("features", "features_15min", "features_hourly")

_T = TypeVar("_T")


class Query(NamedTuple):
    #: The chart, or None for an analyst's scan.
    chart: str | None
    sql: str


class Workload:
    def __init__(self, columns: dict[str, list[str]], views: int, scans: int) -> None:
        """Takes the value columns of each scanned table."""
        self._columns, self._views, self._scans = columns, views, scans
        self._chance = random.Random(1)

    def next_round(self, newest_minute: int) -> Iterator[Query]:
        visits = [self._view() for _ in range(self._views)]
        visits += [[self._scan(newest_minute)] for _ in range(self._scans)]
        self._chance.shuffle(visits)
        for visit in visits:
            yield from visit

    def _view(self) -> list[Query]:
        product = self._popular(list(cities.PRODUCTS))
        return [Query(chart, sql.format(product=product)) for chart, sql in _DASHBOARD.items()]

    def _scan(self, newest_minute: int) -> Query:
        """Of a few columns and hours. The newest hours are the most popular."""
        table = self._popular(SCANNED)
        columns = self._columns[table]
        chosen = sorted({self._popular(columns) for _ in range(6)})
        until = self._popular(range(newest_minute, FIRST_MINUTE, -60))
        hours = self._popular(range(1, 7 if table == "features" else 25))
        sql = _SCAN.format(
            maxima=", ".join(f"MAX({column})" for column in chosen),
            table=table,
            since=start_of(until - 60 * hours),
            until=start_of(until),
        )
        return Query(None, sql)

    def _popular(self, ranked: Sequence[_T]) -> _T:
        """By Zipf's law: the second is half as likely as the first."""
        return self._chance.choices(ranked, [1 / rank for rank in range(1, len(ranked) + 1)])[0]
