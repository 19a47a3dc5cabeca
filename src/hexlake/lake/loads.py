"""The record of which files were loaded."""

import hashlib
import json
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime, timedelta

from hexlake.base.period import Period, Span
from hexlake.lake.schema import Schema
from hexlake.reading.columns import Mapping


def load_id(side: str, source: str) -> str:
    return hashlib.sha256(f"{side} {source}".encode()).hexdigest()[:10]


@dataclass(frozen=True)
class Load:
    """One file's content on one side, with all periods of it that were loaded."""

    id: str
    side: str
    source: str
    file_name: str
    mapping: Mapping

    #: Without the gaps.
    spans: list[Span]
    started_at: datetime

    #: loaded; or loading or unloading, while a command is at it or after one was interrupted.
    state: str


def read_loads(schema: Schema) -> dict[str, Load]:
    rows_by_id = defaultdict(list)
    for row in schema.run("list_loads"):
        rows_by_id[row["load_id"]].append(row)
    return {
        identity: Load(
            identity,
            rows[-1]["side"],
            rows[-1]["source"],
            rows[-1]["file_name"],
            Mapping(**json.loads(rows[-1]["mapping"])),
            [
                span
                for row in rows
                if row["first_event"]
                for span in between_gaps((row["first_event"], row["last_event"]), row["gaps"] or [])
            ],
            rows[-1]["started_at"],
            max((row["state"] for row in rows), key=["loaded", "loading", "unloading"].index),
        )
        for identity, rows in rows_by_id.items()
    }


def between_gaps(span: Span, gaps: Iterable[Span]) -> list[Span]:
    times = sorted([*span, *(time for gap in gaps for time in gap)])
    return list(zip(times[::2], times[1::2], strict=True))


def count_records(schema: Schema) -> dict[str, Counter[str | None]]:
    """By load id, then by the reason for rejection, which is None for events."""
    counts: dict[str, Counter[str | None]] = defaultdict(Counter)
    for row in schema.run("count_records"):
        counts[load_id(row["side"], row["source"])][row["reason"]] = row["records"]
    return counts


def windows_touched(schema: Schema, spans: Iterable[Span]) -> Period | None:
    """A period that holds the end of every window with an event from these spans."""
    times = [time for span in spans for time in span]
    reach = schema.features.longest_window + timedelta(microseconds=1)
    return Period(min(times), max(times) + reach) if times else None
