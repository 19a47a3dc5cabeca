"""The `backfill` command."""

from hexlake.cli.common import FromOption, TimezoneOption, ToOption
from hexlake.console import plural
from hexlake.lake.recompute import recompute
from hexlake.lake.schema import SIDES
from hexlake.lake.writer import writing
from hexlake.period import Period
from hexlake.reading.times import find_zone
from hexlake.stack.supervisor import Stack


def backfill(
    stack: Stack, start: FromOption = None, end: ToOption = None, timezone: TimezoneOption = "UTC"
) -> None:
    """Recompute the stale hours, or with --from or --to every hour of that period."""
    period = Period.from_flags(start, end, find_zone(timezone))
    with writing(stack, create=False) as writer:
        for side in SIDES:
            done = recompute(writer, side, period, even_if_fresh=bool(start or end))
            print(f"{side}: {plural(done.hours, 'hour')} recomputed, {plural(done.rows, 'row')}")
