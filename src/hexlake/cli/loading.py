"""The `load`, `loads` and `unload` commands."""

from functools import partial
from typing import Annotated

import typer

from hexlake.base.console import plural
from hexlake.base.errors import UsageError
from hexlake.cli import options
from hexlake.cli.intake import show_preview, show_rows_read
from hexlake.cli.output import Format, write
from hexlake.lake.loading import Outcome
from hexlake.lake.recompute import Recomputed
from hexlake.reading.inputs import named_files
from hexlake.reading.intake import Intake, by_reason
from hexlake.services.stack import Stack
from hexlake.workflows import loading


def load(
    stack: Stack,
    side: options.SideOption,
    flags: options.ReadingOptions,
    files: options.OptionalFiles = None,
    query: Annotated[
        str | None, typer.Option(metavar="SQL", help="Take the rows of a Trino query, not files.")
    ] = None,
    measures: options.MeasureOption = None,
    start: options.FromOption = None,
    end: options.ToOption = None,
    dry_run: options.DryRunOption = False,
    yes: options.YesOption = False,
    replace: Annotated[
        bool, typer.Option("--replace", help="First take back an earlier load of these files.")
    ] = False,
    counts_only: Annotated[
        bool, typer.Option("--counts-only", help="Store events and counts, and no feature rows.")
    ] = False,
) -> None:
    """Store the events of files, and compute their features."""
    if bool(files) == (query is not None):
        raise UsageError("Name either the files to load, or a query with --query.")
    intake = Intake(
        stack.project,
        named_files(files) if files else partial(loading.query_result, stack, str(query)),
        flags,
        start,
        end,
        side=side,
        measures=measures or (),
        counts_only=counts_only,
    )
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
    if intake.counts_only:
        print(f"Counted   {plural(outcome.features.minutes_counted, 'minute')}")
    if outcome.features.hours or not intake.counts_only:
        _show_written(outcome.features)
    print(f"Load id   {', '.join(outcome.load_ids)}")


def _show_written(features: Recomputed) -> None:
    print(f"Written   {plural(features.rows, 'feature row')} in {plural(features.hours, 'hour')}")
