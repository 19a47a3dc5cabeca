"""Runs the simulated city, as an hour of files or live."""

import time
from collections.abc import Callable
from contextlib import chdir
from dataclasses import replace
from datetime import UTC, datetime
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory

from hexlake.base.console import say
from hexlake.base.default_features import SIDES
from hexlake.base.errors import HexlakeError
from hexlake.config.project import DEMO_SCHEMA
from hexlake.config.settings import Settings
from hexlake.demo import city
from hexlake.demo.live import LiveCity
from hexlake.demo.shortages import Shortage, worst_shortages
from hexlake.lake.live_jobs import active_stream
from hexlake.lake.loading import Outcome
from hexlake.lake.schema import Schema
from hexlake.lake.stream_frontier import complete_through
from hexlake.reading.flags import ReadingFlags
from hexlake.reading.inputs import named_files
from hexlake.reading.intake import Intake
from hexlake.services.stack import Stack
from hexlake.stream.messages import encode
from hexlake.workflows.loading import load

_SECONDS_BETWEEN_LOOKS = 3


def demo_stack(stack: Stack) -> Stack:
    """Local services and default settings, whatever the project has."""
    return Stack(replace(stack.project.local(), settings=Settings(schema=DEMO_SCHEMA)))


def load_an_hour(stack: Stack, on_load: Callable[[Intake, Outcome], None]) -> list[Shortage]:
    """Returns the shortages at the hour's end."""
    stack.up()
    say("\nSimulating a Friday evening in Berlin, 16:00 to 17:00 UTC")
    # From within the folder, so that the loads are listed under short names.
    with TemporaryDirectory() as folder, chdir(folder):
        for side in SIDES:
            path = Path(f"berlin-{side}.csv")
            city.write_csv(path, side)
            intake = Intake(stack.project, named_files([path]), ReadingFlags(), side=side)
            on_load(intake, load(stack, intake))
    return worst_shortages(Schema(stack), city.END)


def send_live(
    stack: Stack, minutes: int | None, on_minute: Callable[[datetime, list[Shortage]], None]
) -> None:
    """Feeds a running stream for that many minutes, or without end."""
    schema, shown = Schema(stack), datetime.now(UTC)
    with LiveCity(stack, encode) as traffic:
        for _ in range(minutes) if minutes else count():
            while len(through := complete_through(schema)) < 2 or min(through.values()) <= shown:
                traffic.check()
                if not active_stream(schema):
                    raise HexlakeError("The stream has ended. See `hexlake status --schema demo`.")
                time.sleep(_SECONDS_BETWEEN_LOOKS)
            shown = min(through.values())
            on_minute(shown, worst_shortages(schema, shown))
