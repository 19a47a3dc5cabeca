"""Sends the events of files to a side's topic."""

from dataclasses import dataclass, replace
from datetime import datetime

from hexlake.base.console import say, warn
from hexlake.base.errors import UsageError
from hexlake.base.period import MINUTE, show_time
from hexlake.lake.live_jobs import active_stream
from hexlake.lake.schema import Schema
from hexlake.lake.stream_frontier import first_open_windows
from hexlake.lake.stream_runs import Runs
from hexlake.reading.intake import Intake
from hexlake.services.stack import Stack
from hexlake.stream import replaying


@dataclass(frozen=True)
class Replayed:
    topic: str
    records: int

    #: The time of the heartbeats, if any were sent.
    closed_until: datetime | None


def replay(
    stack: Stack,
    intake: Intake,
    topic: str | None = None,
    speed: float | None = None,
    *,
    keep_open: bool = False,
    yes: bool = False,
) -> Replayed:
    """Without a `speed`, which is a multiple of real time, it sends as fast as it can."""
    side = intake.side
    stack = _for_topic(stack, side, topic)
    settings = stack.project.settings
    recording = replaying.Recording(settings, side)
    intake.read(recording.add, yes=yes)
    stack.up({"kafka"})
    _warn_of_late_events(stack, side, recording.first_time())
    sent, until = replaying.replay(stack, side, recording, speed, close_windows=not keep_open)
    if not (keep_open or settings.owns_topic(side)):
        say("Only Hexlake's own topics get heartbeats, so the last windows stay open.")
    if not active_stream(Schema(stack)):
        say("No stream is running. `hexlake stream start --clock data` reads what was sent.")
    return Replayed(settings.topic(side), sent, until)


def _for_topic(stack: Stack, side: str, topic: str | None) -> Stack:
    settings = stack.project.settings
    if topic:
        try:
            feed = replace(settings.feed(side), topic=topic)
        except ValueError as error:
            raise UsageError(f"--topic '{topic}' is no topic's name.") from error
        return Stack(replace(stack.project, settings=settings.with_feed(side, feed)))
    if settings.kafka.servers:
        raise UsageError(
            f"Others may read what is sent to {settings.kafka.servers}, so name the topic. "
            f"The stream reads: --topic {settings.topic(side)}"
        )
    return stack


def _warn_of_late_events(stack: Stack, side: str, first: datetime | None) -> None:
    runs = Runs(Schema(stack)).all()
    if runs and runs[-1].clock == "wall":
        warn(
            "The stream follows the wall clock, so past events will be late. "
            "History needs a stream with --clock data."
        )
    elif runs and first:
        stack.up({"trino"})
        if (opened := first_open_windows(Schema(stack)).get(side)) and first < opened - MINUTE:
            warn(
                f"The stream has closed every minute before {show_time(opened - MINUTE)} UTC. "
                "Events from before then will be late, and count only after `hexlake backfill`."
            )
