"""Stops a stream, or forgets it."""

from dataclasses import replace

from hexlake.console import step, warn
from hexlake.engines.cluster import Cluster
from hexlake.engines.rest import FlinkError
from hexlake.errors import HexlakeError
from hexlake.lake.locks import schema_lock
from hexlake.lake.schema import Schema
from hexlake.lake.writer import Writer, writing
from hexlake.stack.supervisor import Stack
from hexlake.stream.job import active_job, job_name
from hexlake.stream.runs import Run, Runs, restoring


def stop(schema: Schema) -> bool:
    """Returns whether there was a job. The caller holds the schema's lock."""
    job = active_job(schema)
    if job is None:
        return False
    runs, cluster = Runs(schema), Cluster(schema.stack.endpoints)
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
        cluster.cancel(job_name(schema))
    return True


def reset(stack: Stack, *, force: bool) -> bool:
    """Deletes the state of a stream that is not running, and returns whether there was any.

    A crash may have left some tables a commit behind the others. Unless `force` gives those
    records up, they are committed first, because the next stream begins after what is stored.
    """
    stack.up(())
    schema = Schema(stack)
    if force or not _interrupted(schema):
        with schema_lock(stack):
            return _forget(schema)
    with writing(stack, area_change="ignore") as writer:
        if interrupted := _interrupted(writer.schema):
            _complete_commits(writer, *interrupted)
        return _forget(writer.schema)


def _interrupted(schema: Schema) -> tuple[Run, str] | None:
    """The run and the address of its last checkpoint."""
    found = None if active_job(schema) else Runs(schema).resumable()
    return found if found and not found[0].is_stopped else None


def _complete_commits(writer: Writer, run: Run, state: str) -> None:
    """It reads no topic, and can be killed and run again."""
    with step("Completing the commits of the last checkpoint"):
        try:
            values = {"sink_generation": run.sink_generation}
            writer.run_job("complete_commits", lambda: None, restoring(state), **values)
        except HexlakeError as error:
            raise HexlakeError(
                f"{error}\nThe stream is kept, because its last records may be in no table yet. "
                "Remove the cause, or give them up with `hexlake stream reset --force`.",
                error.details,
            ) from error


def _forget(schema: Schema) -> bool:
    """Oldest first, so that no older run is left to resume."""
    if active_job(schema):
        raise HexlakeError("The stream is running. Run `hexlake stream stop` first.")
    runs = Runs(schema)
    found = runs.all()
    for run in found:
        runs.delete(run)
    return bool(found)
