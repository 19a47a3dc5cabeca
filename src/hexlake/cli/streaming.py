"""The `stream` commands."""

from enum import StrEnum
from functools import partial
from typing import Annotated

import typer

from hexlake.base.console import printable, say
from hexlake.cli import options
from hexlake.cli.output import write
from hexlake.clients.results import Result
from hexlake.config.settings import Settings
from hexlake.services.stack import Stack
from hexlake.workflows import streaming


class Clock(StrEnum):
    WALL = "wall"
    DATA = "data"


def start(
    stack: Stack,
    clock: Annotated[
        Clock | None,
        typer.Option(
            help="wall: minutes close in silence too. data: only records move time, for history. "
            "Default: as in the last run, else wall."
        ),
    ] = None,
    parallelism: Annotated[
        int | None, typer.Option(min=1, max=120, help="Instead of the setting.")
    ] = None,
    empty_windows: Annotated[
        bool,
        typer.Option("--empty-windows", help="Rebuild the windows, even if the saved ones fit."),
    ] = False,
    new_topic: Annotated[
        bool, typer.Option("--new-topic", help="Go on although a topic was deleted and made anew.")
    ] = False,
    unless_stopped: options.UnlessStoppedOption = False,
    dry_run: options.DryRunOption = False,
) -> None:
    """Start the live job, or resume it from its newest savepoint or checkpoint."""
    if dry_run:
        streaming.preview_stream(stack, partial(_show_preview, stack.project.settings))
        say("The stream was not started, and nothing was stored.")
        return
    started = streaming.start_stream(
        stack,
        clock,
        parallelism,
        empty_windows=empty_windows,
        new_topic=new_topic,
        unless_stopped=unless_stopped,
    )
    if started is None:
        print("The stream is already running.")
        return
    run, kafka_servers = started
    print(f"The stream is running, by the {run.clock} clock.")
    width = max(map(len, run.topics)) + 1
    for name, address in [("Kafka", kafka_servers), *run.topics.items()]:
        print(f"{name:<{width}} {address}")


def _show_preview(settings: Settings, side: str, result: Result | None) -> None:
    fields = [*settings.feed(side).paths().items(), *settings.measure_fields(side).items()]
    paths = ", ".join(f"{part} = {path or '(none)'}" for part, path in fields)
    condition = settings.feed(side).filter or "(none)"
    print(printable(f"{side}, from {settings.topic(side)}: {paths}, filter = {condition}"))
    if result is None:
        print("The topic has no records.")
    elif result.rows:
        write(result)
    else:
        print("Its newest records gave no row. Heartbeats and transaction markers give none.")
    print(flush=True)


def stop(stack: Stack) -> None:
    """Stop the live job with a savepoint. `stream start` resumes from it."""
    if streaming.stop_stream(stack):
        print("The stream is stopped. `hexlake stream start` resumes it.")
    else:
        print("The stream is not running.")


def reset(
    stack: Stack,
    force: Annotated[
        bool, typer.Option("--force", help="Give up what an interrupted one had yet to commit.")
    ] = False,
) -> None:
    """Forget a stopped stream's state, so that batch runs may write its hours. Events stay."""
    if streaming.reset_stream(stack, force=force):
        print("The stream is forgotten. `hexlake backfill` completes the hours that it left open.")
        print("A new stream goes on after the records that are stored.")
    else:
        print(f"The schema {stack.project.settings.schema} has no stream.")
