"""The `training-set` command."""

from dataclasses import dataclass
from datetime import timedelta
from pathlib import Path
from typing import Annotated

import typer

from hexlake.base.console import plural, printable, warn
from hexlake.base.errors import UsageError
from hexlake.cli import options
from hexlake.reading.intake import by_reason
from hexlake.services.stack import Stack
from hexlake.workflows.training import write_training_set

_LONGEST_DELAY = timedelta(days=365)


@dataclass(frozen=True)
class LabelOptions(options.ReadingOptions):
    #: Taken, so that the flags of a `load` can be used again, and not needed.
    actor: Annotated[str | None, typer.Option(hidden=True)] = None


def training_set(
    stack: Stack,
    files: Annotated[
        list[Path],
        typer.Argument(metavar="LABELS...", help="Times and places, read as `load` reads them."),
    ],
    out: Annotated[Path, typer.Option(metavar="FILE", help="A .parquet or .csv file to write.")],
    flags: LabelOptions,
    delay: Annotated[
        str, typer.Option(metavar="TIME", help="How long after its end a minute is served.")
    ] = "30s",
) -> None:
    """Add to each label every side's features, as they were known at its time."""
    lead = options.duration_flag("--delay", f"{delay}s" if delay.isdecimal() else delay)
    if lead > _LONGEST_DELAY:
        raise UsageError(f"--delay '{delay}' must be at most 1y.")
    done = write_training_set(stack, files, flags, out, lead)
    print(printable(f"Written   {plural(done.rows, 'row')} to {out}"))
    for side in done.known:
        print(
            f"{side:<9} {done.known[side]:,} with features, {done.rows - done.known[side]:,} NULL"
        )
    if done.unusable:
        print(f"Unusable  {by_reason(done.unusable)}, among those with NULL")
    if not done.known.total():
        warn(
            "No label got features. Check --timezone and the columns, and compare the labels' "
            "times with the view `coverage`."
        )
