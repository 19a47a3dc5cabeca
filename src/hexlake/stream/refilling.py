"""Rebuilds a stream's windows from the lake, when the saved ones no longer fit.

A batch job writes the events of each side's open windows into the run's folder. The stream reads
them before its topic, and deletes them once a checkpoint holds them.
"""

from datetime import UTC, datetime

from hexlake.base.console import step
from hexlake.lake.outdated_sql import lacking
from hexlake.lake.schema import Schema
from hexlake.lake.stream_runs import Run, Runs
from hexlake.lake.writer import Writer

_FOLDER = "stored-events"


def folder(schema: Schema, run: Run, side: str) -> str:
    return schema.address_of(Runs(schema).key(run, f"{_FOLDER}/{side}"))


def is_unfinished(schema: Schema, run: Run) -> bool:
    """Whether the run ended before its windows were full."""
    return any("/part-" in key for key in schema.storage.keys(Runs(schema).key(run, _FOLDER)))


def obstacles(schema: Schema) -> list[str]:
    """The project's edited files from before a stream could be refilled."""
    names = list(lacking(schema.project, {"stored_events", "closed", "closed_before"}))
    timed_events = "sql/pipeline/stream/timed_events.sql"
    return names + [timed_events] * ("'stored'" not in schema.project.read(timed_events))


def write_stored_events(writer: Writer, run: Run) -> None:
    schema = writer.schema
    with step("Reading the open windows' events from the lake"):
        for side, millis in run.closed_before.items():
            closed = datetime.fromtimestamp(millis / 1000, UTC)
            values = {"from": closed - schema.features.longest_window}
            # One task, so that there is one file.
            writer.run_job(
                "stored_events",
                side=side,
                stored_events=folder(schema, run, side),
                parallelism=1,
                **values,
            )
