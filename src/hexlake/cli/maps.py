"""The `map` command."""

from pathlib import Path
from typing import Annotated

import typer

from hexlake.base.console import plural, printable
from hexlake.base.period import Period, show_time
from hexlake.cli.options import FromOption, TimezoneOption, ToOption
from hexlake.cli.output import show_bytes
from hexlake.map.box import Box
from hexlake.services.stack import Stack
from hexlake.workflows.maps import write_map


def map(
    stack: Stack,
    out: Annotated[Path, typer.Option(metavar="FILE", help="Where to write it.")] = Path(
        "map.html"
    ),
    start: FromOption = None,
    end: ToOption = None,
    timezone: TimezoneOption = "UTC",
    bbox: Annotated[
        str | None, typer.Option(metavar="W,S,E,N", help="Only the cells within these degrees.")
    ] = None,
) -> None:
    """Write a map of the features, by default of their last hour, as one HTML file."""
    box = Box() if bbox is None else Box.from_flag(bbox)
    shown, hexagons = write_map(stack, out, Period.from_flags(start, end, timezone), box)
    span = f"{show_time(shown.start)} to {show_time(shown.end)} UTC"
    facts = f"{plural(hexagons, 'hexagon')}, {span}, {show_bytes(out.stat().st_size)}"
    print(printable(f"Map          {out.absolute()} ({facts})"))
