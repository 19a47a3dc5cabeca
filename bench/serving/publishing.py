"""How many rows a second the publisher writes when it never lacks any."""

import time

from bench.pipeline.capacity import await_minute
from bench.support import cities
from bench.support.feeding import FIRST_MINUTE, fill
from bench.support.harness import Bench
from hexlake.base.period import minute_start
from hexlake.config.endpoints import ONLINE
from hexlake.lake.jobs import job_statements
from hexlake.serving.placeholders import run_placeholders
from hexlake.serving.store import Store, opened
from hexlake.serving.verifying import verify_online

# So many minutes fill the windows and warm the job up, and are not timed.
_SHARE_FOR_WARMING_UP = 0.2


def fill_lake(bench: Bench, load: list[cities.City], minutes: int) -> None:
    """Each actor sends one event, which gives the same counts and rows as fifteen."""
    fill(bench, load, range(FIRST_MINUTE, FIRST_MINUTE + minutes), per_actor=1)
    bench.run("stream", "start", "--clock", "data")
    await_minute(bench, FIRST_MINUTE + minutes)
    bench.run("stream", "stop")


def rows_per_second(bench: Bench, *, from_counts: bool) -> float:
    """The shipped job, made to start at the lake's first minute. Its last one is then verified."""
    schema = bench.using(time_to_live="100y").schema()
    schema.stack.up({ONLINE})
    [(total,)] = bench.query("SELECT COUNT(*) FROM features")
    with opened(schema) as store:
        store.connection.execute(f"DROP SCHEMA IF EXISTS {schema.name} CASCADE".encode())
        store.install()
        run = store.next_run()
        store.begin_run(run, schema.require(), 0, 0, [], [])
        store.connection.execute("CHECKPOINT")
        firsts = dict.fromkeys(schema.sides, minute_start(FIRST_MINUTE - 1))
        values = {**run_placeholders(schema, run, firsts), "has_own_features": not from_counts}
        with schema.stack.gateway().session() as session:
            job = session.run(job_statements(schema, "publish", job_name="rate", **values))
        began, before = _await_rows(bench, store, job[0]["job id"], total * _SHARE_FOR_WARMING_UP)
        ended, _ = _await_rows(bench, store, job[0]["job id"], total)
        time.sleep(2)  # for the digests of the last events
        schema.stack.cluster().cancel("rate")
    if any(report.is_wrong for report in verify_online(schema)):
        raise SystemExit(f"The store differs from the lake: {verify_online(schema)}")
    return float((total - before) / (ended - began))


def _await_rows(bench: Bench, store: Store, job: str, wanted: float) -> tuple[float, int]:
    cluster = bench.schema().stack.cluster()
    while True:
        [row] = store.connection.execute("SELECT COALESCE(SUM(row_count), 0) AS n FROM arrivals")
        if row["n"] >= wanted:
            return time.monotonic(), int(row["n"])
        if failure := cluster.last_failure(job):
            raise SystemExit(f"The publisher failed: {failure}")
        time.sleep(0.25)
