"""A stack of a benchmark's own, driven through the command line."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import takewhile
from pathlib import Path

from bench import cities
from hexlake.engines.kafka import Sender
from hexlake.lake.schema import Schema
from hexlake.project import Project
from hexlake.settings import Settings
from hexlake.stack.endpoints import Endpoints
from hexlake.stack.supervisor import Stack

CHECKOUT = Path(__file__).resolve().parent.parent


@dataclass(frozen=True)
class Bench:
    """`folder` is a project made by `init`, with its home inside."""

    folder: Path

    def run(self, schema: str, *arguments: str, **settings: str) -> str:
        env = {name: value for name, value in os.environ.items() if not name.startswith("HEXLAKE_")}
        env |= {f"HEXLAKE_{name.upper()}": value for name, value in settings.items()}
        result = subprocess.run(
            [sys.executable, "-m", "hexlake", "--schema", schema, *arguments],
            cwd=self.folder,
            env=env | {"PYTHONPATH": str(CHECKOUT / "src")},
            capture_output=True,
            text=True,
        )
        if result.returncode != 0:
            sys.exit(f"hexlake {' '.join(arguments)} failed:\n{result.stdout}{result.stderr}")
        return result.stdout

    def schema(self, name: str) -> Schema:
        return Schema(Stack(Project(self.folder, Settings(schema=name))))


@contextmanager
def own_stack() -> Iterator[Bench]:
    os.environ.pop("HEXLAKE_HOME", None)
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(Path(folder))
        bench.run("hexlake", "init", ".")
        try:
            yield bench
        finally:
            bench.run("hexlake", "down")


def send_in_real_time(endpoints: Endpoints, topic: str, city_count: int, end: float) -> int:
    """Sends each event at its own time until `end`, and returns how many there were."""
    load = [cities.City.numbered(number) for number in range(city_count)]
    sender = Sender(endpoints, topic)
    partitions = Settings().partitions
    events = cities.events(load, int(1000 * time.time()))
    sent = 0
    for millis, message in takewhile(lambda event: event[0] < 1000 * end, events):
        if (early := millis / 1000 - time.time()) > 0:
            time.sleep(max(early, 0.005))
        sender.send(message, sent % partitions)
        sent += 1
    sender.flush()
    return sent


def percentile(values: list[float], share: float) -> float:
    """By nearest rank, so always a value that was measured."""
    ordered = sorted(values)
    return ordered[min(len(ordered) - 1, int(share * len(ordered)))]
