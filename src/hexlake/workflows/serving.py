"""Starts and stops the publisher, and reads the online store."""

from hexlake.base.console import say
from hexlake.base.errors import HexlakeError, UsageError
from hexlake.config.endpoints import ONLINE
from hexlake.lake.holds import Hold
from hexlake.lake.live_jobs import active_publishers, publisher_name
from hexlake.lake.locks import schema_lock
from hexlake.lake.schema import Schema
from hexlake.online import Client, Features, Place
from hexlake.services.online_addresses import reader_address
from hexlake.services.stack import ENGINES, Stack
from hexlake.serving import publisher, verifying
from hexlake.serving.health import PublisherHealth, publisher_health
from hexlake.workflows.opening import existing_schema, prepared_schema


def start_publisher(stack: Stack, *, unless_stopped: bool = False) -> PublisherHealth | None:
    schema = prepared_schema(stack, {*ENGINES, ONLINE})
    with schema_lock(stack):
        hold = Hold(stack, "publisher")
        if not unless_stopped:
            hold.lift()
        elif hold.is_set():
            raise HexlakeError(
                "The publisher was stopped with `hexlake publish stop`, and stays so."
            )
        if active_publishers(schema):
            say("The publisher was running already. It takes new settings after `publish stop`.")
            publisher.follow_batch(schema)
        else:
            publisher.start(schema)
    return publisher_health(schema)


def stop_publisher(stack: Stack) -> bool:
    """Returns whether it was running."""
    schema = Schema(stack)
    Hold(stack, "publisher").set()
    # Under `run`, a start may be under way, which the lock waits for.
    if not (active_publishers(schema) or stack.home.is_supervised()):
        return False
    with schema_lock(stack):
        if was_running := bool(active_publishers(schema)):
            stack.cluster().cancel(publisher_name(schema))
    return was_running


def lookup(stack: Stack, place: Place, product: str = "any") -> tuple[Features, tuple[str, ...]]:
    """Also returns the names of the features, which a lookup without values lacks."""
    reader_address(stack)  # refuses a home that has no store, which is not worth starting
    stack.up({ONLINE})
    with Client(reader_address(stack), stack.project.settings.schema) as client:
        try:
            return client.lookup(place, product), client.features
        except ValueError as error:
            raise UsageError(str(error)) from error


def verify_online(stack: Stack) -> list[verifying.SideReport]:
    reader_address(stack)  # as in `lookup`
    schema = existing_schema(stack, ONLINE)
    with schema_lock(stack):
        return verifying.verify_online(schema)
