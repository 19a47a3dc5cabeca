from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeVar

from bench.pipeline import batch, capacity, declared, formats, peers, rivals, upkeep
from bench.support.cities import CELLS, City, first
from bench.support.harness import Bench, chosen_size, own_stack, released_launcher, report
from hexlake.base.console import say

Figures = TypeVar("Figures")

#: The rows of the table, and the figures.
Results = tuple[list[list[str]], dict[str, float]]


@dataclass(frozen=True)
class Size:
    #: With commas.
    parts: str = "capacity,rivals,peers,upkeep,release,declared,formats"

    cities: int = 400

    #: Of event time. A tenth of the cities run for `few_minutes`.
    minutes: int = 2
    few_minutes: int = 20
    largest_city_cells: int = 76_000

    #: For how long each rival is measured, on a topic with two cities of that size.
    seconds: float = 30
    race_city_cells: int = CELLS
    race_minutes: int = 600

    #: Of each topic. A multiple of the parallelism, as docs/performance.md advises.
    partitions: str = "4"

    #: Days of a city's buses, for `load` and the scripts. `peer_lines` cuts each day short.
    peer_days: int = 2
    peer_days_long: int = 14
    peer_lines: int = 50_000
    peer_rounds: int = 3

    #: For `maintain`.
    upkeep_cities: int = 20
    upkeep_city_cells: int = CELLS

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
    peer_days=1,
    peer_days_long=2,
    peer_lines=50,
    peer_rounds=1,
    upkeep_cities=1,
    upkeep_city_cells=100,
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


def both_forms(bench: Bench, size: Size) -> Results:
    say("Filling the rivals' topic")
    raced = rivals.fill_topic(bench, size.race_city_cells, size.race_minutes, size.seconds)
    compute = measured("Both forms, into a discarding sink", rivals.into_nothing, raced)
    end_to_end = measured("Both forms, into Iceberg", rivals.into_iceberg, raced)
    rows = [
        ["discarding sink, fast", f"{compute.fast:,.2f}", "city-minutes/s"],
        ["discarding sink, reference", f"{compute.reference:,.3f}", "city-minutes/s"],
        ["into Iceberg, fast", f"{end_to_end.fast:,.2f}", "city-minutes/s"],
        ["into Iceberg, reference", f"{end_to_end.reference:,.3f}", "city-minutes/s"],
    ]
    return rows, {
        "speedup_compute": round(compute.fast / compute.reference, 1),
        "speedup_end_to_end": round(end_to_end.fast / end_to_end.reference, 1),
    }


def whole_load(bench: Bench, size: Size) -> Results:
    few = max(1, size.cities // 10)
    in_few, in_many = bench.using(schema="few"), bench.using(schema="many")
    small = measured(f"{few} cities", capacity.measure, in_few, first(few), size.few_minutes)
    large = measured("All cities", capacity.measure, in_many, first(size.cities), size.minutes)
    writers = measured(
        "A batch run and PyArrow", batch.measure, in_few.within(first(few)), size.seconds
    )
    shares = measured(
        "The largest city", capacity.shares_of_the_largest_city, bench, size.largest_city_cells
    )

    rows = [
        ["batch run from events", f"{writers.from_events:,.0f}", "rows/s per core"],
        ["batch run from counts", f"{writers.from_counts:,.0f}", "rows/s per core"],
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
        ["largest city, by subtask", _percent(shares.rows), "% of rows"],
        ["its topic, by subtask", _percent(shares.records), "% of records"],
    ]
    figures = {
        "share_of_parquet_limit": round(writers.from_events / writers.pyarrow, 3),
        "share_of_parquet_limit_from_counts": round(writers.from_counts / writers.pyarrow, 3),
        "cities_in_real_time": round(large.cities_in_real_time),
        "state_bytes_per_city": round(large.state_bytes / size.cities),
        "growth_10x": round(large.cpu_per_city_minute / small.cpu_per_city_minute, 2),
    }
    return rows, figures


def _percent(counts: list[float]) -> str:
    return " ".join(f"{100 * count / sum(counts):.0f}" for count in counts)


def against_scripts(bench: Bench, size: Size) -> Results:
    rows, figures = [], {}
    lengths = {"": (size.peer_days, size.peer_rounds), "_long": (size.peer_days_long, 1)}
    for ending, (days, rounds) in lengths.items():
        # DuckDB is far behind SciPy already on the short file.
        scripts = peers.SCRIPTS[:1] if ending else peers.SCRIPTS
        race = measured(
            f"{days} days", peers.measure, bench, scripts, days, size.peer_lines, rounds
        )
        for program, seconds in race.seconds.items():
            what = f"s, and {race.bytes_per_row[program]:.1f} bytes a row"
            rows.append([f"{race.rows:,} rows by {program}", f"{seconds:.1f}", what])
        best = min(race.seconds[script] for script in scripts)
        figures[f"load_vs_best_peer{ending}"] = round(best / race.seconds["hexlake"], 2)
    return rows, figures


def late_hour(bench: Bench, size: Size) -> Results:
    load = [City.numbered(n, size.upkeep_city_cells) for n in range(size.upkeep_cities)]
    cpu = measured("An hour with late events", upkeep.measure, bench, load)
    streaming, maintaining = sum(cpu.streaming.values()), sum(cpu.maintaining.values())
    rows = [["streaming an hour, CPU", f"{streaming:.0f}", "s"]]
    rows += [
        [f"maintain, CPU of {n}", f"{s:.0f}", "s"] for n, s in cpu.maintaining.items() if s > 1
    ]
    return rows, {"maintain_share": round(maintaining / streaming, 2)}


def released(size: Size) -> Results:
    """By the same method, for comparing machines. A few cities warm the engines up."""
    with released_launcher() as launcher, own_stack(launcher) as unset:
        old = unset.using(partitions=size.partitions)
        for command in ("start", "stop"):  # its `up` leaves the broker out
            old.using(schema="empty").run("stream", command)
        capacity.measure(old.using(schema="few"), first(max(1, size.cities // 20)), 2)
        run = measured("The release", capacity.measure, old, first(size.cities), size.minutes)
    rows = [["the release, CPU", f"{run.cpu_per_city_minute:.3f}", "s per city-minute"]]
    return rows, {"released_cities_in_real_time": round(run.cities_in_real_time)}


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
    parts = {
        "capacity": whole_load,
        "rivals": both_forms,
        "peers": against_scripts,
        "upkeep": late_hour,
        "declared": declared_sets,
        "formats": record_formats,
    }
    chosen = size.parts.split(",")
    if not set(chosen) <= {*parts, "release"}:
        raise SystemExit(f"--parts takes some of: {','.join(parts)},release")
    results = [released(size)] if "release" in chosen else []
    if own := [parts[name] for name in chosen if name in parts]:
        with own_stack() as bench:
            bench.run("up")
            results += [part(bench.using(partitions=size.partitions), size) for part in own]
    report(
        ["measure", "value", "unit"],
        [row for rows, _ in results for row in rows],
        {name: value for _, figures in results for name, value in figures.items()},
    )


main()
