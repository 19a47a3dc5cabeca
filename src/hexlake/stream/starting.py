"""Starts a stream afresh, or from its newest savepoint or checkpoint."""

import json
from contextlib import suppress
from dataclasses import asdict, dataclass, replace
from datetime import UTC, datetime

from hexlake.base.console import say, step, warn
from hexlake.base.errors import HexlakeError
from hexlake.base.period import HOUR, Period, floor_hour
from hexlake.base.statements import Statement, split
from hexlake.base.templates import Values, sql_options
from hexlake.base.times import EARLIEST
from hexlake.clients.flink_gateway import Session
from hexlake.clients.kafka import Broker
from hexlake.config.feature_set import FeatureSet
from hexlake.config.topic_options import topic_options
from hexlake.lake.jobs import job_statements
from hexlake.lake.live_jobs import stream_name
from hexlake.lake.outdated_sql import MERGE_ADVICE
from hexlake.lake.schema import Schema
from hexlake.lake.stream_runs import Run, Runs, restoring
from hexlake.lake.writer import Writer
from hexlake.services import disk
from hexlake.stream import refilling, stopping
from hexlake.stream.filters import run_with_filters
from hexlake.stream.placeholders import closed_before, closed_sides
from hexlake.stream.plan import StablePlan, stabilise
from hexlake.stream.topics import Topic, Topics, listed


@dataclass(frozen=True)
class _Sources:
    """By side. Only a topic that the saved state has not read has start offsets."""

    topics: dict[str, Topic]
    offsets: dict[str, dict[int, int]]

    #: More tasks than partitions would leave the checking of events to some of them.
    readers: dict[str, int]

    #: The sides that are new to the stream, and have no record to read.
    drained: list[str]


def start(writer: Writer, clock: str | None, *, empty_windows: bool, new_topic: bool) -> Run:
    """Returns once the job has completed a checkpoint. `clock` None keeps the last run's."""
    schema, runs = writer.schema, Runs(writer.schema)
    disk.require_room(schema.stack)
    slots = schema.project.settings.parallelism
    schema.stack.cluster().await_slots("stream", slots, schema.stack.check_alive)
    older = runs.all()
    previous, state = runs.resumable() or (None, None)
    sources = _find_sources(schema, previous, new_topic)
    run = _next_run(schema, previous, older[-1].number + 1 if older else 1, clock, sources)
    if state:
        say(f"Resuming from {'a savepoint' if '/savepoints/' in state else 'a checkpoint'}.")
    runs.delete(run)  # what an interrupted start may have left
    planned = None
    if not (previous and (empty_windows or refilling.is_unfinished(schema, previous))):
        planned = _plan(writer, run, sources, is_refilled=False)
    if planned is None or (previous and not _fits(previous, run, planned[1])):
        run, is_refilled = _with_new_windows(writer, run, sources, empty_windows)
        planned = _plan(writer, run, sources, is_refilled=is_refilled)
    with step("Starting the stream"):
        run = _launch(schema, run, *planned, state)
    for earlier in older:
        runs.delete(earlier)
    return run


def _find_sources(schema: Schema, previous: Run | None, new_topic: bool) -> _Sources:
    broker = Broker(schema.stack.endpoints)
    known = Topics(schema, broker)
    topics = {side: known.confirm(side, accept_new=new_topic) for side in schema.sides}
    offsets = {
        side: known.start_offsets(topic, side)
        for side, topic in topics.items()
        if previous is None or previous.topics.get(side) != topic.name
    }
    ends = {side: broker.offsets(topic.name, "latest") for side, topic in topics.items()}
    readers = {side: min(len(ends[side]), schema.project.settings.parallelism) for side in ends}
    new_sides = offsets.keys() - (previous.topics if previous else ())
    drained = [side for side in new_sides if offsets[side] == ends[side]]
    return _Sources(topics, offsets, readers, drained)


def _next_run(
    schema: Schema, previous: Run | None, number: int, clock: str | None, sources: _Sources
) -> Run:
    names = {side: topic.name for side, topic in sources.topics.items()}
    if previous is None:
        clock = clock or "wall"
        return Run(number, clock, _newest_windows(schema, clock, sources), names)
    return Run(
        number,
        clock or previous.clock,
        {side: previous.closed_before.get(side, 0) for side in schema.sides},
        names,
        window_generation=previous.window_generation,
        # After a clean stop the sinks have nothing left to commit. Their state could only do harm:
        # once the snapshots that it names have expired, they would commit it a second time.
        sink_generation=previous.sink_generation + previous.is_stopped,
        refilled_at=previous.refilled_at,
    )


def _newest_windows(schema: Schema, clock: str, sources: _Sources) -> dict[str, int]:
    """A stream with empty windows writes none at or before the newest one stored.

    A side that has no history to read gives up the past as well, so that files from there can be
    loaded at once, not only after its first minute has closed.
    """
    newest = {row["side"]: row["window_end"] for row in schema.run("newest_windows")}
    past = dict.fromkeys(sources.drained * (clock == "wall"), floor_hour(datetime.now(UTC)) - HOUR)
    return {
        side: int(1000 * max(newest.get(side, EARLIEST), past.get(side, EARLIEST)).timestamp())
        for side in schema.sides
    }


