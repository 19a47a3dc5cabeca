"""Whether the stream and the publisher are getting on, unless a person has stopped them."""

from collections.abc import Iterator
from datetime import UTC, datetime, timedelta

from hexlake.base.period import show_time
from hexlake.lake.holds import Hold
from hexlake.services.stack import Stack
from hexlake.serving.health import PublisherHealth
from hexlake.stream.figures import StreamHealth
from hexlake.workflows.status import Status

_LIMIT = timedelta(minutes=3)


def stalls(stack: Stack, status: Status) -> list[str]:
    """A job should run if it has ever run, or if `hexlake run` is at work."""
    wants_stream = not Hold(stack, "stream").is_set()
    wants_publisher = not Hold(stack, "publisher").is_set()
    if status.schema is None:
        unknown = "Trino or the lake is not running, so no job is known to be getting on."
        return [unknown] * (wants_stream or wants_publisher)
    is_supervised = stack.home.is_supervised()
    found: list[str] = []
    if wants_stream and (status.stream or is_supervised):
        lateness = timedelta(seconds=stack.project.settings.allowed_lateness_seconds)
        found += of_stream(status.stream, lateness, datetime.now(UTC))
    if wants_publisher and (status.publisher or is_supervised):
        found += of_publisher(status.publisher, status.stream)
    return found


def of_stream(stream: StreamHealth | None, lateness: timedelta, now: datetime) -> Iterator[str]:
    if stream is None or stream.state != "running":
        yield f"The stream should be running, but is {stream.state if stream else 'not started'}."
        return
    if stream.last_checkpoint and now - stream.last_checkpoint > _LIMIT:
        yield f"The stream has had no checkpoint since {show_time(stream.last_checkpoint)} UTC."
    for name, side in stream.sides.items() if stream.clock == "wall" else ():
        if side.complete_through and now - side.complete_through > _LIMIT + lateness:
            yield f"{name} is complete only through {show_time(side.complete_through)} UTC."


def of_publisher(publisher: PublisherHealth | None, stream: StreamHealth | None) -> Iterator[str]:
    if publisher is None or publisher.state != "running":
        state = publisher.state if publisher else "not started"
        yield f"The publisher should be running, but is {state}."
        return
    # Minutes by the data clock may be too old to be published at all.
    for name, side in stream.sides.items() if stream and stream.clock == "wall" else ():
        served = publisher.served.get(name)
        if side.complete_through and served and side.complete_through - served.window_end > _LIMIT:
            yield f"Lookups of {name} still give {show_time(served.window_end)} UTC."
    if publisher.problem and not publisher.served and stream and stream.state == "running":
        yield publisher.problem
