"""The `demo` command."""

import shlex
from contextlib import suppress
from datetime import datetime
from typing import Annotated

import typer

from hexlake.base.console import say
from hexlake.base.errors import UsageError
from hexlake.cli import maps, streaming
from hexlake.cli.common import invocation
from hexlake.cli.loading import show_load
from hexlake.cli.output import write
from hexlake.cli.services import show_addresses
from hexlake.clients.results import Result
from hexlake.demo import city
from hexlake.demo.shortages import Shortage
from hexlake.lake.loading import Outcome
from hexlake.reading.intake import Intake
from hexlake.services.stack import Stack
from hexlake.workflows.demo import demo_stack, load_an_hour, send_live
from hexlake.workflows.http_serving import serve_beside


def demo(
    stack: Stack,
    live: Annotated[
        bool, typer.Option("--live", help="Keep the city running in real time, through Kafka.")
    ] = False,
    minutes: Annotated[
        int | None, typer.Option(min=1, help="With --live: end after this many, not at Ctrl-C.")
    ] = None,
) -> None:
    """Simulate a city, load it into the schema `demo`, and show what to try next."""
    if minutes and not live:
        raise UsageError("--minutes goes with --live.")
    stack = demo_stack(stack)
    if live:
        _run_live(stack, minutes)
        return
    shortages = load_an_hour(stack, _show_load)
    _show_shortages(city.END, shortages)
    maps.map(stack, stack.home.path / "demo.html")
    show_addresses(stack)
    if shortages:
        _suggest(shortages[0].cell, shortages[0].product)


def _run_live(stack: Stack, minutes: int | None) -> None:
    streaming.start(stack, streaming.Clock.WALL)
    print(f"Live map     {serve_beside(stack)}")
    show_addresses(stack)
    say(
        "\nThe city is live. A minute's shortages appear once it has ended. Watch the job with "
        f"`{invocation()} status --schema demo`, and end with Ctrl-C.\n"
    )
    with suppress(KeyboardInterrupt):
        send_live(stack, minutes, _show_shortages)
    streaming.stop(stack)


def _show_load(intake: Intake, outcome: Outcome) -> None:
    show_load(intake, outcome)
    print(flush=True)


def _show_shortages(window_end: datetime, shortages: list[Shortage]) -> None:
    when = f"{window_end:%H:%M} UTC"
    print(f"Where demand most exceeds supply at {when} (per minute, within about 1 km):\n")
    write(Result(Shortage._fields, shortages))
    print(flush=True)


def _suggest(cell: int, product: str) -> None:
    program = shlex.quote(invocation())
    print(f"""
Three things to try:

  1. Watch that first shortage build up:
     {program} sql --schema demo "select window_end, ring1_1min, ring3_8min, ring10_32min
       from features where side = 'demand' and product = '{product}' and cell = {cell}
       order by 1 limit 60"

  2. See the records that were rejected, and why:
     {program} sql --schema demo "select reason, position, payload from rejected_events"

  3. Load a file of your own, with times and coordinates (leave out --dry-run to store it):
     {program} load trips.csv --side demand --dry-run

The services keep running. Stop them with: {program} down""")
