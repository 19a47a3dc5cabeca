"""What the publisher's SQL takes from the settings."""

import math
from collections.abc import Mapping
from datetime import datetime

from hexlake.base.durations import parse_duration
from hexlake.base.period import MINUTE
from hexlake.base.templates import SqlFragment, Value
from hexlake.lake.schema import Schema

# Of eight. One more is being filled, and one waits to be emptied.
_SLOTS_ALIVE = 6

_CELLS_PER_BLOCK = 49
_MOST_BATCH_BYTES = 2 << 20

# A batch becomes a few statements of many rows, and a store that hangs counts as failed.
_DRIVER_OPTIONS = "reWriteBatchedInserts=true&socketTimeout=60"


def publishing_placeholders(schema: Schema) -> dict[str, Value]:
    settings = schema.project.settings
    time_to_live = parse_duration(settings.time_to_live)
    # The digests of events tell whether a minute is stale, and whether its side is silent.
    digest_minutes = max(schema.features.windows[-1], settings.silent_minutes)
    block_bytes = _CELLS_PER_BLOCK * 4 * len(schema.features.features)
    return {
        "online_options": _DRIVER_OPTIONS,
        "publish_parallelism": settings.publish_parallelism,
        "publish_batch_rows": settings.publish_batch_rows,
        "publish_batch_blocks": min(settings.publish_batch_rows, _MOST_BATCH_BYTES // block_bytes),
        "silent_minutes": settings.silent_minutes,
        "late_tolerance": settings.late_tolerance,
        "window_lengths": ",".join(map(str, schema.features.windows)),
        "ttl_seconds": int(time_to_live.total_seconds()),
        "digest_minutes": digest_minutes,
        "digest_seconds": int((time_to_live + (digest_minutes + 8) * MINUTE).total_seconds()),
        "slot_minutes": math.ceil((time_to_live / MINUTE + 2) / _SLOTS_ALIVE),
    }


def run_placeholders(
    schema: Schema, run: int, first_windows: Mapping[str, datetime], refilled_at: int = 0
) -> dict[str, Value]:
    """For the job. `first_windows` has the `window_end` at which each side begins."""
    tells_arrival = "arrival" in schema.project.read("sql/pipeline/publish/sources.sql")
    return {
        **publishing_placeholders(schema),
        "firsts": [
            {"side": side, "time": time, "minute": int(time.timestamp()) // 60}
            for side, time in first_windows.items()
        ],
        # These two are for the edited files of projects from version 0.1.0.
        **{f"{side}_from": time for side, time in first_windows.items()},
        "arrival": SqlFragment("arrival" if tells_arrival else "'on time'"),
        "refilled_at_ms": refilled_at,
        "from": min(first_windows.values()),
        "run": run,
    }
