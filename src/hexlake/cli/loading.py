"""The `load`, `loads` and `unload` commands."""

from pathlib import Path
from typing import Annotated

import typer

from hexlake.cli.common import FromOption, Side, TimezoneOption, ToOption
from hexlake.cli.output import Format, write
from hexlake.engines.results import Result
from hexlake.lake.loads import count_records, read_loads
from hexlake.lake.schema import Schema
from hexlake.period import Period
from hexlake.reading.columns import ColumnFlags
from hexlake.reading.times import find_zone
from hexlake.stack.supervisor import Stack

# hexlake.cli.load_run is imported late: it needs PyArrow and H3, which take long to import.


def _column(meaning: str) -> typer.models.OptionInfo:
    option: typer.models.OptionInfo = typer.Option(
        help=meaning, metavar="COLUMN", rich_help_panel="Columns (by number, if no header)"
    )
    return option


def load(
    stack: Stack,
    files: Annotated[
        list[Path],
        typer.Argument(metavar="FILE...", help="CSV, JSON Lines or Parquet, compressed or not."),
    ],
    side: Annotated[Side, typer.Option(help="What the events are.")],
    time: Annotated[str | None, _column("When the event happened.")] = None,
    lat: Annotated[str | None, _column("Latitude in degrees.")] = None,
    lng: Annotated[str | None, _column("Longitude in degrees.")] = None,
    actor: Annotated[str | None, _column("Who counts once a minute, or none.")] = None,
    product: Annotated[str | None, _column("What is counted apart, or none.")] = None,
    timezone: TimezoneOption = "UTC",
    start: FromOption = None,
    end: ToOption = None,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Show how the files read, and store nothing.")
    ] = False,
    yes: Annotated[bool, typer.Option("--yes", help="Go on although the output is huge.")] = False,
    replace: Annotated[
        bool, typer.Option("--replace", help="First take back an earlier load of these files.")
    ] = False,
) -> None:
    """Store the events of files, and compute their features."""
    from hexlake.cli.load_run import LoadRun

    zone = find_zone(timezone)
    flags = ColumnFlags(time, lat, lng, actor, product)
    run = LoadRun(stack, files, flags, zone, Period.from_flags(start, end, zone))
    if dry_run:
        run.preview()
    else:
        run.load(side.value, yes=yes, replace=replace)


def loads(
    stack: Stack,
    output_format: Annotated[
        Format, typer.Option("--format", help="How rows are written.")
    ] = Format.TABLE,
) -> None:
    """List the files that were loaded."""
    stack.up({"trino"})
    schema = Schema(stack)
    rows = []
    if schema.recorded():
        counts = count_records(schema)
        for entry in read_loads(schema).values():
            events = counts[entry.id][None]
            times = [time for span in entry.spans for time in span]
            rows.append(
                [
                    *(entry.id, entry.side, entry.file_name, entry.state),
                    *(events, counts[entry.id].total() - events),
                    *(min(times, default=None), max(times, default=None)),
                ]
            )
    columns = ["id", "side", "file", "state", "events", "rejected", "first_event", "last_event"]
    write(Result(columns, rows), output_format)


def unload(
    stack: Stack,
    load_id: Annotated[str, typer.Argument(metavar="ID", help="As `hexlake loads` shows it.")],
) -> None:
    """Take one load back, and recompute the hours that it touched."""
    from hexlake.cli.load_run import take_back

    take_back(stack, load_id)