def _fits(previous: Run, run: Run, plan: StablePlan) -> bool:
    has_same_sides = previous.topics.keys() == run.topics.keys()
    return has_same_sides and set(previous.state_ids) <= set(plan.state_ids)


def _with_new_windows(
    writer: Writer, run: Run, sources: _Sources, empty_windows: bool
) -> tuple[Run, bool]:
    """The run that leaves the saved windows behind, and whether the lake refills its own."""
    schema = writer.schema
    if obstacles := refilling.obstacles(schema):
        cause = f"these edited files are too old: {', '.join(obstacles)}. {MERGE_ADVICE}"
        if not empty_windows:
            raise HexlakeError(
                "The saved windows do not fit the stream's SQL or service area, and cannot be "
                f"rebuilt, because {cause}\nOr go on with `hexlake stream start --empty-windows`. "
                "No event is lost, but the next windows are stale until `hexlake backfill`."
            )
        warn(f"The windows begin empty, because {cause}")
    else:
        say("The windows are rebuilt from the lake. The stream goes on from its offsets.")
    # The lake must hold every record before the saved offsets.
    was_interrupted = stopping.settle(writer)
    newest = _newest_windows(schema, run.clock, sources)
    run = replace(
        run,
        closed_before={side: max(newest[side], run.closed_before[side]) for side in schema.sides},
        window_generation=run.window_generation + 1,
        sink_generation=run.sink_generation + was_interrupted,
    )
    if not obstacles:
        run = replace(run, refilled_at=int(1000 * datetime.now(UTC).timestamp()))
        refilling.write_stored_events(writer, run)
    return run, not obstacles


def _plan(
    writer: Writer, run: Run, sources: _Sources, *, is_refilled: bool
) -> tuple[Session, StablePlan]:
    schema, runs = writer.schema, Runs(writer.schema)
    settings = schema.project.settings
    by_side: dict[str, Values] = {
        side: {
            **Period().placeholders(),
            **closed_before(run.closed_before[side]),
            "kafka_options": sql_options(
                topic_options(settings, side)
                | topic.options()
                | {"group": settings.group(side), "scan.parallelism": str(sources.readers[side])}
            ),
            "start_offsets": listed(sources.offsets.get(side, {})),
            "stored_events": refilling.folder(schema, run, side) if is_refilled else "",
        }
        for side, topic in sources.topics.items()
    }
    statements = job_statements(
        schema,
        "stream",
        by_side,
        job_name=stream_name(schema),
        clock=run.clock,
        closed=closed_sides(run.closed_before),
        revision=schema.run("next_revision")[0]["revision"],
        sink_generation=run.sink_generation,
        checkpoints=schema.address_of(runs.key(run, "checkpoints")),
    )
    session, key = writer.session(), runs.key(run, "plan.json")
    with step("Planning the stream"):
        return session, compile_plan(schema, session, statements, key, run.window_generation)


def _launch(schema: Schema, run: Run, session: Session, plan: StablePlan, state: str | None) -> Run:
    runs, cluster = Runs(schema), schema.stack.cluster()
    run, key = replace(run, state_ids=plan.state_ids), runs.key(run, "plan.json")
    schema.storage.put(key, plan.content)
    runs.save(run)
    try:
        job_id = submit(session, schema.address_of(key), state)
        if cause := cluster.await_checkpoint(job_id, schema.stack.check_alive):
            advice = (
                "\nIf its state is at fault, `hexlake stream start --empty-windows` rebuilds it."
            )
            raise HexlakeError(
                f"The stream failed as it started: {cause}{advice * ('restore' in cause.details)}",
                cause.details,
            )
    except BaseException:
        with suppress(HexlakeError):
            cluster.cancel(stream_name(schema))
            if not runs.newest_state(run):
                runs.delete(run)
        raise
    return run


def compile_plan(
    schema: Schema, session: Session, statements: list[Statement], key: str, generation: int = 0
) -> StablePlan:
    """Plans the last statement. Flink leaves its own form of the plan at `key` in the bucket."""
    schema.storage.delete(key)  # Flink overwrites no plan
    compiling = statements[-1].wrapped(f"COMPILE PLAN '{schema.address_of(key)}' FOR")
    run_with_filters(session, [*statements[:-1], compiling], schema.project.settings)
    # Windows hold the tiles of one resolution, area and feature set, and fit no other.
    salt = f"{generation} {schema.configured.resolution} {schema.configured.service_area}"
    if schema.features != FeatureSet():
        salt += f" {json.dumps(asdict(schema.features))}"
    return stabilise(schema.storage.get(key), salt)


def submit(session: Session, plan: str, state: str | None = None) -> str:
    """Takes the addresses of a plan and its state, and returns the job's id."""
    statements = [*(restoring(state) if state else []), *split(f"EXECUTE PLAN '{plan}'")]
    return str(session.run(statements)[0]["job id"])
