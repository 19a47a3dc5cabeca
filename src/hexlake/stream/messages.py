"""Events as the JSON that a side's settings describe."""

import json
import re
from collections.abc import Mapping, Sequence
from datetime import datetime
from functools import cache
from typing import Any

from hexlake.config.settings import Feed
from hexlake.reading.batches import Record
from hexlake.reading.table import MAX_RECORD_BYTES


def encode(feed: Feed, record: Record, measure_fields: Mapping[str, str] = {}) -> bytes:
    """A record that a load would reject gets the same reason from the stream."""
    if record.problem == "too_large":
        return record.payload.encode().ljust(MAX_RECORD_BYTES + 1)
    if record.problem:
        # As a JSON string, which is no object, whatever the line held.
        return json.dumps(record.payload, ensure_ascii=False).encode()[:MAX_RECORD_BYTES]
    values = (record.event_time, record.lat, record.lng, record.actor_id, record.product)
    paths = feed.paths()
    if feed.point:
        paths |= {part: f"{feed.point}[{n}]" for n, part in enumerate(feed.point_order.split("-"))}
    message: dict[str, Any] = {}
    # The event's own parts come last, in case a measure reads one of their fields.
    fields = [(measure_fields[name], reading.text) for name, reading in record.measures.items()]
    for path, value in [*fields, *zip(paths.values(), values, strict=True)]:
        if path and value is not None:
            text = value.isoformat() if isinstance(value, datetime) else value
            _with_value(message, _steps(path), text)
    if None in values[:3]:
        message.setdefault("unreadable", record.payload[:1000])
    return json.dumps(message, separators=(",", ":"), ensure_ascii=False).encode()


@cache
def _steps(path: str) -> tuple[str | int, ...]:
    """Names, and indexes of arrays."""
    steps = re.findall(r"\[(\d{1,4})\]|((?:(?!\[\d{1,4}\])[^.])+)", path)
    return tuple(int(index) if index else name for index, name in steps)


def _with_value(branch: Any, steps: Sequence[str | int], value: object) -> object:
    if not steps:
        return value
    step = steps[0]
    if isinstance(step, int):
        branch = branch if isinstance(branch, list) else []
        branch += [None] * (step + 1 - len(branch))
    else:
        branch = branch if isinstance(branch, dict) else {}
        branch.setdefault(step, None)
    branch[step] = _with_value(branch[step], steps[1:], value)
    return branch
