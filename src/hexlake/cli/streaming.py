"""The `stream` commands, and `replay`."""

import math
from dataclasses import replace
from enum import StrEnum
from typing import Annotated, Any

import typer

from hexlake.cli import options
from hexlake.cli.output import write
from hexlake.console import plural, printable, say, warn
from hexlake.errors import HexlakeError, UsageError
from hexlake.lake.locks import schema_lock
from hexlake.lake.schema import Schema
from hexlake.lake.writer import writing
from hexlake.period import MINUTE, show_time
from hexlake.settings import SIDES
from hexlake.stack.supervisor import EVERYTHING, Stack
from hexlake.stream import stopping
from hexlake.stream.frontier import first_open_window
from hexlake.stream.job import active_job
from hexlake.stream.runs import Runs

# Whatever needs the Kafka client or PyArrow is imported late, because they take long to import.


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
        bool, typer.Option("--empty-windows", help="Resume the offsets, but not the windows.")
    ] = False,
    new_topic: Annotated[
        bool, typer.Option("--new-topic", help="Go on although a topic was deleted and made anew.")
    ] = False,
    dry_run: options.DryRunOption = False,
) -> None:
    """Start the live job, or resume it from its newest savepoint or checkpoint."""
    from hexlake.stream import starting

    settings = stack.project.settings
    if settings.topic("demand") == settings.topic("supply") and not settings.demand.filter:
        warn("Both sides read the same topic with no filter, so each event is demand and supply.")
    if parallelism:
        stack = Stack(replace(stack.project, settings=replace(settings, parallelism=parallelism)))
    if dry_run:
        _preview(stack)
        return
    with writing(stack, EVERYTHING) as writer:
        if active_job(writer.schema):
            running = Runs(writer.schema).all()[-1].clock
            if (clock or running) != running or parallelism or empty_windows or new_topic:
                raise HexlakeError(
                    f"The stream is already running, by the {running} clock. "
                    "To change it, run `hexlake stream stop` first."
                )
            print("The stream is already running.")
            return
        run = starting.start(writer, clock, empty_windows=empty_windows, new_topic=new_topic)
    print(f"The stream is running, by the {run.clock} clock.")
    print(f"Kafka   {stack.endpoints.kafka_servers}")
    for side in SIDES:
        print(f"{side:<7} {run.topics[side]}")


def _preview(stack: Stack) -> None:
    from hexlake.stream.preview import preview

    with writing(stack, EVERYTHING, area_change="ignore") as writer:
        schema = writer.schema
    settings = stack.project.settings
    for side in SIDES:
        paths = ", ".join(f"{k} = {v or '(none)'}" for k, v in settings.feed(side).paths().items())
        condition = settings.feed(side).filter or "(none)"
        heading = f"{side}, from {settings.topic(side)}: {paths}, filter = {condition}"
        print(printable(heading), flush=True)
        result = preview(schema, side)
        if result is None:
            print("The topic has no records.")
        elif result.rows:
            write(result)
        else:
            print("Its newest records gave no row. Heartbeats and transaction markers give none.")
        print(flush=True)
    say("The stream was not started, and nothing was stored.")


def stop(stack: Stack) -> None:
    """Stop the live job with a savepoint. `stream start` resumes from it."""
    if not active_job(Schema(stack)):
        print("The stream is not running.")
        return
    stack.up({"flink"})
    with schema_lock(stack):
        stopping.stop(Schema(stack))
    print("The stream is stopped. `hexlake stream start` resumes it.")


def reset(
    stack: Stack,
    force: Annotated[
        bool, typer.Option("--force", help="Give up what an interrupted one had yet to commit.")
    ] = False,
) -> None:
    """Forget a stopped stream's state, so that batch runs may write its hours. Events stay."""
    had_stream = stopping.reset(stack, force=force)
    if had_stream:
        print("The stream is forgotten. `hexlake backfill` completes the hours that it left open.")
        print("A new stream goes on after the records that are stored.")
    else:
        print(f"The schema {stack.project.settings.schema} has no stream.")


def replay(
    stack: Stack,
    files: options.Files,
    side: options.SideOption,
    flags: options.ReadingOptions,
    speed: Annotated[
        str, typer.Option(metavar="N|max", help="How many times faster than real time.")
    ] = "max",
    topic: Annotated[
        str | None, typer.Option(help="Instead of the setting. A broker of your own needs it.")
    ] = None,
    keep_open: Annotated[
        bool, typer.Option("--keep-open", help="Send no heartbeats, because more files follow.")
    ] = False,
    start: options.FromOption = None,
    end: options.ToOption = None,
    dry_run: options.DryRunOption = False,
    yes: options.YesOption = False,
) -> None:
    """Send the events of files to a side's topic, in time order."""
    from hexlake.cli.intake import Intake, by_reason
    from hexlake.stream import replaying

    stack = _for_topic(stack, side, topic, dry_run=dry_run)
    settings, factor = stack.project.settings, _speed(speed)
    intake = Intake(stack.project, files, flags, start, end)
    if dry_run:
        intake.preview()
        return
    recording = replaying.Recording(settings.feed(side))
    intake.read(recording.add, yes=yes)
    stack.up({"kafka"})
    schema = Schema(stack)
    runs = Runs(schema).all()
    if runs and runs[-1].clock == Clock.WALL:
        warn(
            "The stream follows the wall clock, so past events will be late. "
            "History needs a stream with --clock data."
        )
    elif runs and (first := recording.first_time()):
        stack.up({"trino"})
        if (opened := first_open_window(schema, side)) and first < opened - MINUTE:
            warn(
                f"The stream has closed every minute before {show_time(opened - MINUTE)} UTC. "
                "Events from before then will be late, and count only after `hexlake backfill`."
            )
    sent, until = replaying.replay(stack, side, recording, factor, close_windows=not keep_open)
    intake.show_rows_read()
    print(f"Sent      {plural(sent, 'record')} to {settings.topic(side)}")
    if intake.rejected:
        print(f"Of these  {by_reason(intake.rejected)} will go to rejected_events")
    if until:
        print(f"Closed    up to {show_time(until)} UTC, by heartbeats")
    elif not keep_open and not settings.owns_topic(side):
        say("Only Hexlake's own topics get heartbeats, so the last windows stay open.")
    if not active_job(schema):
        say("No stream is running. `hexlake stream start --clock data` reads what was sent.")


def _for_topic(stack: Stack, side: str, topic: str | None, *, dry_run: bool) -> Stack:
    settings = stack.project.settings
    if topic:
        try:
            feed: dict[str, Any] = {side: replace(settings.feed(side), topic=topic)}
        except ValueError as error:
            raise UsageError(f"--topic '{topic}' is no topic's name.") from error
        return Stack(replace(stack.project, settings=replace(settings, **feed)))
    if settings.kafka.servers and not dry_run:
        raise UsageError(
            f"Others may read what is sent to {settings.kafka.servers}, so name the topic. "
            f"The stream reads: --topic {settings.topic(side)}"
        )
    return stack


def _speed(text: str) -> float | None:
    if text == "max":
        return None
    try:
        factor = float(text)
    except ValueError:
        factor = math.nan
    if not 0 < factor < math.inf:
        raise UsageError(f"--speed '{text}' must be max, or a number above 0 such as 60.")
    return factor
