"""What the publisher's SQL takes from the settings."""

import math
from collections.abc import Mapping
from datetime import datetime

from hexlake.base.durations import parse_duration
from hexlake.base.period import LONGEST_WINDOW, MINUTE
from hexlake.base.templates import Value
from hexlake.config.settings import SIDES, Settings

# Of eight. One more is being filled, and one waits to be emptied.
_SLOTS_ALIVE = 6

# A batch becomes a few statements of many rows, and a store that hangs counts as failed.
_DRIVER_OPTIONS = "reWriteBatchedInserts=true&socketTimeout=60"


def publishing_placeholders(settings: Settings) -> dict[str, Value]:
    time_to_live = parse_duration(settings.time_to_live)
    return {
        "online_options": _DRIVER_OPTIONS,
        "publish_parallelism": settings.publish_parallelism,
        "publish_batch_rows": settings.publish_batch_rows,
        "silent_minutes": settings.silent_minutes,
        "ttl_seconds": int(time_to_live.total_seconds()),
        "digest_seconds": int((time_to_live + LONGEST_WINDOW + 8 * MINUTE).total_seconds()),
        "slot_minutes": math.ceil((time_to_live / MINUTE + 2) / _SLOTS_ALIVE),
    }


def run_placeholders(
    settings: Settings, run: int, first_windows: Mapping[str, datetime]
) -> dict[str, Value]:
    """For the job. `first_windows` has the `window_end` at which each side begins."""
    return {
        **publishing_placeholders(settings),
        **{f"{side}_from": first_windows[side] for side in SIDES},
        "from": min(first_windows.values()),
        "run": run,
    }
