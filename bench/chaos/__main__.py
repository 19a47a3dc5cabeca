import random
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

import psutil

from bench.chaos import comparing, faults
from bench.chaos.brute_force import BruteForce
from bench.chaos.feed import SIDES, Feed
from bench.chaos.watching import Watcher
from bench.support.cities import City
from bench.support.harness import Bench, chosen_size, own_stack, percentile, report
from hexlake.base.console import say
from hexlake.services.ports import choose_port

_CELLS = 100
_MOST_SECONDS_BETWEEN_ROUNDS = 10


@dataclass(frozen=True)
class Size:
    faults: int = 100
    most_at_once: int = 6
    seed: int = 1
    maintain_every: str = "10m"

    #: A file for what `hexlake run` says. Without one, that goes to standard error.
    log: str = ""


TINY = Size(faults=2, most_at_once=2)


@contextmanager
def supervised(bench: Bench, port: int, size: Size) -> Iterator[psutil.Process]:
    flags = f"--port={port}", f"--metrics-port={choose_port(port + 1, [port])}"
    with (
        open(size.log or "/dev/stderr", "a") as log,  # noqa: PTH123
        bench.start(
            ["run", *flags, f"--maintain-every={size.maintain_every}"], log, log
        ) as process,
    ):
        try:
            yield psutil.Process(process.pid)
        finally:
            process.terminate()
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, "hexlake run")


def main() -> None:
    size = chosen_size("Random faults under `hexlake run`.", Size(), TINY)
    city, chance, port = City.numbered(0, _CELLS), random.Random(size.seed), choose_port(28000, [])
    feed, watcher = Feed(city.cells, size.seed), Watcher(port, city.cells)
    rounds: list[tuple[list[str], float]] = []
    with own_stack() as plain:
        bench = plain.within([city])
        bench.run("up")
        first = int(time.time() // 60) + 1
        streamed = comparing.StreamedMinutes(bench, first)
        with supervised(bench, port, size) as supervisor, watcher.running():
            with feed.running(bench):
                watcher.await_fresh(time.time())
                while sum(len(done) for done, _ in rounds) < size.faults:
                    streamed.read_new()
                    time.sleep(chance.uniform(0, _MOST_SECONDS_BETWEEN_ROUNDS))
                    began, stack = time.time(), bench.schema().stack
                    done = faults.inflict(stack, supervisor, chance, size.most_at_once)
                    rounds.append((done, watcher.await_fresh(began)))
                    say(f"{rounds[-1][1]:4.0f} s after: {', '.join(done)}")
            watcher.await_fresh(time.time())
        bench.run("up")
        streamed.read_new()
        figures = _compare(bench, city, feed, watcher, streamed, first)
    seconds = [taken for done, taken in rounds for _ in done]
    figures |= {"faults": len(seconds), "recovery_p95_s": round(percentile(seconds, 0.95))}
    report(["faults", "seconds"], [[", ".join(done), round(s)] for done, s in rounds], figures)
    if any(figures[name] for name in figures if name.endswith(("_lost", "_doubled", "_wrong"))):
        raise SystemExit("Something was lost, doubled or wrong")


def _compare(
    bench: Bench,
    city: City,
    feed: Feed,
    watcher: Watcher,
    streamed: comparing.StreamedMinutes,
    first: int,
) -> dict[str, int]:
    """The streamed minutes with the events that were on time, and after a backfill with all."""
    stored, late = comparing.stored_events(bench), comparing.stored_events(bench, "is_late")
    [(rejected,)] = bench.query("SELECT COUNT(*) FROM rejected_events")
    on_time = BruteForce(city.cells, (feed.events - late).elements())
    wrong = comparing.wrong_rows(streamed.rows, on_time)
    bench.run("backfill")
    everything = BruteForce(city.cells, feed.events.elements())
    minutes = range(first, max(minute for _, minute in streamed.rows))
    for side in SIDES:
        wrong += comparing.wrong_rows(comparing.stored_rows(bench, side, minutes), everything)
    return {
        "events": feed.events.total(),
        "events_late": late.total(),
        "events_lost": (feed.events - stored).total() + max(0, feed.broken - rejected),
        "events_doubled": (stored - feed.events).total() + max(0, rejected - feed.broken),
        "minutes_compared": len(streamed.rows),
        "rows_wrong": wrong,
        "lookups": len(watcher.answers),
        "lookups_stale": sum(answer.status == "stale" for answer in watcher.answers),
        "lookups_wrong": comparing.wrong_lookups(watcher.answers, on_time),
    }


if __name__ == "__main__":
    main()
