"""Flags that several commands take."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any

import typer

from hexlake.cli.output import Format


class Side(StrEnum):
    DEMAND = "demand"
    SUPPLY = "supply"


def _column(meaning: str) -> Any:
    return typer.Option(
        help=meaning, metavar="COLUMN", rich_help_panel="Columns (by number, if no header)"
    )


Files = Annotated[
    list[Path],
    typer.Argument(metavar="FILE...", help="CSV, JSON Lines or Parquet, compressed or not."),
]
SideOption = Annotated[Side, typer.Option(help="What the events are.")]
TimeColumn = Annotated[str | None, _column("When the event happened.")]
LatColumn = Annotated[str | None, _column("Latitude in degrees.")]
LngColumn = Annotated[str | None, _column("Longitude in degrees.")]
ActorColumn = Annotated[str | None, _column("Who counts once a minute, or none.")]
ProductColumn = Annotated[str | None, _column("What is counted apart, or none.")]
DryRunOption = Annotated[
    bool, typer.Option("--dry-run", help="Show how the records read, and store nothing.")
]
YesOption = Annotated[bool, typer.Option("--yes", help="Go on although the output is huge.")]
JsonOption = Annotated[bool, typer.Option("--json", help="Write one JSON object.")]
FormatOption = Annotated[Format, typer.Option("--format", help="How rows are written.")]
FromOption = Annotated[
    str | None, typer.Option("--from", help="Start, as 2016-01-31 or '2016-01-31 14:00'.")
]
ToOption = Annotated[str | None, typer.Option("--to", help="End, exclusive.")]
TimezoneOption = Annotated[
    str, typer.Option(help="The zone of times that have none, such as America/New_York.")
]
