"""Starts a stream afresh, or from its newest savepoint or checkpoint."""

from contextlib import suppress
from dataclasses import replace
from datetime import UTC, datetime

from hexlake.base.console import say, step
from hexlake.base.errors import HexlakeError
from hexlake.base.period import HOUR, Period, floor_hour
from hexlake.base.statements import Statement, split
from hexlake.base.templates import Values, sql_options
from hexlake.base.times import EARLIEST
from hexlake.clients.flink_cluster import Cluster
from hexlake.clients.flink_gateway import Session
from hexlake.clients.kafka import Broker
from hexlake.config.kafka_options import connector_options
from hexlake.config.settings import SIDES
from hexlake.lake.jobs import job_statements
from hexlake.lake.live_jobs import stream_name
from hexlake.lake.schema import Schema
from hexlake.lake.stream_runs import Run, Runs, restoring
from hexlake.lake.writer import Writer
from hexlake.stream.filters import run_with_filters
from hexlake.stream.plan import StablePlan, stabilise
from hexlake.stream.topics import Topics, listed

_EMPTY_WINDOWS = (
    "`hexlake stream start --empty-windows` goes on from the same offsets with empty windows. "
    "No event is lost, but the next 32 minutes are stale until `hexlake backfill` repairs them."
)


def start(writer: Writer, clock: str | None, *, empty_windows: bool, new_topic: bool) -> Run:
    """Returns once the job has completed a checkpoint. `clock` None keeps the last run's."""
    schema = writer.schema
    runs, cluster = Runs(schema), schema.stack.cluster()
    cluster.await_slots("stream", schema.project.settings.parallelism, schema.stack.check_alive)
    older = runs.all()
    previous, state = runs.resumable() or (None, None)
    number = older[-1].number + 1 if older else 1
    broker, settings = Broker(schema.stack.endpoints), schema.project.settings
    known = Topics(schema, broker)
    confirmed = {side: known.confirm(side, accept_new=new_topic) for side in SIDES}
    topics = {side: topic.name for side, topic in confirmed.items()}
    offsets = {
        side: known.start_offsets(confirmed[side], side)
        for side in SIDES
        if previous is None or previous.topics[side] != topics[side]
    }
    if previous:
        run = _resumed(previous, number, clock or previous.clock, topics, empty_windows)
    else:
        drained = [
            side for side in SIDES if offsets[side] == broker.offsets(topics[side], "latest")
        ]
        clock = clock or "wall"
        run = Run(number, clock, _closed_before(schema, drained if clock == "wall" else []), topics)
    by_side: dict[str, Values] = {
        side: {
            **Period().placeholders(),
            "kafka_options": sql_options(
                connector_options(settings.kafka) | confirmed[side].options()
            ),
            "start_offsets": listed(offsets.get(side, {})),
            "closed_before_ms": run.closed_before[side],
        }
        for side in SIDES
    }
    statements = job_statements(
        schema,
        "stream",
        by_side,
        job_name=stream_name(schema),
        clock=run.clock,
        revision=schema.run("next_revision")[0]["revision"],
        sink_generation=run.sink_generation,
        checkpoints=schema.address_of(runs.key(run, "checkpoints")),
    )
    if state:
        say(f"Resuming from {'a savepoint' if '/savepoints/' in state else 'a checkpoint'}.")
    with step("Starting the stream"):
        session = writer.session()
        plan_key = runs.key(run, "plan.json")
        runs.delete(run)  # what an interrupted start may have left
        plan = compile_plan(schema, session, statements, plan_key, run.window_generation)
        if previous and not empty_windows and not set(previous.state_ids) <= set(plan.state_ids):
            raise HexlakeError(
                "The saved windows do not fit the stream's SQL or service area, which changed "
                f"since it last ran. Undo the change, or leave them behind:\n{_EMPTY_WINDOWS}"
            )
        run = replace(run, state_ids=plan.state_ids)
        schema.storage.put(plan_key, plan.content)
        runs.save(run)
        try:
            _await_checkpoint(schema, cluster, submit(session, schema.address_of(plan_key), state))
        except BaseException:
            with suppress(HexlakeError):
                cluster.cancel(stream_name(schema))
                if not runs.newest_state(run):
                    runs.delete(run)
            raise
    for earlier in older:
        runs.delete(earlier)
    return run


def _closed_before(schema: Schema, without_history: list[str]) -> dict[str, int]:
    """A fresh stream writes no window at or before the newest one stored.

    A side that has no history to read gives up the past as well, so that files from there can be
    loaded at once, not only after its first minute has closed.
    """
    newest = {row["side"]: row["window_end"] for row in schema.run("newest_windows")}
    past = dict.fromkeys(without_history, floor_hour(datetime.now(UTC)) - HOUR)
    return {
        side: int(1000 * max(newest.get(side, EARLIEST), past.get(side, EARLIEST)).timestamp())
        for side in SIDES
    }


def _resumed(
    previous: Run, number: int, clock: str, topics: dict[str, str], empty_windows: bool
) -> Run:
    return Run(
        number,
        clock,
        previous.closed_before,
        topics,
        window_generation=previous.window_generation + empty_windows,
        # After a clean stop the sinks have nothing left to commit. Their state could only do harm:
        # once the snapshots that it names have expired, they would commit it a second time.
        sink_generation=previous.sink_generation + previous.is_stopped,
    )


def compile_plan(
    schema: Schema, session: Session, statements: list[Statement], key: str, generation: int = 0
) -> StablePlan:
    """Plans the last statement. Flink leaves its own form of the plan at `key` in the bucket."""
    compiling = statements[-1].wrapped(f"COMPILE PLAN '{schema.address_of(key)}' FOR")
    run_with_filters(session, [*statements[:-1], compiling], schema.project.settings)
    # Windows hold cells of one resolution and area, and would be wrong for another.
    salt = f"{generation} {schema.configured.resolution} {schema.configured.service_area}"
    return stabilise(schema.storage.get(key), salt)


def submit(session: Session, plan: str, state: str | None = None) -> str:
    """Takes the addresses of a plan and its state, and returns the job's id."""
    statements = [*(restoring(state) if state else []), *split(f"EXECUTE PLAN '{plan}'")]
    return str(session.run(statements)[0]["job id"])


def _await_checkpoint(schema: Schema, cluster: Cluster, job_id: str) -> None:
    if cause := cluster.await_checkpoint(job_id, schema.stack.check_alive):
        advice = f"\nIf its state is at fault: {_EMPTY_WINDOWS}" * ("restore" in cause.details)
        raise HexlakeError(f"The stream failed as it started: {cause}{advice}", cause.details)
