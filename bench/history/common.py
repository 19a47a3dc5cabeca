"""What both parts of the benchmark use."""

import time
from collections.abc import Iterable
from datetime import UTC, datetime
from typing import NamedTuple

from bench.support import cities
from bench.support.harness import Bench

FIRST_MINUTE = int(datetime(2024, 3, 1, 10, tzinfo=UTC).timestamp()) // 60


class Findings(NamedTuple):
    rows: list[list[object]]
    figures: dict[str, float]


def write_events(
    bench: Bench, load: list[cities.City], minutes: Iterable[int], per_actor: int
) -> str:
    """Returns the file's name. Minutes are counted from the first."""
    with (bench.folder / "events.jsonl").open("wb") as file:
        for minute in minutes:
            for _, message in cities.events(load, FIRST_MINUTE + minute, per_actor):
                file.write(message + b"\n")
    return "events.jsonl"


def seconds_of(bench: Bench, *arguments: str) -> float:
    began = time.monotonic()
    bench.run(*arguments)
    return time.monotonic() - began
