"""What `hexlake run` tells Prometheus. A scrape asks no service, so it works in any outage.

An age is worked out at the scrape from the last time that is known, and so grows in an outage.
"""

import time
from collections import deque
from collections.abc import Iterator, Mapping
from datetime import UTC, datetime

from prometheus_client import CollectorRegistry, Counter, Gauge
from prometheus_client.core import GaugeMetricFamily
from prometheus_client.registry import Collector

from hexlake.config.project import Project
from hexlake.lake.schema import Schema
from hexlake.lake.summaries import summarise
from hexlake.maintenance.rounds import last_good_round
from hexlake.services import disk
from hexlake.services.stack import Stack
from hexlake.serving.health import publisher_health
from hexlake.stream.figures import SideHealth, StreamHealth
from hexlake.stream.health import stream_health

#: Reading the lake's figures takes Trino a few seconds.
SECONDS_BETWEEN_READINGS = 60

_READINGS_IN_A_SHARE = 15


class Metrics(Collector):
    def __init__(self, project: Project) -> None:
        self._project = project
        self._began = self._read_at = datetime.now(UTC)
        self._readings: deque[StreamHealth] = deque(maxlen=_READINGS_IN_A_SHARE + 1)
        self._served: dict[str, datetime] = {}
        self._pids: dict[str, int] = {}
        self.registry = CollectorRegistry()
        self.registry.register(self)
        self._up = Gauge(
            "hexlake_up", "Whether a service or job is at work.", ["part"], registry=self.registry
        )
        self._held = Gauge(
            "hexlake_stopped", "Whether a person stopped a job.", ["part"], registry=self.registry
        )
        self._starts = Counter(
            "hexlake_starts", "Starts of a service or job.", ["part"], registry=self.registry
        )

    def note_service(self, name: str, pid: int | None, *, is_up: bool) -> None:
        """Any command may start a service, so a start shows as a new process."""
        self._up.labels(name).set(is_up)
        if pid and self._pids.get(name) != pid:
            self._pids[name] = pid
            self.note_start(name)

    def note_start(self, name: str) -> None:
        self._starts.labels(name).inc()

    def note_hold(self, job: str, is_held: bool) -> None:
        self._held.labels(job).set(is_held)

    def read_store(self) -> None:
        health = publisher_health(Schema(Stack(self._project)))
        self._up.labels("publisher").set(bool(health and health.state == "running"))
        if health and health.served:
            self._served = {side: minute.window_end for side, minute in health.served.items()}

    def read_lake(self) -> None:
        schema = Schema(Stack(self._project))
        if not schema.stack.is_there("trino"):
            return
        health = None
        if schema.recorded():
            summarise(schema, "events")
            health = stream_health(schema)
        self._up.labels("stream").set(bool(health and health.state == "running"))
        if health:
            self._readings.append(health)
        self._read_at = datetime.now(UTC)

    def collect(self) -> Iterator[GaugeMetricFamily]:
        stack = Stack(self._project)
        yield _gauge("disk_free_bytes", "On the home's disk.", disk.free_bytes(stack))
        yield _gauge(
            "disk_least_free_bytes",
            "With less, nothing more is written to the local lake.",
            1_000_000 * self._project.settings.least_free_megabytes,
        )
        yield _gauge(
            "maintain_age_seconds",
            "Since the last round in which no step failed, or without one, since `run` began.",
            _age(last_good_round(stack) or self._began),
        )
        yield _gauge("reading_age_seconds", "Since the lake was last read.", _age(self._read_at))
        yield _by_side(
            "served_minute_age_seconds",
            "Since the end of the minute that lookups give.",
            {side: _age(end) for side, end in self._served.items()},
        )
        if readings := list(self._readings):
            yield from of_stream(readings[0], readings[-1])


def of_stream(earlier: StreamHealth, now: StreamHealth) -> Iterator[GaugeMetricFamily]:
    sides = now.sides.items()
    shares = {name: recent_shares(earlier.sides.get(name), side) for name, side in sides}
    yield _gauge("wall_clock", "Whether the stream follows it.", now.clock == "wall")
    yield _by_side(
        "freshness_seconds",
        "Since the end of the newest minute that is committed whole.",
        {name: _age(side.complete_through) for name, side in sides if side.complete_through},
    )
    yield _by_side(
        "consumer_lag_records",
        "In the topic, and not yet read.",
        {name: side.consumer_lag for name, side in sides},
    )
    yield _by_side(
        "late_share",
        "Of the events of the last 15 minutes.",
        {name: late for name, (late, _) in shares.items()},
    )
    yield _by_side(
        "rejected_share",
        "Of the records of the last 15 minutes.",
        {name: rejected for name, (_, rejected) in shares.items()},
    )
    yield _by_side(
        "lost_records",
        "Those that Kafka deleted before the stream read them.",
        {name: side.records_lost for name, side in sides},
    )
    yield _by_side(
        "unknown_minutes",
        "Those whose windows may lack lost records.",
        {name: side.unknown_minutes for name, side in sides},
    )


def recent_shares(earlier: SideHealth | None, now: SideHealth) -> tuple[float, float]:
    """The late and the rejected share between two readings. Retention can lower a total."""
    before = earlier or SideHealth(now.topic)
    events, late, rejected = (
        max(0, getattr(now, name) - getattr(before, name))
        for name in ("events", "late", "rejected")
    )
    return late / max(1, events, late), rejected / max(1, events + rejected)


def _age(moment: datetime) -> float:
    return time.time() - moment.timestamp()


def _gauge(name: str, meaning: str, value: float) -> GaugeMetricFamily:
    return GaugeMetricFamily(f"hexlake_{name}", meaning, float(value))


def _by_side(name: str, meaning: str, values: Mapping[str, float | None]) -> GaugeMetricFamily:
    family = GaugeMetricFamily(f"hexlake_{name}", meaning, labels=["side"])
    for side, value in values.items():
        if value is not None:
            family.add_metric([side], value)
    return family
