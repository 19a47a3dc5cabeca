"""Sends files' records to a topic in time order."""

import sqlite3
import time
from collections.abc import Callable, Iterator
from datetime import UTC, datetime, timedelta

import pyarrow as pa

from hexlake.base.console import plural, step
from hexlake.base.errors import UsageError
from hexlake.base.period import HOUR, floor_hour
from hexlake.clients.kafka import Broker, Sender
from hexlake.config.settings import Settings
from hexlake.reading.batches import each_record
from hexlake.services.stack import Stack
from hexlake.stream.messages import encode
from hexlake.stream.topics import ensure_topic

_FURTHEST_AHEAD = timedelta(minutes=5)


class Recording:
    """Messages in a temporary SQLite file, which sorts them in bounded memory."""

    def __init__(self, settings: Settings, side: str) -> None:
        self._feed, self._measure_fields = settings.feed(side), settings.measure_fields(side)
        if self._feed.format != "json":
            raise UsageError(
                f"`replay` sends JSON, but the format of {side} is {self._feed.format}. "
                "Use `hexlake load`, or a schema whose side reads JSON."
            )
        self._latest_allowed = datetime.now(UTC) + _FURTHEST_AHEAD
        self._database = sqlite3.connect("")
        self._database.execute("CREATE TABLE messages (seconds REAL, value BLOB)")

    def add(self, _source: str, batch: pa.Table) -> None:
        """A record without a usable time has no place in the order, and goes first."""
        for record in each_record(batch):
            when = record.event_time
            seconds = when.timestamp() if when and when <= self._latest_allowed else None
            message = encode(self._feed, record, self._measure_fields)
            self._database.execute("INSERT INTO messages VALUES (?, ?)", (seconds, message))

    def first_time(self) -> datetime | None:
        [(seconds,)] = self._database.execute("SELECT MIN(seconds) FROM messages")
        return None if seconds is None else datetime.fromtimestamp(seconds, UTC)

    def messages(self) -> Iterator[tuple[float | None, bytes]]:
        return self._database.execute("SELECT seconds, value FROM messages ORDER BY seconds, rowid")


def replay(
    stack: Stack, side: str, recording: Recording, speed: float | None, *, close_windows: bool
) -> tuple[int, datetime | None]:
    """Returns how many records were sent, and the time of the heartbeats if there were any."""
    broker, settings = Broker(stack.endpoints), stack.project.settings
    topic = ensure_topic(broker, settings, side)
    partitions = sorted(broker.offsets(topic, "latest"))
    sender = Sender(stack.endpoints, topic)
    wait_until = _pacer(speed)
    sent, last = 0, None
    with step(f"Sending to {topic}") as update:
        for seconds, message in recording.messages():
            if seconds is not None:
                wait_until(last := seconds)
            sender.send(message, partitions[sent % len(partitions)])
            sent += 1
            if speed or sent % 10_000 == 0:
                update(plural(sent, "record"))
        until = None
        if close_windows and last is not None and settings.owns_topic(side):
            # Up to the hour's end, because batch runs leave the stream's last hour alone.
            last_window = datetime.fromtimestamp(last, UTC) + settings.feature_set().longest_window
            until = floor_hour(last_window) + HOUR
            for partition in partitions:
                sender.send_heartbeat(until, partition)
        sender.flush()
    return sent, until


def _pacer(speed: float | None) -> Callable[[float], None]:
    """Waits until an event time is due, counted from the first. Without a speed it never waits."""
    origin: tuple[float, float] | None = None

    def wait_until(seconds: float) -> None:
        nonlocal origin
        if speed:
            origin = origin or (time.monotonic(), seconds)
            time.sleep(max(0, origin[0] + (seconds - origin[1]) / speed - time.monotonic()))

    return wait_until
