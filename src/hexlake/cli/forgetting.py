"""The `forget` command."""

import re
import sys
from functools import partial
from typing import Annotated

import typer

from hexlake.base.console import plural, printable, say, warn
from hexlake.cli.output import write
from hexlake.clients.results import Result
from hexlake.maintenance.doubtful_records import Choice, Doubtful
from hexlake.maintenance.forgetting import Erased
from hexlake.services.stack import Stack
from hexlake.workflows import forgetting


def forget(
    stack: Stack,
    actor: Annotated[str, typer.Option(metavar="ID", help="As in events.actor_id.")],
    yes: Annotated[
        bool, typer.Option("--yes", help="Also remove the rejected records that may be theirs.")
    ] = False,
) -> None:
    """Remove one actor from the lake, and recompute what they touched. It cannot be undone."""
    done = forgetting.forget(stack, actor, partial(_choose, yes=yes), _show_erased)
    print(f"Recomputed  {plural(done.hours_recomputed, 'hour')}")
    print("\nCopies may remain in:", *map(printable, done.copies), sep="\n  - ")


def _show_erased(erased: Erased) -> None:
    rejected = plural(erased.rejected, "rejected record")
    print(f"Removed     {plural(erased.events, 'event')} and {rejected}", flush=True)
    if not erased.events and not erased.rejected:
        warn("No stored record has this actor. Check the id, unless you have removed it before.")


def _choose(doubtful: Doubtful, *, yes: bool) -> Choice:
    """Only a terminal is asked, because a script's input may be the list of the next actors."""
    records = plural(doubtful.total, "rejected record")
    print(f"The id is in the text of {records} whose actor is not known:\n")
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
