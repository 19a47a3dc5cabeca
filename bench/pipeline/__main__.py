from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeVar

from bench.pipeline import batch, capacity, declared, formats, rivals
from bench.support.cities import CELLS, first
from bench.support.harness import Bench, chosen_size, own_stack, report
from hexlake.base.console import say

Figures = TypeVar("Figures")

#: The rows of the table, and the figures.
Results = tuple[list[list[str]], dict[str, float]]


@dataclass(frozen=True)
class Size:
    #: With commas.
    parts: str = "default,declared,formats"

    cities: int = 400

    #: Of event time. A tenth of the cities run for `few_minutes`.
    minutes: int = 2
    few_minutes: int = 20
    largest_city_cells: int = 76_000

    #: For how long each rival is measured, on a topic with two cities of that size.
    seconds: float = 30
    race_city_cells: int = CELLS
    race_minutes: int = 600

    #: For each declared feature set. A window of a day must first be filled for each city.
    declared_cities: int = 2
    declared_city_cells: int = CELLS
    declared_minutes: int = 180

    #: For each format of records.
    format_events: int = 4_000_000
    format_rounds: int = 3


TINY = Size(
    cities=2,
    minutes=1,
    few_minutes=1,
    largest_city_cells=4000,
    seconds=0.5,
    race_city_cells=100,
    race_minutes=1500,
    declared_cities=1,
    declared_city_cells=100,
    declared_minutes=1,
    format_events=1000,
    format_rounds=1,
)


def measured(title: str, measure: Callable[..., Figures], *arguments: object) -> Figures:
    say(f"{title} ...")
    figures = measure(*arguments)
    say(f"  {figures}")
    return figures


def default_set(bench: Bench, size: Size) -> Results:
    few = max(1, size.cities // 10)
    say("Filling the rivals' topic")
    raced = rivals.fill_topic(bench, size.race_city_cells, size.race_minutes, size.seconds)
    compute = measured("Both forms, into a discarding sink", rivals.into_nothing, raced)
    end_to_end = measured("Both forms, into Iceberg", rivals.into_iceberg, raced)
    in_few, in_many = bench.using(schema="few"), bench.using(schema="many")
    small = measured(f"{few} cities", capacity.measure, in_few, first(few), size.few_minutes)
    writers = measured(
        "A batch run and PyArrow", batch.measure, in_few.within(first(few)), size.seconds
    )
    large = measured("All cities", capacity.measure, in_many, first(size.cities), size.minutes)
    shares = measured(
        "The largest city", capacity.shares_of_the_largest_city, bench, size.largest_city_cells
    )

    rows = [
        ["discarding sink, fast", f"{compute.fast:,.2f}", "city-minutes/s"],
        ["discarding sink, reference", f"{compute.reference:,.3f}", "city-minutes/s"],
        ["into Iceberg, fast", f"{end_to_end.fast:,.2f}", "city-minutes/s"],
        ["into Iceberg, reference", f"{end_to_end.reference:,.3f}", "city-minutes/s"],
        ["batch run", f"{writers.batch:,.0f}", "rows/s per core"],
        ["PyArrow", f"{writers.pyarrow:,.0f}", "rows/s per core"],
    ]
    for count, run in ((few, small), (size.cities, large)):
        rows += [
            [f"{count} cities, events", f"{run.events / run.seconds:,.0f}", "a second"],
            [f"{count} cities, rows", f"{run.rows / run.seconds:,.0f}", "a second"],
            [f"{count} cities, CPU", f"{run.cpu_per_city_minute:.3f}", "s per city-minute"],
        ]
    total = sum(large.cpu_seconds.values())
    rows += [[f"  of it {n}", f"{100 * s / total:.1f}", "%"] for n, s in large.cpu_seconds.items()]
    rows += [
        ["TaskManager, most resident", f"{large.resident_bytes / 1e9:.2f}", "GB"],
        ["features", f"{large.bytes_per_row:.1f}", "bytes a row"],
        ["events", f"{large.bytes_per_event:.1f}", "bytes a row"],
        ["largest city, by subtask", " ".join(f"{100 * s:.0f}" for s in shares), "% of rows"],
    ]
    figures = {
        "speedup_compute": round(compute.fast / compute.reference, 1),
        "speedup_end_to_end": round(end_to_end.fast / end_to_end.reference, 1),
        "share_of_parquet_limit": round(writers.batch / writers.pyarrow, 3),
        "cities_in_real_time": round(large.cities_in_real_time),
        "state_bytes_per_city": round(large.state_bytes / size.cities),
        "growth_10x": round(large.cpu_per_city_minute / small.cpu_per_city_minute, 2),
    }
    return rows, figures


def declared_sets(bench: Bench, size: Size) -> Results:
    load = (size.declared_cities, size.declared_city_cells, size.declared_minutes)
    costs = measured("Declared feature sets", declared.measure, bench, *load)
    runs = {"default set": costs.default, "a measure": costs.with_measure, "a day": costs.with_day}
    rows = []
    for name, run in runs.items():
        rows += [
            [f"{name}, CPU", f"{run.cpu_per_city_minute:.3f}", "s per city-minute"],
            [f"{name}, state", f"{run.state_bytes // size.declared_cities:,}", "bytes a city"],
        ]
    usual = costs.default.cpu_per_city_minute
    return rows, {
        "measure_cost": round(costs.with_measure.cpu_per_city_minute / usual, 2),
        "day_window_cost": round(costs.with_day.cpu_per_city_minute / usual, 2),
        "day_window_state_bytes_per_city": costs.with_day.state_bytes // size.declared_cities,
    }


def record_formats(bench: Bench, size: Size) -> Results:
    micros = measured("Formats", formats.measure, bench, size.format_events, size.format_rounds)
    rows = [[f"reading {name}, CPU", f"{cost:.2f}", "µs an event"] for name, cost in micros.items()]
    usual = micros.pop("json")
    return rows, {f"{name}_cost": round(cost / usual, 2) for name, cost in micros.items()}


def main() -> None:
    size = chosen_size("How much load this machine carries.", Size(), TINY)
    parts = {"default": default_set, "declared": declared_sets, "formats": record_formats}
    if not set(size.parts.split(",")) <= parts.keys():
        raise SystemExit(f"--parts takes some of: {','.join(parts)}")
    with own_stack() as bench:
        bench.run("up")
        results = [parts[name](bench, size) for name in size.parts.split(",")]
    report(
        ["measure", "value", "unit"],
        [row for rows, _ in results for row in rows],
        {name: value for _, figures in results for name, value in figures.items()},
    )


main()
