"""The one batch writer that a schema has at a time."""

import re
import time
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import Future
from contextlib import contextmanager, suppress
from itertools import dropwhile, takewhile

from hexlake.base.background import in_background
from hexlake.base.errors import HexlakeError
from hexlake.base.files import read_json, write_json
from hexlake.base.statements import Statement
from hexlake.base.templates import Value, Values
from hexlake.clients.flink_gateway import Session, located
from hexlake.clients.flink_rest import FlinkError
from hexlake.lake.jobs import job_statements
from hexlake.lake.leftover_queries import end_queries
from hexlake.lake.locks import schema_lock
from hexlake.lake.schema import Schema
from hexlake.services import disk
from hexlake.services.stack import Stack

_SECONDS_BETWEEN_LOOKS = 3
_SETTING = re.compile(r"(?i)SET\s+'([^']*)'\s*=\s*'([^']*)'")


def _is_set_up(statement: Statement) -> bool:
    """The set-up's settings open the session, so it ends where their order begins to matter."""
    return statement.changes_only_session and not statement.opening.startswith("RESET")


def _without_sync(statements: Iterable[Statement]) -> Iterator[Statement]:
    """The writer waits for each job itself. The gateway would notice its end up to 2 s late."""
    return (s for s in statements if not s.opening.startswith("SET 'TABLE.DML-SYNC'"))


class Writer:
    """Get one from `sole_writer`."""

    def __init__(self, stack: Stack) -> None:
        name = stack.project.settings.schema
        self.schema = Schema(stack, client=f"hexlake {name} writer")
        self._gateway = stack.gateway()
        self._cluster = stack.cluster()
        self._job_prefix = f"hexlake {name} batch: "

        # Exists while a writer is at work, and holds its gateway sessions.
        self._note = stack.home.path / "writers" / f"{name}.json"
        self._handles: list[str] = []
        self._prepared: tuple[list[Statement], Future[Session]] | None = None

    def prepare_job(self, job: str, **values: Value) -> None:
        """Has Flink validate a job's views meanwhile, in case it is the next one to run."""
        statements = self._statements(job, values)
        self._prepared = statements, in_background(self._set_up, *self._open(statements))

    def run_job(
        self,
        job: str,
        show_progress: Callable[[], None] = lambda: None,
        first: Sequence[Statement] = (),
        /,
        **values: Value,
    ) -> None:
        """The `first` statements run before the job's own."""
        disk.require_room(self.schema.stack)
        statements = [*first, *self._statements(job, values)]
        if self._prepared and self._prepared[0] == statements:
            session, self._prepared = self._prepared[1].result(), None
        else:
            session = self._set_up(*self._open(statements))
        next_look = time.monotonic() + _SECONDS_BETWEEN_LOOKS

        def watch() -> None:
            nonlocal next_look
            if time.monotonic() > next_look:
                self.schema.stack.check_alive()
                disk.require_room(self.schema.stack)
                show_progress()
                next_look = time.monotonic() + _SECONDS_BETWEEN_LOOKS

        for statement in _without_sync(dropwhile(_is_set_up, statements)):
            for row in session.run([statement], watch):
                try:
                    if "job id" in row:
                        self._cluster.await_end(row["job id"], watch)
                except FlinkError as error:
                    raise located(statement, error) from error
        self._close([session.handle])

    def session(self, options: Mapping[str, str] = {}) -> Session:
        """It lasts until the writer finishes."""
        session = self._gateway.open_session(options)
        self._handles.append(session.handle)
        write_json(self._note, {"sessions": self._handles})
        return session

    def _statements(self, job: str, values: Values) -> list[Statement]:
        return job_statements(self.schema, job, job_name=self._job_prefix + job, **values)

    def _open(self, statements: list[Statement]) -> tuple[Session, list[Statement]]:
        """Returns the rest of the set-up. Settings come with the session, which is far quicker."""
        set_up = list(_without_sync(takewhile(_is_set_up, statements)))
        options = {m[1]: m[2] for each in set_up if (m := _SETTING.fullmatch(each.text))}
        return self.session(options), [s for s in set_up if not _SETTING.fullmatch(s.text)]

    def _set_up(self, session: Session, statements: list[Statement]) -> Session:
        session.run(statements)
        return session

    def _close(self, handles: Iterable[str]) -> None:
        for handle in list(handles):
            self._gateway.close_session(handle)
            self._handles = [other for other in self._handles if other != handle]

    def rows_written(self) -> int:
        """By the job that is running now. Only good for showing progress."""
        with suppress(HexlakeError):
            for job in self._cluster.active_jobs(self._job_prefix):
                return self._cluster.rows_into_iceberg(job["jid"])
        return 0

    def begin(self) -> None:
        # A writer on another machine leaves no note here.
        if self._note.exists() or self.schema.stack.endpoints.is_own("minio"):
            self.stop_leftovers()
        write_json(self._note, {})

    def finish(self) -> None:
        self._close(self._handles)
        self._note.unlink()

    def stop_leftovers(self) -> None:
        """A killed command's jobs and queries live on in the engines, and could still commit."""
        note = read_json(self._note)
        self._close(filter(None, [note.get("session"), *note.get("sessions", [])]))
        self._cluster.cancel(self._job_prefix)
        end_queries(self.schema.stack, "running_queries", client=self.schema.client)


@contextmanager
def sole_writer(stack: Stack) -> Iterator[Writer]:
    """Takes the schema's lock. After a failure, it ends the jobs and queries that were begun."""
    with schema_lock(stack):
        writer = Writer(stack)
        writer.begin()
        try:
            yield writer
        except BaseException:
            with suppress(HexlakeError):
                writer.stop_leftovers()
            raise
        writer.finish()
