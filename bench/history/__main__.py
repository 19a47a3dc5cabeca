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
    results = []
    if "training" in size.parts:
        results.append(
            training.measure(size.cities, size.minutes, size.labels, size.labels_for_memory)
        )
    if "growth" in size.parts:
        results.append(growth.measure(size.events, size.times, size.rounds))
    report(
        ["task", "case", "seconds"],
        [row for result in results for row in result.rows],
        {key: value for result in results for key, value in result.figures.items()},
    )


main()
