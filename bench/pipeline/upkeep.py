"""What `maintain` costs for an hour with late events, beside the cost of streaming that hour."""

import resource
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from bench.pipeline.capacity import await_minute
from bench.support import cities
from bench.support.feeding import (
    FIRST_MINUTE,
    close_minutes,
    fill_all_but_late,
    send_late,
    sender_for,
)
from bench.support.harness import Bench
from bench.support.meters import cpu_seconds


@dataclass(frozen=True)
class Upkeep:
    """CPU seconds by process."""

    streaming: dict[str, float]
    maintaining: dict[str, float]


def measure(bench: Bench, load: list[cities.City]) -> Upkeep:
    """Of a second hour. The first fills the windows, and warms the engines up."""
    bench = bench.using(schema="upkeep").within(load)
    _stream_and_maintain(bench, load, range(FIRST_MINUTE + 28, FIRST_MINUTE + 60))
    return _stream_and_maintain(bench, load, range(FIRST_MINUTE + 60, FIRST_MINUTE + 120))


def _stream_and_maintain(bench: Bench, load: list[cities.City], minutes: range) -> Upkeep:
    sender, partitions = sender_for(bench)
    late = fill_all_but_late(bench, load, minutes)
    with _cpu_used(bench) as streaming:
        bench.run("stream", "start", "--clock", "data")
        await_minute(bench, minutes.stop)
        send_late(sender, partitions, late)
        close_minutes(bench, sender, minutes.stop + 1)
        await_minute(bench, minutes.stop + 1)
        bench.run("stream", "stop")
    with _cpu_used(bench) as maintaining:
        report = bench.run("maintain")
    [(stored_late, stale)] = bench.query(
        "SELECT SUM(late_count), COUNT_IF(is_stale AND is_stored) FROM window_status"
    )
    if stored_late < len(late) or stale or " 0 stale" in report or " 0 buckets" in report:
        raise SystemExit(
            f"{stored_late} events were late, and {stale} minutes are stale:\n{report}"
        )
    return Upkeep(streaming, maintaining)


@contextmanager
def _cpu_used(bench: Bench) -> Iterator[dict[str, float]]:
    """By the services, and by the commands with their dbt."""

    def so_far() -> dict[str, float]:
        commands = resource.getrusage(resource.RUSAGE_CHILDREN)
        return {**cpu_seconds(stack), "commands": commands.ru_utime + commands.ru_stime}

    stack = bench.schema().stack
    used: dict[str, float] = {}
    before = so_far()
    yield used
    used.update({name: seconds - before[name] for name, seconds in so_far().items()})
