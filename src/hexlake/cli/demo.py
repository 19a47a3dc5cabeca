"""The `demo` command."""

import shlex
from contextlib import chdir
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from zoneinfo import ZoneInfo

from hexlake.cli.common import invocation
from hexlake.cli.output import write
from hexlake.cli.services import show_addresses
from hexlake.console import say
from hexlake.engines.results import Result
from hexlake.lake.schema import SIDES, Schema
from hexlake.period import Period
from hexlake.reading.columns import ColumnFlags
from hexlake.settings import Settings
from hexlake.stack.supervisor import Stack

SCHEMA = "demo"
_SHORTAGES_SHOWN = 5


def demo(stack: Stack) -> None:
    """Simulate a city, load it into the schema `demo`, and show what to try next."""
    import h3.api.basic_int as h3

    from hexlake.cli.load_run import LoadRun
    from hexlake.demo import city

    stack = Stack(replace(stack.project, settings=Settings(schema=SCHEMA)))
    stack.up()
    say("\nSimulating a Friday evening in Berlin, 18:00 to 19:00")
    # From within the folder, so that the loads are listed under short names.
    with TemporaryDirectory() as folder, chdir(folder):
        for side in SIDES:
            path = Path(f"berlin-{side}.csv")
            city.write_csv(path, side)
            LoadRun(stack, [path], ColumnFlags(), ZoneInfo("UTC"), Period()).load(side)
            print(flush=True)

    worst: dict[tuple[str, str], list[object]] = {}
    for row in Schema(stack).run_file("sql/demo/shortages.sql", window_end=city.END):
        key = (city.nearest_place(*h3.cell_to_latlng(row["cell"])), row["product"])
        worst.setdefault(
            key, [*key, row["cell"], round(row["riders"], 1), round(row["vehicles"], 1)]
        )
    rows = list(worst.values())[:_SHORTAGES_SHOWN]
    print("Where demand most exceeds supply at 19:00 (per minute, within about 1 km):\n")
    write(Result(["near", "product", "cell", "riders", "vehicles"], rows))
    print()
    show_addresses(stack)
    _suggest(rows[0][2], rows[0][1])


def _suggest(cell: object, product: object) -> None:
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
