import argparse
from collections.abc import Callable
from typing import TypeVar

from bench.pipeline import batch, capacity, rivals
from bench.support import cities
from bench.support.harness import own_stack, report
from hexlake.console import say

Figures = TypeVar("Figures")


def measured(title: str, measure: Callable[..., Figures], *arguments: object) -> Figures:
    say(f"{title} ...")
    figures = measure(*arguments)
    say(f"  {figures}")
    return figures


def main() -> None:
    parser = argparse.ArgumentParser(description="How much load this machine carries.")
    parser.add_argument("--cities", type=int, default=400)
    parser.add_argument("--minutes", type=int, default=2, help="of event time, measured")
    options = parser.parse_args()
    few = options.cities // 10
    with own_stack() as bench:
        bench.run("up")
        say("Filling the rivals' topic")
        raced = rivals.fill_topic(bench)
        compute = measured("Both forms, into a discarding sink", rivals.into_nothing, raced)
        end_to_end = measured("Both forms, into Iceberg", rivals.into_iceberg, raced)
        in_few, in_many = bench.using(schema="few"), bench.using(schema="many")
        small = measured(f"{few} cities", capacity.measure, in_few, few, 10 * options.minutes)
        writers = measured(
            "A batch run and PyArrow", batch.measure, in_few.within(cities.first(few))
        )
        large = measured("All cities", capacity.measure, in_many, options.cities, options.minutes)
        shares = measured("The largest city", capacity.shares_of_the_largest_city, bench)

    rows = [
        ["discarding sink, fast", f"{compute.fast:,.2f}", "city-minutes/s"],
        ["discarding sink, reference", f"{compute.reference:,.3f}", "city-minutes/s"],
        ["into Iceberg, fast", f"{end_to_end.fast:,.2f}", "city-minutes/s"],
        ["into Iceberg, reference", f"{end_to_end.reference:,.3f}", "city-minutes/s"],
        ["batch run", f"{writers.batch:,.0f}", "rows/s per core"],
        ["PyArrow", f"{writers.pyarrow:,.0f}", "rows/s per core"],
    ]
    for count, run in ((few, small), (options.cities, large)):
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
        "state_bytes_per_city": round(large.state_bytes / options.cities),
        "growth_10x": round(large.cpu_per_city_minute / small.cpu_per_city_minute, 2),
    }
    report(["measure", "value", "unit"], rows, figures)


main()
