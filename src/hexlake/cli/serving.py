"""The `publish` commands, `lookup`, and what `status` and `verify` say of the online store."""

from ctypes import c_float
from dataclasses import asdict
from typing import Annotated

import typer

from hexlake.base.console import printable, say
from hexlake.base.default_features import SIDES
from hexlake.base.errors import HexlakeError, UsageError
from hexlake.base.period import show_time
from hexlake.cli.options import FormatOption, UnlessStoppedOption
from hexlake.cli.output import Format, write
from hexlake.clients.results import Result
from hexlake.config.feature_set import in_order
from hexlake.online import Place, Status
from hexlake.services.stack import Stack
from hexlake.serving.health import PublisherHealth
from hexlake.workflows import serving


def start(stack: Stack, unless_stopped: UnlessStoppedOption = False) -> None:
    """Start the job that copies each new minute into the online store."""
    if health := serving.start_publisher(stack, unless_stopped=unless_stopped):
        show_publisher(health)
        if all(minute.status == "expired" for minute in health.served.values()):
            say(
                "The lake has no minute within the time_to_live of "
                f"{stack.project.settings.time_to_live}, so lookups give `expired` until a stream "
                "writes one."
            )


def stop(stack: Stack) -> None:
    """Stop the publisher. Lookups give its last minute until that expires."""
    print(f"The publisher is {'stopped' if serving.stop_publisher(stack) else 'not running'}.")


def show_publisher(health: PublisherHealth) -> None:
    print(f"Publisher {health.state}")
    for side in in_order({*SIDES, *health.served}):
        minute = health.served.get(side)
        served = f"{show_time(minute.window_end)} UTC, {minute.status}" if minute else "nothing"
        print(f"  {side}: serves {served}")
    if health.problem:
        print(printable(f"Warning: {health.problem}"))


def lookup(
    stack: Stack,
    lat: Annotated[float | None, typer.Option(help="Latitude in degrees.")] = None,
    lng: Annotated[float | None, typer.Option(help="Longitude in degrees.")] = None,
    cell: Annotated[str | None, typer.Option(help="Instead: a cell, decimal or hex.")] = None,
    product: Annotated[str, typer.Option(help="As in the events.")] = "any",
    output_format: FormatOption = Format.TABLE,
) -> None:
    """Show the newest features of a place, from the online store."""
    place: Place
    if cell is not None and lat is None and lng is None:
        place = cell
    elif cell is None and lat is not None and lng is not None:
        place = (lat, lng)
    else:
        raise UsageError("Give either --lat and --lng, or --cell.")
    found, features = serving.lookup(stack, place, product)
    if any(side.status is Status.UNKNOWN for side in found.sides.values()):
        say(
            f"`unknown`: the side has had no event of the product '{printable(product)}', which "
            "--product names, or the place is outside the service area."
        )
    if any(side.status is Status.STALE for side in found.sides.values()):
        say("`stale`: the minute lacks some of its events. `hexlake status` shows why.")
    columns = ["side", "product", "cell", "status", "window_end", *features, "late_share"]
    rows = [
        [
            name,
            product,
            found.cell,
            side.status,
            side.window_end,
            *(_shortest(side.values.get(feature)) for feature in features),
            side.late_share,
        ]
        for name, side in found.sides.items()
    ]
    if output_format is Format.TABLE:
        _, *lines, share = zip(columns, *rows, strict=True)
        write(Result(["", *found.sides], [*lines[:4], share, *lines[4:]]))
    else:
        write(Result(columns, rows), output_format)


def _shortest(value: float | None) -> float | None:
    """With the fewest digits that give the same 32-bit float, as Trino shows it."""
    if value is None:
        return None
    tried = (float(f"{value:.{digits}g}") for digits in range(1, 10))
    return next((number for number in tried if c_float(number).value == value), value)


def verify_online(stack: Stack) -> None:
    reports = serving.verify_online(stack)
    write(Result(list(asdict(reports[0])), [list(asdict(report).values()) for report in reports]))
    if wrong := [report for report in reports if report.is_wrong]:
        fault = "is behind" if all(report.is_behind for report in wrong) else "differs from"
        raise HexlakeError(
            f"The online store {fault} the lake. `hexlake publish start` publishes the newest "
            "minute anew, after `hexlake publish stop` if the publisher runs."
        )
