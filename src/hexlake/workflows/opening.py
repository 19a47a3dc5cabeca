"""How a workflow gets its schema, to read or to write."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager

from hexlake.base.errors import HexlakeError
from hexlake.lake import feature_change
from hexlake.lake.live_jobs import active_publishers
from hexlake.lake.outdated_sql import check_declarable
from hexlake.lake.schema import AreaChange, Schema
from hexlake.lake.writer import Writer, sole_writer
from hexlake.services.stack import ENGINES, Stack


def existing_schema(stack: Stack, *more_groups: str) -> Schema:
    """Starts Trino, and refuses a schema that has no tables."""
    stack.up({"trino", *more_groups})
    schema = Schema(stack)
    schema.require()
    return schema


@contextmanager
def writing(
    stack: Stack,
    groups: Collection[str] = ENGINES,
    *,
    create: bool = True,
    area_change: AreaChange = "adopt_unless_unset",
) -> Iterator[Writer]:
    """Starts the services, takes the schema's lock, and creates the schema if need be.

    Afterwards, a running publisher is told of what was written.
    """
    with unprepared_writer(stack, groups) as writer:
        prepare(writer, area_change, create=create)
        yield writer


@contextmanager
def unprepared_writer(stack: Stack, groups: Collection[str] = ENGINES) -> Iterator[Writer]:
    """As `writing`, for a workflow that has work to do even if `prepare` refuses the settings."""
    check_declarable(stack.project)
    stack.up(groups)
    with sole_writer(stack) as writer:
        yield writer
        if active_publishers(writer.schema):
            from hexlake.serving.publisher import follow_batch  # slow to import

            follow_batch(writer.schema)


def prepare(writer: Writer, area_change: AreaChange, *, create: bool) -> None:
    """Another feature set in the settings is left to `backfill`, which adopts every change."""
    schema = writer.schema
    recorded = schema.recorded() if create else schema.require()
    if recorded and feature_change.is_due(schema):
        if feature_change.is_unused(schema):
            feature_change.adopt(writer)
        elif area_change == "adopt_unless_unset":
            raise HexlakeError(feature_change.describe(schema))
        elif area_change == "ignore":
            feature_change.mention_if_due(schema)
    schema.prepare(recorded, area_change)


def prepared_schema(stack: Stack, groups: Collection[str] = ENGINES) -> Schema:
    """Creates the schema if need be, and holds no lock afterwards."""
    with writing(stack, groups, area_change="ignore") as writer:
        return writer.schema
