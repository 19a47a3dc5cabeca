"""How the publisher is doing, and what lookups give."""

from dataclasses import dataclass
from datetime import datetime

from hexlake.clients.flink_cluster import is_running
from hexlake.clients.postgres import OnlineStoreError
from hexlake.lake.live_jobs import active_publishers
from hexlake.lake.schema import Schema
from hexlake.serving.store import opened


@dataclass(frozen=True)
class ServedMinute:
    window_end: datetime
    status: str


@dataclass(frozen=True)
class PublisherHealth:
    #: running, restarting or stopped.
    state: str
    served: dict[str, ServedMinute]
    problem: str | None


def publisher_health(schema: Schema) -> PublisherHealth | None:
    """None for a schema that is not published."""
    state, problem, served, was_published = "stopped", None, {}, False
    if jobs := active_publishers(schema):
        job = min(jobs, key=lambda job: job["start-time"])
        cluster = schema.stack.cluster()
        state = "running" if is_running(cluster.job(job["jid"])) else "restarting"
        if job["state"] != "INITIALIZING" and state == "restarting":
            problem = f"Its last failure: {cluster.last_failure(job['jid']) or 'none'}"
    try:
        with opened(schema) as store:
            was_published, served = bool(store.publisher()), store.served()
    except OnlineStoreError as error:
        problem = str(error)
    if not jobs and not was_published:
        return None
    minutes = {side: ServedMinute(row["window_end"], row["status"]) for side, row in served.items()}
    return PublisherHealth(state, minutes, problem or _why_expired(schema, state, minutes))


def _why_expired(schema: Schema, state: str, served: dict[str, ServedMinute]) -> str | None:
    expired = [side for side, minute in served.items() if minute.status == "expired"]
    if state == "stopped":
        when = "" if len(expired) == len(served) else " once the served minute is too old"
        return (
            f"The publisher is not running, so lookups give `expired`{when}. "
            "Run `hexlake publish start`."
        )
    if expired:
        return (
            f"Lookups of {' and '.join(expired)} give `expired`: no minute has been published "
            f"within the time_to_live of {schema.project.settings.time_to_live}. Either no stream "
            "writes one, or the publisher is behind."
        )
    return None
