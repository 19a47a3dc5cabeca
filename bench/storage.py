"""What compaction and rollups save, on the hours of one city as a stream leaves them."""

import random
import time
from dataclasses import dataclass
from itertools import cycle
from statistics import median

from bench.support import cities
from bench.support.feeding import FIRST_MINUTE, checkpoint_through, fill, start_of
from bench.support.harness import Bench, chosen_size, own_stack, report
from hexlake.base.console import say
from hexlake.maintenance.tables import own_tables, table_sizes

DAYS_KEPT = {"events": 24, "features": 24, "features_15min": 80, "features_hourly": 365}


@dataclass(frozen=True)
class Size:
    hours: int = 6
    cells: int = cities.CELLS
    minutes_per_commit: int = 3

    #: Of reading, before and after.
    seconds: float = 30


TINY = Size(hours=2, cells=100, minutes_per_commit=20, seconds=1)


@dataclass(frozen=True)
class Reading:
    median_ms: float
    results: dict[int, int]


def stream_hours(bench: Bench, city: list[cities.City], size: Size) -> None:
    only_on_request = "SET 'execution.checkpointing.interval' = '1h';\n"
    with bench.edited("sql/pipeline/stream/session.sql", "", only_on_request):
        bench.run("stream", "start", "--clock", "data")
    for first in range(FIRST_MINUTE, FIRST_MINUTE + 60 * size.hours, size.minutes_per_commit):
        minutes = range(first, first + size.minutes_per_commit)
        fill(bench, city, minutes)
        checkpoint_through(bench, minutes.stop)
    bench.run("stream", "stop")


def read_histories(bench: Bench, cells: list[int], until: int, seconds: float) -> Reading:
    """Every column of every row of a cell. The first half of the time is the warm-up."""
    times: list[float] = []
    results: dict[int, int] = {}
    began = time.monotonic()
    for cell in cycle(cells):
        start = time.monotonic()
        if start > began + 2 * seconds and len(results) == len(cells) and times:
            break
        rows = bench.query(
            f"SELECT * FROM features WHERE cell = {cell} "
            f"AND window_end <= TIMESTAMP '{start_of(until)}'"
        )
        if start > began + seconds:
            times.append(time.monotonic() - start)
        results[cell] = hash(frozenset(map(tuple, rows)))
    return Reading(1000 * median(times), results)


def main() -> None:
    size = chosen_size(__doc__, Size(), TINY)
    city = [cities.City.numbered(0, size.cells)]
    cells, until = random.Random(1).sample(city[0].cells, 10), FIRST_MINUTE + 60 * size.hours
    with own_stack() as unbounded:
        bench = unbounded.within(city)
        (bench.folder / "catalogs/cache-filter.json").write_text('{"databases": []}')
        say(f"Streaming {size.hours} hours")
        stream_hours(bench, city, size)
        schema = bench.schema()
        streamed = table_sizes(schema, own_tables(schema))
        before = read_histories(bench, cells, until, size.seconds)
        say("Maintaining")
        began = time.monotonic()
        bench.run("maintain")
        say(f"  {time.monotonic() - began:.0f} s")
        compacted = table_sizes(schema, own_tables(schema))
        after = read_histories(bench, cells, until, size.seconds)
    rows_kept = all(compacted[t]["rows"] == streamed[t]["rows"] for t in ("events", "features"))
    if before.results != after.results or not rows_kept:
        raise SystemExit("Compaction changed the rows")

    def share(*tables: str) -> float:
        return sum(compacted[t]["bytes"] for t in tables) / sum(
            streamed[t]["bytes"] for t in tables
        )

    tiered = sum(days * compacted[table]["bytes"] for table, days in DAYS_KEPT.items())
    untiered = 365 * (streamed["events"]["bytes"] + streamed["features"]["bytes"])
    say(f"One cell's history: {before.median_ms:.0f} ms before, {after.median_ms:.0f} ms after")
    figures = {
        "compacted_share": round(share("events", "features"), 3),
        "compacted_share_features": round(share("features"), 3),
        "compacted_share_events": round(share("events"), 3),
        "tiered_share": round(tiered / untiered, 4),
        "cell_history_speedup": round(before.median_ms / after.median_ms, 2),
    }
    rows = [
        [
            *(table, compacted[table]["rows"]),
            *(
                sizes.get(table, {}).get(key)
                for sizes in (streamed, compacted)
                for key in ("files", "bytes")
            ),
        ]
        for table in DAYS_KEPT
    ]
    report(
        ["table", "rows", "files streamed", "bytes streamed", "files after", "bytes after"],
        rows,
        figures,
    )


if __name__ == "__main__":
    main()
