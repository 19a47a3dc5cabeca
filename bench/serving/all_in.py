"""Whether the machine carries so many cities by the wall clock, with everything running.

The stream first catches up with the last two hours. The earlier is maintained at once, which leaves
its hourly rollup to the next round, as late events always do. A thin minute has one event of each
actor, which gives the same rows as fifteen. From then on, the feed is whole and in real time, and
the hour's `maintain`, the publisher and lookups run beside the stream.
"""

import time
from collections import deque
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from itertools import count
from multiprocessing import get_context
from threading import Event

from bench.pipeline.capacity import await_minute
from bench.serving import lookups
from bench.support import cities
from bench.support.feeding import ONE_LATE_IN, fill_all_but_late, send_late, sender_for
from bench.support.harness import Bench
from bench.support.meters import cpu_seconds
from hexlake.base.console import say

_MILLIS_LATE = 90_000
_SECONDS_BETWEEN_BURSTS = 0.05
_SECONDS_TO_COMMIT = 25


@dataclass(frozen=True)
class Trial:
    timings: lookups.Timings
    minutes: float
    maintain_minutes: float

    #: Those of the maintained hour that had all their events.
    hour_minutes: int

    #: By service, and of the feed.
    cores: dict[str, float]

    @property
    def holds(self) -> bool:
        """Every minute was served before the next ended, and `maintain` kept up with the feed."""
        served = self.timings.served_seconds()
        is_timely = len(served) >= int(self.minutes) - 1 and max(served, default=60) < 60
        return is_timely and not self.timings.not_ok and self.maintain_minutes < self.hour_minutes


def trial(bench: Bench, load: list[cities.City], hour_minutes: int, least_minutes: int) -> Trial:
    """It lasts as long as `maintain` does.

    With `hour_minutes` below 60, only the end of the maintained hour has whole minutes, and the
    hour before has no others. `maintain` then has that much less time for more than that share.
    """
    bench = bench.using(schema=f"all_in_{len(load)}").within(load)
    first_live = _catch_up(bench, load, hour_minutes)
    stack, context = bench.schema().stack, get_context("spawn")
    with context.Manager() as shared, ProcessPoolExecutor(1, context) as pool:
        over = shared.Event()
        feed = pool.submit(_feed, bench, load, first_live, over)
        try:
            bench.run("stream", "start", "--clock", "wall")
            time.sleep(max(0, 60 * (first_live + 1) - time.time()))
            await_minute(bench, int(time.time() // 60))
            bench.run("publish", "start")
            lookups.await_catching_up(bench, load[0])
            with lookups.through_python(bench) as ask, lookups.looking_up(ask, load) as timings:
                began, before = time.time(), cpu_seconds(stack)
                say(bench.run("maintain"))
                maintained = time.time()
                time.sleep(max(0, began + 60 * least_minutes - maintained))
                seconds, after = time.time() - began, cpu_seconds(stack)
        finally:
            over.set()
        cores = {name: (after[name] - used) / seconds for name, used in before.items()}
        cores["feed"] = feed.result()
    bench.run("publish", "stop")
    bench.run("stream", "stop")
    if not bench.query("SELECT 1 FROM features_hourly LIMIT 1"):
        raise SystemExit("No hour was rolled up")
    return Trial(timings, seconds / 60, (maintained - began) / 60, hour_minutes, cores)


def _catch_up(bench: Bench, load: list[cities.City], hour_minutes: int) -> int:
    """Leaves a stopped stream, and returns the first minute that it lacks."""
    hour_end = int(time.time() // 3600) * 60
    hour_start = hour_end - 60
    sender, _ = sender_for(bench)
    # One event before an hour has all its minutes covered, so that it is rolled up.
    sender.send(next(cities.events(load[:1], hour_start - 61))[1], 0)
    sender.flush()
    bench.run("stream", "start", "--clock", "data")
    _stream(bench, load, range(hour_start - hour_minutes, hour_start), per_actor=1)
    time.sleep(_SECONDS_TO_COMMIT)
    bench.run("maintain")
    _stream(bench, load, range(hour_start, hour_end - hour_minutes), per_actor=1)
    _stream(bench, load, range(hour_end - hour_minutes, hour_end), cities.EVENTS_PER_ACTOR_MINUTE)
    minute = hour_end
    while minute < (now := int(time.time() // 60)):
        _stream(bench, load, range(minute, now), per_actor=1)
        minute = now
    bench.run("stream", "stop")
    return minute


def _stream(bench: Bench, load: list[cities.City], minutes: range, per_actor: int) -> None:
    """The late events follow once the last of these minutes has closed."""
    late = fill_all_but_late(bench, load, minutes, per_actor)
    await_minute(bench, minutes.stop)
    send_late(*sender_for(bench), late)


def _feed(bench: Bench, load: list[cities.City], first_minute: int, over: Event) -> float:
    """Sends each event when it is due, and returns the share of a core that this took."""
    sender, partitions = sender_for(bench)
    began, cpu_before = time.time(), time.process_time()
    for number, (millis, message) in enumerate(_with_late_ones(load, first_minute)):
        if number % 100 == 0 and (early := millis / 1000 - time.time()) > 0:
            time.sleep(max(early, _SECONDS_BETWEEN_BURSTS))
        if number % 2000 == 0 and over.is_set():
            break
        sender.send(message, number % len(partitions))
    sender.flush()
    return (time.process_time() - cpu_before) / (time.time() - began)


def _with_late_ones(load: list[cities.City], first_minute: int) -> Iterator[tuple[int, bytes]]:
    held: deque[tuple[int, bytes]] = deque()
    for minute in count(first_minute):
        for number, (millis, message) in enumerate(cities.events(load, minute)):
            if number % ONE_LATE_IN == 0:
                held.append((millis + _MILLIS_LATE, message))
            else:
                yield millis, message
            if held and held[0][0] <= millis:
                yield held.popleft()
