"""Whether heap and state stay flat while a stream runs in real time."""

import time
from statistics import mean

from bench.support.feeding import streaming
from bench.support.harness import Bench
from bench.support.meters import live_heap_bytes
from hexlake.base.console import say
from hexlake.lake.live_jobs import active_stream


def growth(
    bench: Bench, cities: int, minutes: float, period: int, samples_to_fill: int
) -> dict[str, float]:
    """The last third of the samples with full windows, over the first third."""
    samples = []
    with streaming(bench, cities, 60 * minutes, 0.5) as end:
        while (due := time.time() + period - (time.time() - period / 2) % period) < end:
            time.sleep(due - time.time())
            samples.append(_sample(bench))
            say(f"Sample {len(samples)}: heap {samples[-1][0]:,}, state {samples[-1][1]:,}")
    full = samples[samples_to_fill:]
    if len(full) < 3:
        raise SystemExit("There are too few samples with full windows. Give more --minutes")
    first, last = full[: len(full) // 3], full[-(len(full) // 3) :]
    return {
        name: round(mean(s[column] for s in last) / mean(s[column] for s in first), 3)
        for column, name in enumerate(("heap_growth", "state_growth"))
    }


def _sample(bench: Bench) -> tuple[int, int]:
    """The bytes of live heap and of the last checkpoint."""
    schema = bench.schema()
    job = active_stream(schema) or {}
    checkpoint = schema.stack.cluster().last_checkpoint(job["jid"]) or {}
    return live_heap_bytes(schema.stack, "taskmanager-1"), checkpoint["state_size"]
