"""Whether heap and state stay flat while a stream runs in real time."""

import argparse
import time
from statistics import mean

from bench.support.feeding import streaming
from bench.support.harness import Bench, own_stack, report
from bench.support.meters import live_heap_bytes
from hexlake.console import say
from hexlake.engines.cluster import Cluster
from hexlake.stream.job import active_job

_MINUTES_TO_FILL = 33

# Half way through a minute, so that each sample has as much of it open.
_SAMPLED_SECOND = 30


def sample(bench: Bench) -> tuple[int, int]:
    """The bytes of live heap and of the last checkpoint."""
    schema = bench.schema()
    job = active_job(schema) or {}
    checkpoint = Cluster(schema.stack.endpoints).last_checkpoint(job["jid"]) or {}
    return live_heap_bytes(schema.stack, "taskmanager-1"), checkpoint["state_size"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cities", type=int, default=2)
    parser.add_argument("--minutes", type=int, default=60, help="at least 40")
    options = parser.parse_args()
    samples = []
    with own_stack() as bench, streaming(bench, options.cities, 60 * options.minutes, 0.5) as end:
        while (due := time.time() + 60 - (time.time() - _SAMPLED_SECOND) % 60) < end:
            time.sleep(due - time.time())
            samples.append(sample(bench))
            say(f"Minute {len(samples)}: heap {samples[-1][0]:,}, state {samples[-1][1]:,}")
    full = samples[_MINUTES_TO_FILL:]
    first, last = full[: len(full) // 3], full[-(len(full) // 3) :]
    figures = {
        name: round(mean(s[column] for s in last) / mean(s[column] for s in first), 3)
        for column, name in enumerate(("heap_growth", "state_growth"))
    }
    rows = [[minute, *values] for minute, values in enumerate(samples, start=1)]
    report(["minute", "live heap", "state"], rows[4::5], figures)


if __name__ == "__main__":
    main()
