"""Removes one actor from the lake, and recomputes what they touched."""

from collections.abc import Callable
from dataclasses import dataclass

from hexlake.base.console import first_few, plural
from hexlake.base.errors import UsageError
from hexlake.base.period import HOUR, Period, show_time
from hexlake.lake.loads import read_loads
from hexlake.lake.recompute import recompute
from hexlake.lake.schema import Schema
from hexlake.lake.stream_runs import Runs
from hexlake.maintenance.dbt import build_rollups
from hexlake.maintenance.doubtful_records import Choice, Doubtful, find_doubtful
from hexlake.maintenance.forgetting import Erased, erase
from hexlake.maintenance.tables import own_tables
from hexlake.services.stack import Stack
from hexlake.workflows.opening import existing_schema, writing


@dataclass(frozen=True)
class Forgotten:
    hours_recomputed: int

    #: The places where the actor may still be.
    copies: list[str]


def forget(
    stack: Stack,
    actor: str,
    choose: Callable[[Doubtful], Choice],
    on_erased: Callable[[Erased], None],
) -> Forgotten:
    """`choose` is asked which rejected records without a stored actor are this actor's."""
    if not (actor := actor.strip()):
        raise UsageError("--actor must name an actor.")
    # Before the lock is taken, so that no other command waits for an answer.
    doubtful = find_doubtful(existing_schema(stack), actor)
    choice = choose(doubtful) if doubtful.total else Choice()
    with writing(stack, create=False) as writer:
        schema = writer.schema
        on_erased(erase(schema, actor, doubtful, choice))
        hours = sum(recompute(writer, side, Period()).hours for side in schema.sides)
        if "features_15min" in own_tables(schema):
            build_rollups(schema)
        copies = _copies(schema)
    if not choice.is_all and (kept := doubtful.total - len(choice.records)):
        copies.insert(0, f"rejected_events: {plural(kept, 'doubtful record')}, listed above")
    return Forgotten(hours, copies)


def _copies(schema: Schema) -> list[str]:
    runs = Runs(schema).all()
    settings = schema.project.settings
    topics = sorted(
        {*(runs[-1].topics.values() if runs else ()), *map(settings.topic, schema.sides)}
    )
    places = [
        f"Kafka: the topics {' and '.join(topics)}, until their retention ends. Events that the "
        "actor sends later, or that a stream has yet to read, are stored as usual",
        f"Savepoints and checkpoints: streams/{schema.name}/ in the bucket has the ids of the open "
        "minutes. `hexlake stream reset` deletes it",
        "Caches: Trino's cache folders, if the cache filter lists events or rejected_events, and "
        "Trino's list of recent queries",
        "Files that a crashed stream wrote in the last hour, until `hexlake maintain` removes them",
        "Backups, exports, and tables that you made from these",
    ]
    [final] = schema.maintain("final_counts")
    if final["hours"]:
        places.append(
            f"counts: {plural(final['hours'], 'hour')} before "
            f"{show_time(final['last_hour'] + HOUR)} UTC whose events have expired. Those counts "
            "are final, and hold no ids"
        )
    if files := sorted({load.file_name for load in read_loads(schema).values()}):
        names = first_few(files)
        places.append(
            f"The files that you loaded. Loading one again brings the actor back: {names}"
        )
    return places
