"""How a stream is doing, from Flink's metrics and from the lake."""

import re
import time
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import Any

from hexlake.clients.flink_cluster import Cluster, is_running
from hexlake.lake.live_jobs import active_stream
from hexlake.lake.schema import Schema
from hexlake.lake.stream_frontier import complete_through
from hexlake.lake.stream_runs import Run, Runs
from hexlake.lake.summaries import summarise

BUSY_SHARE_WARNED = 0.7
SILENT_SECONDS_WARNED = 60
_UNANSWERED_SECONDS_WARNED = 15

_BUSY, _BACK_PRESSURED = "busyTimeMsPerSecond", "backPressuredTimeMsPerSecond"
_SOURCE_METRICS = (
    "hexlake.watermark",
    "hexlake.lastRecordAt",
    "hexlake.lastAnswerAt",
    "hexlake.recordsLost",
    "pendingRecords",
)


@dataclass
class SideHealth:
    """What only a running job can tell is None otherwise."""

    topic: str
    events: int = 0
    late: int = 0
    rejected: int = 0
    filtered: int = 0

    #: By measure, the events that have no value.
    without_value: dict[str, int] = field(default_factory=dict)
    complete_through: datetime | None = None
    freshness_seconds: float | None = None
    event_time_lag_seconds: float | None = None
    consumer_lag: int | None = None
    silent_seconds: float | None = None
    broker_unanswered_seconds: float | None = None
    records_lost: int | None = None
    unknown_minutes: int = 0
    busiest_operator: str | None = None
    busy_share: float | None = None
    back_pressure_share: float | None = None


@dataclass
class StreamHealth:
    #: running, restarting, stopped (with a savepoint) or interrupted.
    state: str
    clock: str
    sides: dict[str, SideHealth]
    job_id: str | None = None
    last_checkpoint: datetime | None = None
    state_bytes: int | None = None
    last_failure: str | None = None
    warnings: list[str] = field(default_factory=list)


def stream_health(schema: Schema) -> StreamHealth | None:
    runs = Runs(schema).all()
    if not runs:
        return None
    run = runs[-1]
    health = StreamHealth(
        "stopped" if run.is_stopped else "interrupted", run.clock, _sides(schema, run)
    )
    if job := active_stream(schema):
        _add_job(health, schema.stack.cluster(), job["jid"])
    health.warnings = list(warnings(health))
    return health


def _sides(schema: Schema, run: Run) -> dict[str, SideHealth]:
    """Those of the run that the schema still has."""
    summarise(schema)
    counts = {row.pop("side"): row for row in schema.run("count_streamed")}
    unknown = {row["side"]: row["minutes"] for row in schema.run("count_unknown")}
    missing = schema.run("count_missing_values") if schema.features.measures else []
    frontier = complete_through(schema)
    sides = {}
    for name in (side for side in schema.sides if side in run.topics):
        side = sides[name] = SideHealth(run.topics[name], **counts.get(name, {}))
        side.unknown_minutes = unknown.get(name, 0)
        side.without_value = {
            measure.name: sum(r[f"{measure.name}_missing"] for r in missing if r["side"] == name)
            for measure in schema.features.measures_of(name)
        }
        if through := frontier.get(name):
            side.complete_through, side.freshness_seconds = (
                through,
                _age(1000 * through.timestamp()),
            )
    return sides


def _add_job(health: StreamHealth, cluster: Cluster, job_id: str) -> None:
    job = cluster.job(job_id)
    health.job_id, health.state = job_id, "running" if is_running(job) else "restarting"
    if job["state"] == "INITIALIZING":
        return
    if failure := cluster.last_failure(job_id):
        health.last_failure = str(failure)
    if checkpoint := cluster.last_checkpoint(job_id):
        seconds = checkpoint["latest_ack_timestamp"] // 1000
        health.last_checkpoint = datetime.fromtimestamp(seconds, UTC)
        health.state_bytes = checkpoint["state_size"]
    if not is_running(job):
        return
    # The JobManager fetches metrics only when asked, and answers with those it had before.
    cluster.metrics(job_id, job["vertices"][0]["id"])
    time.sleep(0.5)
    for vertex, sides in _vertices_by_side(job, health.sides):
        found = cluster.metrics(job_id, vertex["id"], _BUSY, _BACK_PRESSURED, *_SOURCE_METRICS)
        values = {name: float(metric["max"]) for name, metric in found.items()}
        for side in sides:
            _add_metrics(health.sides[side], vertex["name"], values)


def _vertices_by_side(
    job: dict[str, Any], names: Iterable[str]
) -> Iterator[tuple[dict[str, Any], set[str]]]:
    """Vertices come in topological order. The sinks belong to all sides."""
    inputs = {node["id"]: node.get("inputs", []) for node in job["plan"]["nodes"]}
    sides: dict[str, set[str]] = {}
    for vertex in job["vertices"]:
        upstream = {side for edge in inputs[vertex["id"]] for side in sides[edge["id"]]}
        tables = re.findall(r"(\w+)_topic\b", vertex["name"])
        sides[vertex["id"]] = upstream or set(tables).intersection(names)
        yield vertex, sides[vertex["id"]]


def _add_metrics(side: SideHealth, operator: str, values: dict[str, float]) -> None:
    busy = values.get(_BUSY, 0) / 1000
    if side.busy_share is None or busy > side.busy_share:
        side.busiest_operator = re.sub(r"\[\d+\]", "", operator)
        side.busy_share, side.back_pressure_share = busy, values.get(_BACK_PRESSURED, 0) / 1000
    if all(name in values for name in _SOURCE_METRICS):
        watermark, last_record, last_answer, lost, pending = (values[n] for n in _SOURCE_METRICS)
        side.event_time_lag_seconds = _age(watermark) if watermark > 0 else None
        side.silent_seconds = _age(last_record)
        side.broker_unanswered_seconds = _age(last_answer)
        side.records_lost, side.consumer_lag = int(lost), int(pending)


def _age(millis: float) -> float:
    return round(max(0, time.time() - millis / 1000), 1)


def warnings(health: StreamHealth) -> Iterator[str]:
    if health.state == "interrupted":
        yield "The stream is not running. `hexlake stream start` resumes from its last checkpoint."
    if health.state == "restarting":
        yield f"The stream is restarting. Its last failure: {health.last_failure or 'none'}"
    for name, side in health.sides.items():
        if (
            side.broker_unanswered_seconds or 0
        ) > _UNANSWERED_SECONDS_WARNED and not side.consumer_lag:
            yield f"Kafka does not answer for {side.topic}, so no {name} minute closes."
        elif health.clock == "wall" and (side.silent_seconds or 0) > SILENT_SECONDS_WARNED:
            yield (
                f"The {name} feed is silent: {side.topic} has had no record for "
                f"{side.silent_seconds:,.0f} s. Its minutes close as quiet."
            )
        if side.records_lost:
            yield f"Kafka deleted {side.records_lost:,} {name} records before they were read."
        if side.unknown_minutes:
            yield (
                f"{side.unknown_minutes:,} {name} minutes are unknown, because Kafka lost records "
                "of their windows. The view unknown_windows lists them, and a load of that time "
                "covers them again."
            )
        if (side.busy_share or 0) > BUSY_SHARE_WARNED:
            yield (
                f"An operator on the {name} side is {side.busy_share:.0%} busy. Above "
                f"{BUSY_SHARE_WARNED:.0%}, lag grows with every burst: raise the parallelism."
            )
