"""The `forget` command."""

import re
import sys
from typing import Annotated

import typer

from hexlake.cli.output import write
from hexlake.console import plural, printable, say, warn
from hexlake.engines.results import Result
from hexlake.errors import UsageError
from hexlake.history.dbt import build_rollups
from hexlake.history.doubtful import Choice, Doubtful, find_doubtful
from hexlake.history.forgetting import erase
from hexlake.lake.loads import read_loads
from hexlake.lake.recompute import recompute
from hexlake.lake.schema import Schema
from hexlake.lake.writer import writing
from hexlake.period import Period
from hexlake.settings import SIDES
from hexlake.stack.supervisor import Stack
from hexlake.stream.runs import Runs

_FILES_LISTED = 10


def forget(
    stack: Stack,
    actor: Annotated[str, typer.Option(metavar="ID", help="As in events.actor_id.")],
    yes: Annotated[
        bool, typer.Option("--yes", help="Also remove the rejected records that may be theirs.")
    ] = False,
) -> None:
    """Remove one actor from the lake, and recompute what they touched. It cannot be undone."""
    if not (actor := actor.strip()):
        raise UsageError("--actor must name an actor.")
    # Before the lock is taken, so that no other command waits for an answer.
    stack.up({"trino"})
    Schema(stack).require()
    doubtful = find_doubtful(Schema(stack), actor)
    choice = _choose(doubtful, yes=yes)
    with writing(stack, create=False) as writer:
        schema = writer.schema
        erased = erase(schema, actor, doubtful, choice)
        rejected = plural(erased.rejected, "rejected record")
        print(f"Removed     {plural(erased.events, 'event')} and {rejected}", flush=True)
        hours = sum(recompute(writer, side, Period()).hours for side in SIDES)
        if any(row["table_name"] == "features_15min" for row in schema.maintain("list_tables")):
            build_rollups(schema)
        print(f"Recomputed  {plural(hours, 'hour')}")
        places = _copies(schema)
        if not choice.is_all and (kept := doubtful.total - len(choice.records)):
            places.insert(0, f"rejected_events: {plural(kept, 'doubtful record')}, listed above")
        print("\nCopies may remain in:", *map(printable, places), sep="\n  - ")


def _choose(doubtful: Doubtful, *, yes: bool) -> Choice:
    """Only a terminal is asked, because a script's input may be the list of the next actors."""
    if not doubtful.total:
        return Choice()
    print(f"No actor is stored with {plural(doubtful.total, 'rejected record')} with this id:\n")
    rows = [
        [number, record.side, record.source, record.position, record.reason, record.excerpt]
        for number, record in enumerate(doubtful.listed, start=1)
    ]
    write(Result(["number", "side", "source", "position", "reason", "text"], rows))
    if more := doubtful.total - len(rows):
        print(f"... and {more:,} more, which `all` and --yes remove too")
    print(flush=True)
    if yes:
        return Choice(is_all=True)
    if not sys.stdin.isatty():
        warn(
            "These records stay, because they may be of other actors. Run the command in a "
            "terminal to choose among them, or add --yes to remove them all."
        )
        return Choice()
    by_number = {str(number): record for number, record in enumerate(doubtful.listed, start=1)}
    while True:
        say("Which of them should go? Answer all, none, or their numbers, as in 1 3:")
        words = re.findall(r"[^\s,]+", sys.stdin.readline().lower() or "none")
        if words in (["all"], ["none"]):
            return Choice(is_all=words == ["all"])
        if words and set(words) <= by_number.keys():
            return Choice(records=[by_number[word] for word in set(words)])


def _copies(schema: Schema) -> list[str]:
    runs = Runs(schema).all()
    settings = schema.project.settings
    topics = sorted({*(runs[-1].topics.values() if runs else ()), *map(settings.topic, SIDES)})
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
    if files := sorted({load.file_name for load in read_loads(schema).values()}):
        names = ", ".join(files[:_FILES_LISTED]) + " ..." * (len(files) > _FILES_LISTED)
        places.append(
            f"The files that you loaded. Loading one again brings the actor back: {names}"
        )
    return places
