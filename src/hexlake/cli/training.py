"""The `training-set` command."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

import typer

from hexlake.base.console import plural, printable, say, warn
from hexlake.base.durations import duration_flag
from hexlake.cli import options
from hexlake.reading.flags import LabelFlags
from hexlake.reading.intake import by_reason
from hexlake.services.stack import Stack
from hexlake.training.grid import choose_labels
from hexlake.training.request import Request
from hexlake.workflows.training import TrainingSet, write_training_set


@dataclass(frozen=True)
class LabelOptions(options.ReadingOptions, LabelFlags):
    cell: Annotated[str | None, options.column("An H3 cell, in place of coordinates.")] = None

    #: Taken, so that the flags of a `load` can be used again, and not needed.
    actor: Annotated[str | None, typer.Option(hidden=True)] = None


def training_set(
    stack: Stack,
    out: Annotated[Path, typer.Option(metavar="FILE", help="A .parquet or .csv file to write.")],
    flags: LabelOptions,
    files: Annotated[
        list[Path] | None,
        typer.Argument(metavar="LABELS...", help="Times and places, read as `load` reads them."),
    ] = None,
    every: Annotated[
        str | None,
        typer.Option(metavar="TIME", help="In place of labels: every cell and product this often."),
    ] = None,
    start: options.FromOption = None,
    end: options.ToOption = None,
    target: Annotated[
        list[str] | None,
        typer.Option(
            metavar="FEATURE",
            help="Add a feature of the window after the label, as in demand_ring1_10min. "
            "May be repeated.",
        ),
    ] = None,
    columns: Annotated[
        list[str] | None,
        typer.Option(
            metavar="PATTERN", help="Keep only such features, as in 'demand_*'. May be repeated."
        ),
    ] = None,
    as_served: Annotated[
        bool, typer.Option("--as-served", help="Leave late events out of the features.")
    ] = False,
    delay: Annotated[
        str, typer.Option(metavar="TIME", help="How long after its end a minute is served.")
    ] = "30s",
) -> None:
    """Add to each label every side's features, as they were known at its time."""
    lead = duration_flag("--delay", f"{delay}s" if delay.isdecimal() else delay)
    request = Request(lead, target or (), columns or (), as_served)
    step = None if every is None else duration_flag("--every", every)
    source = choose_labels(files, step, start, end, flags.timezone)
    _show(write_training_set(stack, source, flags, request, out), out)


def _show(made: TrainingSet, out: Path) -> None:
    print(printable(f"Written   {plural(made.rows, 'row')} to {out}"))
    for name, known in made.known.items():
        what = "a value" if name in made.targets else "features"
        print(f"{name:<9} {known:,} with {what}, {made.rows - known:,} NULL")
    if made.unusable:
        print(f"Unusable  {by_reason(made.unusable)}, among those with NULL")
    sides = {name: known for name, known in made.known.items() if name not in made.targets}
    if sides and not any(sides.values()):
        warn(
            "No label got features. Check --timezone and the columns, and compare the labels' "
            "times with the view `coverage`."
        )
    elif not all(sides.values()):
        patterns = ",".join(f"{side}_*" for side, known in sides.items() if known)
        say(f"--columns '{patterns}' leaves out the sides that are NULL throughout.")
