"""The `replay` command."""

import math
from typing import Annotated

import typer

from hexlake.base.console import plural
from hexlake.base.errors import UsageError
from hexlake.base.period import show_time
from hexlake.cli import options
from hexlake.cli.intake import show_preview, show_rows_read
from hexlake.reading.inputs import named_files
from hexlake.reading.intake import Intake, by_reason
from hexlake.services.stack import Stack
from hexlake.workflows import replaying


def replay(
    stack: Stack,
    files: options.Files,
    side: options.SideOption,
    flags: options.ReadingOptions,
    measures: options.MeasureOption = None,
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
    intake = Intake(
        stack.project, named_files(files), flags, start, end, side=side, measures=measures or ()
    )
    factor = _speed(speed)
    if dry_run:
        show_preview(intake)
        return
    done = replaying.replay(stack, intake, topic, factor, keep_open=keep_open, yes=yes)
    show_rows_read(intake.surveys)
    print(f"Sent      {plural(done.records, 'record')} to {done.topic}")
    if intake.rejected:
        print(f"Of these  {by_reason(intake.rejected)} will go to rejected_events")
    if done.closed_until:
        print(f"Closed    up to {show_time(done.closed_until)} UTC, by heartbeats")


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
