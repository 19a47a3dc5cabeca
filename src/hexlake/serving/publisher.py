"""Starts the job that copies new minutes into the online store.

It keeps no savepoint. Each start reads the newest minute from the lake, and follows from there.
A job that replaces another runs before the store turns to it, and the other is cancelled last. So
a command that is killed at any moment leaves one that serves.
"""

import time
from contextlib import suppress
from functools import partial

from hexlake.base.console import step, warn
from hexlake.base.durations import parse_duration
from hexlake.base.errors import HexlakeError
from hexlake.base.period import minute_start
from hexlake.lake.jobs import job_statements
from hexlake.lake.live_jobs import active_publishers, publisher_name
from hexlake.lake.schema import Schema, SchemaInfo
from hexlake.lake.stream_runs import Runs
from hexlake.lake.summaries import summarise
from hexlake.serving.placeholders import run_placeholders
from hexlake.serving.store import Store, opened

_SECONDS_TO_CATCH_UP = 120


def start(schema: Schema) -> None:
    """Returns once the newest minutes are served. The caller holds the schema's lock."""
    with opened(schema) as store, step("Starting the publisher"):
        store.install()
        _start(schema, store)


def follow_batch(schema: Schema) -> None:
    """Replaces a running publisher that has missed something, as it sees appends alone."""
    try:
        with opened(schema) as store:
            if len(active_publishers(schema)) > 1 or _has_missed_changes(schema, store):
                with step("Publishing the changed minutes"):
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
    summarise(schema, "events")
    run, served = store.publisher(), store.served()
    if run is None or SchemaInfo(run["resolution"], run["service_area"]) != schema.require():
        return True
    if not store.has_feature_set() or (run.get("refilled_at") or 0) != _refilled_at(schema):
        return True
    firsts = {
        side: max(oldest_alive(schema), served[side]["minute"] if side in served else 0)
        for side in schema.sides
    }
    first = min(firsts.values())
    since = {"from": minute_start(first)}
    changes = schema.serve("newest_changes", revision=run["revision"], **since)
    if any(row["newest_minute"] >= firsts.get(row["side"], 0) for row in changes):
        return True
    # Events only add to a digest, and the store is read first. So it has more only after a delete.
    published = store.run("event_digests", minute=first)
    stored = {(r["side"], r["minute"]): r["digest"] for r in schema.serve("event_digests", **since)}
    return any(row["digest"] > stored.get((row["side"], row["minute"]), 0) for row in published)


def _refilled_at(schema: Schema) -> int:
    return max((run.refilled_at for run in Runs(schema).all()), default=0)


def _start(schema: Schema, store: Store) -> None:
    cluster = schema.stack.cluster()
    name, slots = publisher_name(schema), schema.project.settings.publish_parallelism
    if store.is_outdated() or not cluster.has_room(slots, spare=0):
        cluster.cancel(name)
    if store.is_outdated():
        store.install()
    replaced = [job["jid"] for job in active_publishers(schema)]
    cluster.await_slots("publisher", slots, schema.stack.check_alive, spare=int(not replaced))
    summarise(schema)  # or each of the queries below would read what the stream has added
    revision = schema.run("next_revision")[0]["revision"]
    products = schema.serve("products")
    newest = schema.serve("newest_minutes")  # last, because what follows it is a backlog
    run = store.next_run()
    refilled_at = _refilled_at(schema)
    turn_to_run = partial(
        store.begin_run, run, schema.require(), revision, refilled_at, newest, products
    )
    if not replaced:
        turn_to_run()
    minutes = {row["side"]: row["minute"] for row in newest}
    floor = max(0, oldest_alive(schema) - 1)
    firsts = {side: minute_start(max(floor, minutes.get(side, 0))) for side in schema.sides}
    values = run_placeholders(schema, run, firsts, refilled_at)
    statements = job_statements(schema, "publish", job_name=name, **values)
    try:
        with schema.stack.gateway().session() as session:
            job_id = session.run(statements)[0]["job id"]
        if cause := cluster.await_checkpoint(job_id, schema.stack.check_alive):
            raise HexlakeError(f"The publisher failed as it started: {cause}", cause.details)
    except BaseException:
        with suppress(HexlakeError):
            cluster.cancel(name, spared_ids=replaced)
        raise
    if replaced:
        turn_to_run()
        cluster.cancel(name, spared_ids=[job_id])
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
