from dataclasses import dataclass

from bench.serving import all_in, beside_stream, publishing
from bench.support import cities
from bench.support.harness import Bench, chosen_size, own_stack, percentile, report
from hexlake.base.console import say

#: The rows of the table, and the figures.
Results = tuple[list[list[str]], dict[str, float]]


@dataclass(frozen=True)
class Size:
    #: With commas.
    parts: str = "rate,lookups,all_in"

    cities: int = 20
    history_minutes: int = 1

    #: For each of the two ways to look up.
    minutes: int = 5

    #: In the lake, for the publisher's rate.
    lake_minutes: int = 90

    #: The numbers of cities to try with everything running, until one holds.
    all_in_cities: str = "200,100,80"

    #: How many minutes of the maintained hour have all their events.
    all_in_hour_minutes: int = 60
    all_in_least_minutes: int = 10


TINY = Size(
    cities=1,
    minutes=1,
    lake_minutes=40,
    all_in_cities="1",
    all_in_hour_minutes=5,
    all_in_least_minutes=2,
)


def rate(bench: Bench, size: Size) -> Results:
    load = cities.first(size.cities)
    bench = bench.using(schema="rate").within(load)
    publishing.fill_lake(bench, load, size.lake_minutes)
    usual = publishing.rows_per_second(bench, from_counts=True)
    slower = publishing.rows_per_second(bench, from_counts=False)
    rows = [
        ["publishing from the counts", f"{usual:,.0f}", "rows/s"],
        ["publishing from stored rows", f"{slower:,.0f}", "rows/s"],
    ]
    return rows, {"publish_rows_per_s": round(usual), "publish_stored_rows_per_s": round(slower)}


def lookups(bench: Bench, size: Size) -> Results:
    bench = bench.within(cities.first(size.cities))
    run = beside_stream.measure(bench, size.cities, size.history_minutes, size.minutes)
    served = run.python.served_seconds() + run.http.served_seconds()
    rows = [
        ["from Python, p50 p90 p99 p99.9", _spread(run.python.milliseconds), "ms"],
        ["over HTTP, p50 p90 p99 p99.9", _spread(run.http.milliseconds), "ms"],
        ["each minute, until committed", _listed(run.committed_seconds), "s"],
        ["each minute, until served", _listed(served), "s"],
    ]
    return rows, {
        "lookup_p99_ms": round(percentile(run.python.milliseconds, 0.99), 2),
        "http_p99_ms": round(percentile(run.http.milliseconds, 0.99), 2),
        "served_p99_s": round(percentile(served, 0.99), 1),
        "committed_p99_s": round(percentile(run.committed_seconds, 0.99), 1),
    }


def everything(bench: Bench, size: Size) -> Results:
    rows = []
    for number in sorted(map(int, size.all_in_cities.split(",")), reverse=True):
        say(f"  {number} cities")
        load = cities.first(number)
        # A bucket of a rollup is summed in memory, with a row for each cell and product.
        with (
            bench.edited("service-config/trino/jvm.config", "-Xmx2G", "-Xmx5G"),
            bench.edited("service-config/trino/config.properties", "=1200MB", "=3500MB"),
        ):
            run = all_in.trial(bench, load, size.all_in_hour_minutes, size.all_in_least_minutes)
        slowest = max(run.timings.served_seconds(), default=0)
        rows += [
            [f"{number} cities, slowest minute", f"{slowest:.1f}", "s until served"],
            ["  lookups that were not ok", f"{run.timings.not_ok:,}", ""],
            ["  lookups, p50 p90 p99 p99.9", _spread(run.timings.milliseconds), "ms"],
            ["  maintain", f"{run.maintain_minutes:.1f}", "minutes"],
            *([f"  {name}", f"{n:.2f}", "cores"] for name, n in run.cores.items() if n >= 0.01),
        ]
        if run.holds:
            return rows, {"cities_all_in": number, "feed_cores": round(run.cores["feed"], 2)}
    return rows, {"cities_all_in": 0}


def _spread(values: list[float]) -> str:
    return _listed([percentile(values, share) for share in (0.5, 0.9, 0.99, 0.999)])


def _listed(values: list[float]) -> str:
    return " ".join(f"{value:.1f}" for value in values)


def main() -> None:
    size = chosen_size("How fast features are published and looked up.", Size(), TINY)
    parts = {"rate": rate, "lookups": lookups, "all_in": everything}
    if not set(size.parts.split(",")) <= parts.keys():
        raise SystemExit(f"--parts takes some of: {','.join(parts)}")
    results = []
    with own_stack() as bench:
        bench.run("up")
        for name in size.parts.split(","):
            say(f"{name} ...")
            results.append(parts[name](bench, size))
            say(f"  {results[-1][1]}")
    report(
        ["measure", "value", "unit"],
        [row for rows, _ in results for row in rows],
        {name: value for _, figures in results for name, value in figures.items()},
    )


if __name__ == "__main__":
    main()
