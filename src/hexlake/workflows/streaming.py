"""Starts, previews, stops and forgets a schema's stream."""

from collections.abc import Callable
from itertools import combinations

from hexlake.base.console import warn
from hexlake.base.errors import HexlakeError
from hexlake.clients.registry import RegistryDownError, schema_types
from hexlake.clients.results import Result
from hexlake.config.settings import Settings
from hexlake.lake.holds import Hold
from hexlake.lake.live_jobs import active_stream
from hexlake.lake.locks import schema_lock
from hexlake.lake.schema import Schema
from hexlake.lake.stream_runs import Run, Runs
from hexlake.services.stack import EVERYTHING, Stack
from hexlake.stream import starting, stopping
from hexlake.stream.preview import preview
from hexlake.workflows.opening import prepared_schema, writing


def start_stream(
    stack: Stack,
    clock: str | None = None,
    parallelism: int | None = None,
    *,
    empty_windows: bool = False,
    new_topic: bool = False,
    unless_stopped: bool = False,
) -> tuple[Run, str] | None:
    """Returns the run and Kafka's address, or None if it was running already."""
    _warn_of_shared_topic(stack.project.settings)
    try:
        _check_registry(stack.project.settings)
    except RegistryDownError as error:
        warn(f"{error} The stream waits for it, and rejects nothing meanwhile.")
    if parallelism:
        stack = Stack(stack.project.with_settings(parallelism=parallelism))
    with writing(stack, EVERYTHING) as writer:
        hold = Hold(stack, "stream")
        if unless_stopped and hold.is_set():
            raise HexlakeError("The stream was stopped with `hexlake stream stop`, and stays so.")
        if not active_stream(writer.schema):
            run = starting.start(writer, clock, empty_windows=empty_windows, new_topic=new_topic)
            if not unless_stopped:
                hold.lift()
            return run, stack.endpoints.kafka_servers
        running = Runs(writer.schema).all()[-1].clock
        if (clock or running) != running or parallelism or empty_windows or new_topic:
            raise HexlakeError(
                f"The stream is already running, by the {running} clock. "
                "To change it, run `hexlake stream stop` first."
            )
        if not unless_stopped:
            hold.lift()
        return None


def preview_stream(stack: Stack, show: Callable[[str, Result | None], None]) -> None:
    """Hands over each side's newest records as the stream would read them, or None for none."""
    _warn_of_shared_topic(stack.project.settings)
    _check_registry(stack.project.settings)
    schema = prepared_schema(stack, EVERYTHING)
    for side in schema.sides:
        show(side, preview(schema, side))


def stop_stream(stack: Stack) -> bool:
    """Returns whether it was running."""
    Hold(stack, "stream").set()
    # Under `run`, a start may be under way, which the lock waits for.
    if not (active_stream(Schema(stack)) or stack.home.is_supervised()):
        return False
    stack.up({"flink"})
    with schema_lock(stack):
        return stopping.stop(Schema(stack))


def reset_stream(stack: Stack, *, force: bool = False) -> bool:
    """Deletes the state of a stream that is not running, and returns whether there was any.

    A crash may have left some tables a commit behind the others. Unless `force` gives those
    records up, they are committed first, because the next stream begins after what is stored.
    """
    stack.up(())
    if force or not stopping.interrupted_run(Schema(stack)):
        with schema_lock(stack):
            return stopping.delete_runs(Schema(stack))
    with writing(stack, area_change="ignore") as writer:
        if not active_stream(writer.schema):
            stopping.settle(writer)
        return stopping.delete_runs(writer.schema)


def _check_registry(settings: Settings) -> None:
    if any(settings.feed(side).needs_registry for side in settings.side_names):
        schema_types(settings.schema_registry)


def _warn_of_shared_topic(settings: Settings) -> None:
    for first, second in combinations(settings.side_names, 2):
        is_filtered = settings.feed(first).filter or settings.feed(second).filter
        if settings.topic(first) == settings.topic(second) and not is_filtered:
            warn(f"{first} and {second} read the same topic with no filter, so each event is both.")
