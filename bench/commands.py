"""The fixed costs of commands and of a stream without input, beside those of the release."""

import statistics
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path

from bench.support.harness import CHECKOUT, Bench, chosen_size, own_stack, released_launcher, report
from bench.support.meters import cpu_seconds
from hexlake.base.console import say

# One event gives 1,261 cells a row in each of 32 minutes.
_ROWS_OF_AN_EVENT = 40_352


@dataclass(frozen=True)
class Size:
    #: 0 leaves the demo out.
    demos: int = 1
    warm_ups: int = 5
    loads: int = 5

    #: The stream settles for as long before it is measured.
    idle_seconds: int = 60


TINY = Size(demos=0, warm_ups=0, loads=1, idle_seconds=2)


@dataclass(frozen=True)
class Cost:
    seconds: float

    #: By service.
    cpu_seconds: Mapping[str, float]


def cost_of(bench: Bench, work: Callable[[], object]) -> Cost:
    before, began = cpu_seconds(bench.schema().stack), time.monotonic()
    work()
    seconds, after = time.monotonic() - began, cpu_seconds(bench.schema().stack)
    return Cost(seconds, {name: after[name] - before.get(name, 0) for name in after})


def timed(bench: Bench, *arguments: str) -> Cost:
    return cost_of(bench, lambda: bench.run(*arguments))


def load_one_event(bench: Bench, number: int) -> Cost:
    event = f"2024-03-01 {number:02}:10:00,48.85,2.35"
    (bench.folder / "one.csv").write_text(f"time,lat,lng\n{event}\n")
    return timed(bench, "load", "one.csv", "--side", "demand")


def median(costs: list[Cost]) -> Cost:
    middle = statistics.median_low(cost.seconds for cost in costs)
    return next(cost for cost in costs if cost.seconds == middle)


def measure(launcher: Path, size: Size) -> tuple[dict[str, Cost], list[object]]:
    """Returns the costs, and a checksum of each schema's features."""
    costs, schemas = {}, ["hexlake"]
    if size.demos:
        say("  Installing, with one load in another home")
        with own_stack(launcher) as bench:
            load_one_event(bench, 0)
            bench.run("map")
    with own_stack(launcher) as bench:
        if size.demos:
            say("  The demo")
            costs["demo"] = timed(bench, "demo")
            schemas.append("demo")
        say("  Loads")
        loads = [load_one_event(bench, number) for number in range(size.warm_ups + size.loads)]
        costs["load"] = median(loads[size.warm_ups :])
        costs["status"] = median([timed(bench, "status") for _ in range(min(3, size.loads))])
        query = "SELECT COUNT(*), CHECKSUM(ROW(window_end, cell, ring3_8min)) FROM {}.features"
        results = [tuple(bench.query(query.format(schema))[0]) for schema in schemas]
        if results[0][0] != len(loads) * _ROWS_OF_AN_EVENT:
            raise SystemExit(f"{len(loads)} events gave {results[0][0]:,} rows")

        say("  A stream and a publisher without input")
        live = bench.using(schema="idle")
        live.run("stream", "start")
        live.run("publish", "start")
        time.sleep(size.idle_seconds)
        costs["idle"] = cost_of(live, lambda: time.sleep(size.idle_seconds))
        if len(live.schema().stack.cluster().active_jobs("hexlake idle ")) != 2:
            raise SystemExit("The stream or the publisher has ended")
    return costs, list(results)


def main() -> None:
    size = chosen_size(__doc__, Size(), TINY)
    with released_launcher() as launcher:
        say("The release")
        old, old_results = measure(launcher, size)
    say("This checkout")
    new, new_results = measure(CHECKOUT / "hexlake", size)
    if old_results != new_results:
        raise SystemExit(f"The release stored {old_results}, and this checkout {new_results}")

    def cores(cost: Cost) -> float:
        return round(sum(cost.cpu_seconds.values()) / cost.seconds, 2)

    services = list(new["idle"].cpu_seconds)
    rows = [
        [
            task,
            name,
            round(cost.seconds, 1),
            *(round(cost.cpu_seconds.get(s, 0), 1) for s in services),
        ]
        for task in new
        for name, cost in (("release", old[task]), ("now", new[task]))
    ]
    names = {"load": "small_load_speedup", "demo": "demo_speedup", "status": "status_speedup"}
    figures = {
        **{names[t]: round(old[t].seconds / new[t].seconds, 2) for t in names if t in new},
        "idle_stream_cores": cores(new["idle"]),
        "released_idle_stream_cores": cores(old["idle"]),
    }
    report(["task", "program", "seconds", *(f"CPU {name}" for name in services)], rows, figures)


if __name__ == "__main__":
    main()
