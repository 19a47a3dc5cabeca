"""Flags that several commands take."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any

import typer

from hexlake.base.time_spellings import DateOrder
from hexlake.cli.output import Format
from hexlake.reading.flags import PointOrder, ReadingFlags

_COLUMNS_PANEL = "Columns (by number, if no header)"


def column(meaning: str) -> Any:
    return typer.Option(help=meaning, metavar="COLUMN", rich_help_panel=_COLUMNS_PANEL)


def _reading(meaning: str, metavar: str | None = None) -> Any:
    return typer.Option(help=meaning, metavar=metavar, rich_help_panel="Where a file is ambiguous")


_FILES = typer.Argument(
    metavar="FILE...",
    help="CSV, JSON, GeoJSON, Parquet or xlsx; archives, folders or patterns; - for input.",
)
Files = Annotated[list[Path], _FILES]
OptionalFiles = Annotated[list[Path] | None, _FILES]
Folder = Annotated[Path, typer.Argument(metavar="DIR", help="The folder to write to.")]
SideOption = Annotated[
    str,
    typer.Option(metavar="NAME", help="What the events are: demand, supply or a declared side."),
]
MeasureOption = Annotated[
    list[str] | None,
    typer.Option(
        "--measure",
        metavar="NAME=COLUMN",
        help="A measure's column, if it is not named as its field, or none. May be repeated.",
        rich_help_panel=_COLUMNS_PANEL,
    ),
]
DryRunOption = Annotated[
    bool, typer.Option("--dry-run", help="Show how the records read, and store nothing.")
]
YesOption = Annotated[
    bool,
    typer.Option("--yes", help="Go on although the output is huge, or most rows are rejected."),
]
JsonOption = Annotated[bool, typer.Option("--json", help="Write one JSON object.")]
FormatOption = Annotated[Format, typer.Option("--format", help="How rows are written.")]
FromOption = Annotated[
    str | None, typer.Option("--from", help="Start, as 2016-01-31 or '2016-01-31 14:00'.")
]
ToOption = Annotated[str | None, typer.Option("--to", help="End, exclusive.")]
TimezoneOption = Annotated[
    str, typer.Option(help="The zone of times that have none, such as America/New_York.")
]


@dataclass(frozen=True)
class ReadingOptions(ReadingFlags):
    """A command that takes this gets each field as a flag."""

    time: Annotated[str | None, column("When the event happened.")] = None
    date: Annotated[str | None, column("Its date, if that is apart from the time of day.")] = None
    lat: Annotated[str | None, column("Latitude in degrees.")] = None
    lng: Annotated[str | None, column("Longitude in degrees.")] = None
    point: Annotated[str | None, column("Both, as in POINT(2.35 48.85).")] = None
    actor: Annotated[str | None, column("Who counts once a minute, or none.")] = None
    product: Annotated[str | None, column("What is counted apart, or none.")] = None
    timezone: TimezoneOption = "UTC"
    time_format: Annotated[
        str | None, _reading("As for Python's strptime, or excel for numbers of days.", "FORMAT")
    ] = None
    date_order: Annotated[DateOrder | None, _reading("Of dates such as 03/01/2024.")] = None
    point_order: Annotated[PointOrder | None, _reading("Default: lng-lat, as in WKT.")] = None
    separator: Annotated[str | None, _reading("Between a CSV file's fields.", "CHARACTER")] = None
    encoding: Annotated[str | None, _reading("Such as windows-1251.", "NAME")] = None
    sheet: Annotated[str | None, _reading("Of a workbook.", "NAME")] = None
    select: Annotated[
        str | None, _reading("A DuckDB query over the table `file`, whose result is read.", "SQL")
    ] = None


UnlessStoppedOption = Annotated[
    bool, typer.Option("--unless-stopped", help="Fail if a person has stopped it.")
]
HostOption = Annotated[
    str, typer.Option(help="Any but a loopback address needs the serve_token setting.")
]
