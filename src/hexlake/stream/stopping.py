"""Stops a stream, or forgets it."""

from dataclasses import replace

from hexlake.base.console import step, warn
from hexlake.base.errors import HexlakeError
from hexlake.clients.flink_rest import FlinkError
from hexlake.lake.live_jobs import active_stream, stream_name
from hexlake.lake.schema import Schema
from hexlake.lake.stream_runs import Run, Runs, restoring
from hexlake.lake.writer import Writer


def stop(schema: Schema) -> bool:
    """Returns whether there was a job. The caller holds the schema's lock."""
    job = active_stream(schema)
    if job is None:
        return False
    runs, cluster = Runs(schema), schema.stack.cluster()
    run = runs.all()[-1]
    with step("Stopping the stream with a savepoint"):
        try:
            cluster.stop_with_savepoint(job["jid"], schema.address_of(runs.key(run, "savepoints")))
            runs.save(replace(run, is_stopped=True))
        except FlinkError as error:
            warn(
                f"No savepoint could be taken: {error}\n"
                "The job is cancelled instead, and resumes from its last checkpoint."
            )
        cluster.cancel(stream_name(schema))
    return True


def interrupted_run(schema: Schema) -> tuple[Run, str] | None:
    """The run and the address of its last checkpoint."""
    found = None if active_stream(schema) else Runs(schema).resumable()
    return found if found and not found[0].is_stopped else None


def settle(writer: Writer) -> bool:
    """Leaves a stream that is not running as if it had been stopped with a savepoint.

    Returns whether it was interrupted. Runs that completed no checkpoint are deleted.
    """
    runs = Runs(writer.schema)
    if interrupted := interrupted_run(writer.schema):
        _complete_commits(writer, *interrupted)
        runs.save(replace(interrupted[0], is_stopped=True))
    for run in runs.all():
        if not runs.newest_state(run):
            runs.delete(run)
    return interrupted is not None


def _complete_commits(writer: Writer, run: Run, state: str) -> None:
    """It reads no topic, and can be killed and run again."""
    with step("Completing the commits of the last checkpoint"):
        try:
            writer.run_job(
                "complete_commits",
                lambda: None,
                restoring(state),
                sink_generation=run.sink_generation,
            )
        except HexlakeError as error:
            raise HexlakeError(
                f"{error}\nThe stream is kept, because its last records may be in no table yet. "
                "Remove the cause, or give them up with `hexlake stream reset --force`.",
                error.details,
            ) from error


def delete_runs(schema: Schema) -> bool:
    """Oldest first, so that no older run is left to resume. Returns whether there was any."""
    if active_stream(schema):
        raise HexlakeError("The stream is running. Run `hexlake stream stop` first.")
    runs = Runs(schema)
    found = runs.all()
    for run in found:
        runs.delete(run)
    return bool(found)
