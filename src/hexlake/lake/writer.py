"""The one batch writer that a schema has at a time."""

from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import contextmanager, suppress

from hexlake.engines.cluster import Cluster
from hexlake.engines.gateway import Session
from hexlake.engines.statements import Statement
from hexlake.errors import HexlakeError
from hexlake.files import read_json, write_json
from hexlake.lake.jobs import job_statements
from hexlake.lake.locks import schema_lock
from hexlake.lake.queries import end_queries
from hexlake.lake.schema import AreaChange, Schema
from hexlake.serving.job import active_publishers
from hexlake.stack.supervisor import ENGINES, Stack
from hexlake.templates import Value


class Writer:
    """Get one from `writing`."""

    def __init__(self, stack: Stack) -> None:
        name = stack.project.settings.schema
        self.schema = Schema(stack, client=f"hexlake {name} writer")
        self._gateway = stack.gateway()
        self._cluster = Cluster(stack.endpoints)
        self._job_prefix = f"hexlake {name} batch: "

        # Exists while a writer is at work, and holds its gateway session.
        self._note = stack.home.path / "writers" / f"{name}.json"

    def run_job(
        self,
        job: str,
        while_waiting: Callable[[], None],
        first: Sequence[Statement] = (),
        /,
        **values: Value,
    ) -> None:
        """The `first` statements run before the job's own."""
        statements = job_statements(self.schema, job, job_name=self._job_prefix + job, **values)

        def watch() -> None:
            self.schema.stack.check_alive()
            while_waiting()

        with self.session() as session:
            session.run([*first, *statements], watch)

    @contextmanager
    def session(self) -> Iterator[Session]:
        with self._gateway.session() as session:
            write_json(self._note, {"session": session.handle})
            yield session

    def rows_written(self) -> int:
        """By the job that is running now. Only good for showing progress."""
        with suppress(HexlakeError):
            for job in self._cluster.active_jobs(self._job_prefix):
                return self._cluster.rows_into_iceberg(job["jid"])
        return 0

    def begin(self) -> None:
        # A writer on another machine leaves no note here.
        if self._note.exists() or self.schema.stack.endpoints.is_own("jobmanager"):
            self.stop_leftovers()
        write_json(self._note, {})

    def finish(self) -> None:
        self._note.unlink()

    def stop_leftovers(self) -> None:
        """A killed command's jobs and queries live on in the engines, and could still commit."""
        if handle := read_json(self._note).get("session"):
            self._gateway.close_session(handle)
        self._cluster.cancel(self._job_prefix)
        end_queries(self.schema.stack, "running_queries", client=self.schema.client)


@contextmanager
def writing(
    stack: Stack,
    groups: Collection[str] = ENGINES,
    *,
    create: bool = True,
    area_change: AreaChange = "adopt_unless_unset",
) -> Iterator[Writer]:
    """Starts the services, takes the schema's lock, and creates the schema if need be."""
    stack.up(groups)
    with schema_lock(stack):
        writer = Writer(stack)
        writer.begin()
        try:
            if not create:
                writer.schema.require()
            writer.schema.prepare(area_change)
            yield writer
        except BaseException:
            with suppress(HexlakeError):
                writer.stop_leftovers()
            raise
        writer.finish()
        if active_publishers(writer.schema):
            from hexlake.serving.publisher import follow_batch  # slow to import

            follow_batch(writer.schema)
