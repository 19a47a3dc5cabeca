"""Divides labels by time, so that one statement needs no more counts than Trino can hold."""

from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import ExitStack
from datetime import timedelta
from typing import Any

import numpy as np
import pyarrow as pa

from hexlake.lake.schema import Schema
from hexlake.training.labels import Labels, usable, window_ends
from hexlake.training.shelf import Shelf, in_blocks

_MOST_LABELS = 1_000_000
_MOST_BYTES = 50_000_000

# Recounting an event takes about as much memory as this many bytes of packed counts.
_BYTES_PER_EVENT = 25

_MICROSECONDS_PER_HOUR = 3_600_000_000


def parts_of(
    schema: Schema, labels: Labels, delay: timedelta, reach: range, *, as_served: bool
) -> Iterator[pa.Table]:
    """The usable labels. `reach` has the hours that a label needs, counted from its own."""
    by_hour: Counter[int] = Counter()
    for keys in map(usable, labels.keys()):
        hours, counts = np.unique(_hours(keys, delay), return_counts=True)
        by_hour.update(dict(zip(hours.tolist(), counts.tolist(), strict=True)))
    if not by_hour:
        return
    rows = schema.run_file(
        "sql/training/hour_sizes.sql",
        first_hour=min(by_hour) + reach[0],
        last_hour=max(by_hour) + reach[-1],
        bytes_per_event=_BYTES_PER_EVENT,
        as_served=as_served,
    )
    starts = first_hours(by_hour, {row["hour"]: row["bytes"] for row in rows}, reach)
    with ExitStack() as scratch:
        shelf = Shelf(scratch)
        for keys in in_blocks(map(usable, labels.keys()), _MOST_LABELS):
            shelf.sort_in(keys, np.searchsorted(starts, _hours(keys, delay), side="right") - 1)
        for number in range(len(starts)):
            yield from in_blocks(shelf.tables(number), _MOST_LABELS)


def first_hours(labels: Mapping[int, int], sizes: Mapping[int, int], reach: range) -> list[int]:
    """Of each part, from the number of labels and the bytes of counts by hour."""
    starts: list[int] = []
    held_labels = held_bytes = last_held = 0
    for hour in sorted(labels):
        needed = {hour + step: sizes.get(hour + step, 0) for step in reach}
        held_labels += labels[hour]
        held_bytes += sum(size for each, size in needed.items() if each > last_held)
        if not starts or held_labels > _MOST_LABELS or held_bytes > _MOST_BYTES:
            starts.append(hour)
            held_labels, held_bytes = labels[hour], sum(needed.values())
        last_held = max(needed)
    return starts


def _hours(keys: pa.Table, delay: timedelta) -> Any:
    return window_ends(keys, delay).cast(pa.int64()).to_numpy() // _MICROSECONDS_PER_HOUR
