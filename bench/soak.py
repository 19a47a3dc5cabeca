"""Whether heap and state stay flat while a stream runs in real time."""

import time
from dataclasses import dataclass
from statistics import mean

from bench.support.feeding import streaming
from bench.support.harness import Bench, chosen_size, own_stack, report
from bench.support.meters import live_heap_bytes
from hexlake.base.console import say
from hexlake.lake.live_jobs import active_stream


@dataclass(frozen=True)
class Size:
    cities: int = 2
    minutes: float = 60

    #: One sample in the middle of each such period, so that each has as much of a minute open.
    sample_seconds: int = 60

    #: The first samples, in which the windows fill, are left out.
    samples_to_fill: int = 33


TINY = Size(cities=1, minutes=0.25, sample_seconds=3, samples_to_fill=0)


def sample(bench: Bench) -> tuple[int, int]:
    """The bytes of live heap and of the last checkpoint."""
    schema = bench.schema()
    job = active_stream(schema) or {}
    checkpoint = schema.stack.cluster().last_checkpoint(job["jid"]) or {}
    return live_heap_bytes(schema.stack, "taskmanager-1"), checkpoint["state_size"]


def main() -> None:
    size = chosen_size(__doc__, Size(), TINY)
    samples, period = [], size.sample_seconds
    with own_stack() as bench, streaming(bench, size.cities, 60 * size.minutes, 0.5) as end:
        while (due := time.time() + period - (time.time() - period / 2) % period) < end:
            time.sleep(due - time.time())
            samples.append(sample(bench))
            say(f"Sample {len(samples)}: heap {samples[-1][0]:,}, state {samples[-1][1]:,}")
    full = samples[size.samples_to_fill :]
    if len(full) < 3:
        raise SystemExit("There are too few samples with full windows. Give more --minutes")
    first, last = full[: len(full) // 3], full[-(len(full) // 3) :]
    figures = {
        name: round(mean(s[column] for s in last) / mean(s[column] for s in first), 3)
        for column, name in enumerate(("heap_growth", "state_growth"))
    }
    rows = [[number, *values] for number, values in enumerate(samples, start=1)]
    report(["sample", "live heap", "state"], rows[4::5], figures)


if __name__ == "__main__":
    main()
