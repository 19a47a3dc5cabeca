"""Loads files, lists the loads, and takes one back."""

import tempfile
from contextlib import ExitStack
from datetime import UTC, datetime

from hexlake.base.console import say, step
from hexlake.clients.results import Result
from hexlake.lake import loading
from hexlake.lake.loading import Outcome
from hexlake.lake.loads import count_records, read_loads, windows_touched
from hexlake.lake.schema import Schema
from hexlake.lake.summaries import summarise
from hexlake.reading.content import Content
from hexlake.reading.intake import Intake
from hexlake.reading.query_rows import as_content, single_query
from hexlake.reading.staging import Staging
from hexlake.services.stack import Stack
from hexlake.workflows.opening import writing


def load(stack: Stack, intake: Intake, *, yes: bool = False, replace: bool = False) -> Outcome:
    """Reads the files to their ends, and only then starts a service or stores anything."""
    with tempfile.TemporaryFile() as scratch:
        staging = Staging(scratch)
        intake.read(staging.add, yes=yes)
        with writing(stack) as writer:
            outcome = loading.store(
                writer,
                intake.side,
                intake.surveys,
                staging,
                intake.period,
                replace=replace,
                counts_only=intake.counts_only,
            )
    outcome.features.mention_frozen()
    touched = windows_touched(writer.schema, [s.span for s in intake.surveys if s.span])
    if touched and touched.end > datetime.now(UTC):
        say("Windows that end in the future wait for a later `hexlake backfill`.")
    return outcome


def query_result(stack: Stack, query: str, scratch: ExitStack) -> list[Content]:
    """The rows of a Trino query, as a file that lasts as long as `scratch`."""
    statement = single_query(query)
    stack.up({"trino"})
    with step("Running the query"):
        return [as_content(Schema(stack).trino().execute(statement), scratch)]


def unload(stack: Stack, load_id: str) -> Outcome:
    with writing(stack, create=False) as writer:
        outcome = loading.unload(writer, load_id)
    outcome.features.mention_frozen()
    return outcome


def list_loads(stack: Stack) -> Result:
    columns = ["id", "side", "file", "state", "events", "rejected", "first_event", "last_event"]
    stack.up({"trino"})
    schema = Schema(stack)
    if not schema.recorded():
        say(schema.absence())
        return Result(columns, [])
    summarise(schema, "events")
    rows, counts = [], count_records(schema)
    for entry in read_loads(schema).values():
        events = counts[entry.id][None]
        times = [time for span in entry.spans for time in span]
        rows.append(
            [
                *(entry.id, entry.side, entry.file_name, entry.state),
                *(events, counts[entry.id].total() - events),
                *(min(times, default=None), max(times, default=None)),
            ]
        )
    return Result(columns, rows)
