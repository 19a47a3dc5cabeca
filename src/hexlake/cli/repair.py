"""The `backfill` and `verify` commands."""

from typing import Annotated

import typer

from hexlake.base.console import plural
from hexlake.base.errors import HexlakeError, UsageError
from hexlake.base.period import MINUTE, Period, show_time
from hexlake.cli.options import FromOption, TimezoneOption, ToOption
from hexlake.cli.output import write
from hexlake.cli.serving import verify_online
from hexlake.clients.results import Result
from hexlake.services.stack import Stack
from hexlake.workflows import repair


def backfill(
    stack: Stack,
    start: FromOption = None,
    end: ToOption = None,
    timezone: TimezoneOption = "UTC",
    yes: Annotated[
        bool, typer.Option("--yes", help="Drop the features that the settings no longer have.")
    ] = False,
) -> None:
    """Recompute the stale hours, or every hour from --from to --to. Apply a new feature set."""
    period = Period.from_flags(start, end, timezone)
    for side, done in repair.backfill(
        stack, period if start or end else None, may_drop=yes
    ).items():
        print(f"{side}: {plural(done.hours, 'hour')} recomputed, {plural(done.rows, 'row')}")
        if done.minutes_counted and not done.hours:
            print(f"{side}: {plural(done.minutes_counted, 'minute')} counted again")


def verify(
    stack: Stack,
    start: FromOption = None,
    end: ToOption = None,
    timezone: TimezoneOption = "UTC",
    online: Annotated[
        bool, typer.Option("--online", help="Instead, compare the online store with the lake.")
    ] = False,
) -> None:
    """Recompute the features of a period, by default all, and compare them with those stored."""
    if online and (start or end):
        raise UsageError("--online compares the minutes that are served, so it takes no period.")
    if online:
        verify_online(stack)
        return
    reports = repair.verify(stack, Period.from_flags(start, end, timezone))
    counts = ["expected", "missing", "extra", "differing"]
    rows = [
        [side, *(sum(getattr(r, c) for r in reports[side]) for c in counts)] for side in reports
    ]
    write(Result(["side", *counts], rows))
    if wrong := sorted(r.window_end for side in reports for r in reports[side] if r.is_wrong):
        raise HexlakeError(
            f"The stored features are wrong in {plural(len(set(wrong)), 'minute')}, as after late "
            "events. Repair them, once a stream has passed their hour: "
            f"hexlake backfill --from '{show_time(wrong[0])}' "
            f"--to '{show_time(wrong[-1] + MINUTE)}'"
        )
