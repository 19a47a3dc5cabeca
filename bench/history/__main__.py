"""Training sets from the counts beside the release's, and commands on a growing history."""

from dataclasses import dataclass

from bench.history import growth, training
from bench.support.harness import chosen_size, report


@dataclass(frozen=True)
class Size:
    parts: str = "training,growth"
    cities: int = 4
    minutes: int = 60
    labels: int = 1_000_000
    labels_for_memory: int = 10_000_000

    #: Of the small history. The large one has so many times as much.
    events: int = 1_000_000
    times: int = 100
    rounds: int = 3


TINY = Size(cities=1, minutes=2, labels=500, labels_for_memory=500, events=5000, times=2, rounds=1)


def main() -> None:
    size = chosen_size(__doc__, Size(), TINY)
    rows, figures = [], {}
    if "training" in size.parts:
        found = training.measure(size.cities, size.minutes, size.labels, size.labels_for_memory)
        rows += found.rows
        figures |= found.figures
    if "growth" in size.parts:
        found = growth.measure(size.events, size.times, size.rounds)
        rows += found.rows
        figures |= found.figures
    report(["task", "case", "seconds"], rows, figures)


main()
