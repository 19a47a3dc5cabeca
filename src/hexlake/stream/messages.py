"""Events as the JSON that a side's settings describe."""

import json
from collections.abc import Mapping
from datetime import datetime
from typing import Any

from hexlake.config.settings import Feed
from hexlake.reading.records import Record
from hexlake.reading.table import MAX_RECORD_BYTES


def encode(feed: Feed, record: Record, measure_fields: Mapping[str, str] = {}) -> bytes:
    """A record that a load would reject gets the same reason from the stream."""
    if record.problem == "too_large":
        return record.payload.encode().ljust(MAX_RECORD_BYTES + 1)
    if record.problem:
        # As a JSON string, which is no object, whatever the line held.
        return json.dumps(record.payload, ensure_ascii=False).encode()[:MAX_RECORD_BYTES]
    values = (record.event_time, record.lat, record.lng, record.actor_id, record.product)
    message: dict[str, Any] = {}
    # The event's own parts come last, in case a measure reads one of their fields.
    fields = [(measure_fields[name], reading.text) for name, reading in record.measures.items()]
    for path, value in [*fields, *zip(feed.paths().values(), values, strict=True)]:
        if path and value is not None:
            *parents, name = path.split(".")
            branch = message
            for parent in parents:
                branch = branch.setdefault(parent, {})
            branch[name] = value.isoformat() if isinstance(value, datetime) else value
    if None in values[:3]:
        message.setdefault("unreadable", record.payload[:1000])
    return json.dumps(message, separators=(",", ":"), ensure_ascii=False).encode()
