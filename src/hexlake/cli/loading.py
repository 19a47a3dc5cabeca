"""The `load`, `loads` and `unload` commands."""

from typing import Annotated

import typer

from hexlake.base.console import plural
from hexlake.cli import options
from hexlake.cli.intake import show_preview, show_rows_read
from hexlake.cli.output import Format, write
from hexlake.lake.loading import Outcome
from hexlake.lake.recompute import Recomputed
from hexlake.reading.intake import Intake, by_reason
from hexlake.services.stack import Stack
from hexlake.workflows import loading


def load(
    stack: Stack,
    files: options.Files,
    side: options.SideOption,
    flags: options.ReadingOptions,
    measures: options.MeasureOption = None,
    start: options.FromOption = None,
    end: options.ToOption = None,
    dry_run: options.DryRunOption = False,
    yes: options.YesOption = False,
    replace: Annotated[
        bool, typer.Option("--replace", help="First take back an earlier load of these files.")
    ] = False,
) -> None:
    """Store the events of files, and compute their features."""
    intake = Intake(stack.project, files, flags, start, end, side=side, measures=measures or ())
    if dry_run:
        show_preview(intake)
    else:
        show_load(intake, loading.load(stack, intake, yes=yes, replace=replace))


def loads(stack: Stack, output_format: options.FormatOption = Format.TABLE) -> None:
    """List the files that were loaded."""
    write(loading.list_loads(stack), output_format)


def unload(
    stack: Stack,
    load_id: Annotated[str, typer.Argument(metavar="ID", help="As `hexlake loads` shows it.")],
) -> None:
    """Take one load back, and recompute the hours that it touched."""
    outcome = loading.unload(stack, load_id)
    rejected = plural(sum(outcome.rejected.values()), "rejected row")
    print(f"Removed   {plural(outcome.events, 'event')} and {rejected}")
    _show_written(outcome.features)


def show_load(intake: Intake, outcome: Outcome) -> None:
    show_rows_read(intake.surveys)
    if (known := intake.rows - outcome.events - sum(outcome.rejected.values())) > 0:
        print(f"Known     {plural(known, 'row')}, stored by an earlier load")
    print(f"Rejected  {by_reason(outcome.rejected)}")
    print(f"Stored    {plural(outcome.events, f'{intake.side} event')}")
    _show_written(outcome.features)
    print(f"Load id   {', '.join(outcome.load_ids)}")


def _show_written(features: Recomputed) -> None:
    print(f"Written   {plural(features.rows, 'feature row')} in {plural(features.hours, 'hour')}")
