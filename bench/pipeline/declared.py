"""What a measure and a window of a day cost, each against the default set on the same input."""

import json
from dataclasses import dataclass, replace

from bench.pipeline import capacity
from bench.support import cities
from bench.support.harness import Bench


@dataclass(frozen=True)
class Costs:
    default: capacity.Capacity
    with_measure: capacity.Capacity
    with_day: capacity.Capacity


def measure(bench: Bench, city_count: int, cells: int, minutes: int) -> Costs:
    """The day's run comes first. Filling its windows warms the engines up for all three."""
    load = [replace(cities.City.numbered(n, cells), has_fares=True) for n in range(city_count)]
    with_day = capacity.measure(bench.using(schema="daily", windows="5,60,1440"), load, minutes)
    default = capacity.measure(bench.using(schema="undeclared"), load, minutes)
    with bench.edited("hexlake.toml", "# [measures.fare]", "[measures.fare]"):
        measured = bench.using(schema="measured")
        with_measure = capacity.measure(measured, load, minutes)
        _check_last_fares(measured, load)
    return Costs(default, with_measure, with_day)


def _check_last_fares(bench: Bench, load: list[cities.City]) -> None:
    [(minute, cents)] = bench.query(
        "SELECT CAST(TO_UNIXTIME(window_end) / 60 AS BIGINT) - 1, "
        "SUM(CAST(100 * fare_sum_ring0_1min AS BIGINT)) "
        "FROM features GROUP BY window_end ORDER BY window_end DESC LIMIT 1"
    )
    messages = [json.loads(message) for _, message in cities.events(load, minute, per_actor=1)]
    if cents != (sent := sum(round(100 * message["fare"]) for message in messages)):
        raise SystemExit(f"The last minute's fares add up to {cents} cents, but {sent} were sent")
