"""How a stream is doing, from Flink's metrics and from the lake."""

import re
import time
from collections.abc import Iterable, Iterator
from datetime import UTC, datetime
from typing import Any

from hexlake.base.errors import HexlakeError
from hexlake.clients.flink_cluster import Cluster, is_running
from hexlake.lake.live_jobs import active_stream
from hexlake.lake.schema import Schema
from hexlake.lake.stream_frontier import complete_through
from hexlake.lake.stream_runs import Run, Runs
from hexlake.stream.figures import SideHealth, StreamHealth
from hexlake.stream.warnings import standstills, warnings

_BUSY, _BACK_PRESSURED = "busyTimeMsPerSecond", "backPressuredTimeMsPerSecond"
_PERCENTILES = {"p50": "delayP50", "p90": "delayP90", "p99": "delayP99", "p99.9": "delayP999"}

# As TopicReader.java names them.
_GAUGES = (
    *("watermark", "lastRecordAt", "lastAnswerAt", "recordsLost", "transactionSince"),
    *("registryWaitSince", "registryStatus", "groupRefused", "latenessFor99"),
    *_PERCENTILES.values(),
)
_SOURCE_METRICS = ("pendingRecords", *(f"hexlake.{gauge}" for gauge in _GAUGES))

# Of any other metric, the largest value of all tasks stands for the side.
_OVER_TASKS = {
    "pendingRecords": "sum",
    "hexlake.recordsLost": "sum",
    "hexlake.watermark": "min",
    "hexlake.lastAnswerAt": "min",
}


def stream_health(schema: Schema) -> StreamHealth | None:
    """It reads the events that lack a summary, so callers `summarise` first."""
    runs = Runs(schema).all()
    if not runs:
        return None
    health = _with_job(schema, runs[-1], _sides(schema, runs[-1]))
    health.warnings = list(warnings(health, schema.project.settings))
    return health


def feed_troubles(schema: Schema) -> list[str]:
    """Those of the warnings that Flink alone can tell, which is quick."""
    try:
        runs = Runs(schema).all()
        if not runs:
            return []
        sides = {name: SideHealth(topic) for name, topic in runs[-1].topics.items()}
        return list(standstills(_with_job(schema, runs[-1], sides), schema.project.settings))
    except HexlakeError as error:
        return [f"The stream is unreachable. {error}"]


def _with_job(schema: Schema, run: Run, sides: dict[str, SideHealth]) -> StreamHealth:
    health = StreamHealth("stopped" if run.is_stopped else "interrupted", run.clock, sides)
    if job := active_stream(schema):
        _add_job(health, schema.stack.cluster(), job["jid"])
    return health


def _sides(schema: Schema, run: Run) -> dict[str, SideHealth]:
    """Those of the run that the schema still has."""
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
    if any(side.rejected for side in sides.values()):
        _add_rejections(schema, sides)
    return sides


def _add_rejections(schema: Schema, sides: dict[str, SideHealth]) -> None:
    """Of the last minutes, or of all time where those brought no record."""
    for row in schema.run("count_rejections"):
        if side := sides.get(row["side"]):
            recent = row["recent_events"] + row["recently_rejected"]
            side.commonest_rejection = row["commonest_reason"]
            side.rejected_share = (
                row["recently_rejected"] / recent
                if recent
                else side.rejected / max(1, side.events + side.rejected)
            )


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
        values = {name: float(each[_OVER_TASKS.get(name, "max")]) for name, each in found.items()}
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
    # A job that an earlier version started lacks the later gauges.
    if all(name in values for name in _SOURCE_METRICS[:5]):
        _add_gauges(side, {name.removeprefix("hexlake."): value for name, value in values.items()})


def _add_gauges(side: SideHealth, gauges: dict[str, float]) -> None:
    """A time of 0 stands for none, and so does a negative delay."""

    def age_of(name: str) -> float | None:
        return _age(gauges[name]) if gauges.get(name, 0) > 0 else None

    side.event_time_lag_seconds = age_of("watermark")
    side.silent_seconds = age_of("lastRecordAt")
    side.broker_unanswered_seconds = age_of("lastAnswerAt")
    side.transaction_open_seconds = age_of("transactionSince")
    side.records_lost, side.consumer_lag = int(gauges["recordsLost"]), int(gauges["pendingRecords"])
    side.is_group_refused = bool(gauges.get("groupRefused"))
    if (waited := age_of("registryWaitSince")) is not None:
        side.registry_wait_seconds, side.registry_status = waited, int(gauges["registryStatus"])
    if gauges.get("latenessFor99", -1) >= 0:
        side.lateness_for_99_percent_seconds = round(gauges["latenessFor99"] / 1000, 1)
        side.delay_seconds = {p: round(gauges[name] / 1000, 1) for p, name in _PERCENTILES.items()}


def _age(millis: float) -> float:
    return round(max(0, time.time() - millis / 1000), 1)
