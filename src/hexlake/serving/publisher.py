"""Starts the job that copies new minutes into the online store.

It keeps no savepoint. Each start reads the newest minute from the lake, and follows from there.
"""

import time
from contextlib import suppress
from datetime import UTC, datetime

from hexlake.console import step, warn
from hexlake.durations import parse_duration
from hexlake.engines.cluster import Cluster
from hexlake.errors import HexlakeError
from hexlake.lake.jobs import job_statements
from hexlake.lake.schema import Schema, SchemaInfo
from hexlake.serving.job import publisher_name
from hexlake.serving.store import Store, opened
from hexlake.settings import SIDES

_SECONDS_TO_CATCH_UP = 120


def start(schema: Schema) -> None:
    """Returns once the newest minutes are served. The caller holds the schema's lock."""
    with opened(schema) as store, step("Starting the publisher"):
        _start(schema, store)


def follow_batch(schema: Schema) -> None:
    """Restarts a running publisher that has missed something, as it sees appends alone."""
    try:
        with opened(schema) as store:
            if _has_missed_changes(schema, store):
                with step("Publishing the changed minutes"):
                    Cluster(schema.stack.endpoints).cancel(publisher_name(schema))
                    _start(schema, store)
    except HexlakeError as error:
        warn(
            f"{error}\nThe online store may lack this change. "
            "Run `hexlake publish stop`, then `hexlake publish start`."
        )


def oldest_alive(schema: Schema) -> int:
    """The first minute that has not expired, counted from 1970."""
    seconds = parse_duration(schema.project.settings.time_to_live).total_seconds()
    return max(0, int((time.time() - seconds) // 60) + 1)


def _has_missed_changes(schema: Schema, store: Store) -> bool:
    run, served = store.publisher(), store.served()
    if run is None or SchemaInfo(run["resolution"], run["service_area"]) != schema.require():
        return True
    first = min(served[side]["minute"] if side in served else 0 for side in SIDES)
    since = {"from": _end_of(max(first, oldest_alive(schema)))}
    [row] = schema.serve("count_changes", revision=run["revision"], **since)
    return bool(row["changes"])


def _start(schema: Schema, store: Store) -> None:
    cluster = Cluster(schema.stack.endpoints)
    cluster.check_slots("publisher", schema.project.settings.publish_parallelism)
    revision = schema.run("next_revision")[0]["revision"]
    products = schema.serve("products")
    newest = schema.serve("newest_minutes")  # last, because what follows it is a backlog
    run = store.begin_run(schema.require(), revision, newest, products)
    minutes = {row["side"]: row["minute"] for row in newest}
    floor = max(0, oldest_alive(schema) - 1)
    firsts = {f"{side}_from": _end_of(max(floor, minutes.get(side, 0))) for side in SIDES}
    values = {**firsts, "from": min(firsts.values())}
    statements = job_statements(
        schema, "publish", job_name=publisher_name(schema), run=run, **values
    )
    try:
        with schema.stack.gateway().session() as session:
            job_id = session.run(statements)[0]["job id"]
        if cause := cluster.await_checkpoint(job_id, schema.stack.check_alive):
            raise HexlakeError(f"The publisher failed as it started: {cause}", cause.details)
    except BaseException:
        with suppress(HexlakeError):
            cluster.cancel(publisher_name(schema))
        raise
    _await_served(schema, store, run, minutes)


def _await_served(schema: Schema, store: Store, run: int, minutes: dict[str, int]) -> None:
    deadline = time.monotonic() + _SECONDS_TO_CATCH_UP
    while time.monotonic() < deadline:
        served = store.served()
        done = {
            s for s, row in served.items() if row["run"] == run or row["minute"] > minutes.get(s, 0)
        }
        if all(side in done or minute < oldest_alive(schema) for side, minute in minutes.items()):
            return
        time.sleep(0.2)
    warn("The publisher runs, but has yet to catch up. `hexlake status` shows how far it is.")


def _end_of(minute: int) -> datetime:
    return datetime.fromtimestamp(60 * minute, UTC)
