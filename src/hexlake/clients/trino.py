"""Runs statements on Trino."""

import re
import ssl
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import Any
from urllib.parse import urlsplit

import requests
from trino import dbapi, exceptions
from trino.auth import BasicAuthentication

from hexlake.base import fence
from hexlake.base.console import say
from hexlake.base.errors import HexlakeError
from hexlake.base.statements import Statement
from hexlake.clients.results import Result
from hexlake.config.endpoints import CATALOG, Endpoints
from hexlake.config.own_services import read_secret

_SECONDS_TO_FIND_NODES = 20
_NO_NODES = "nodes is empty"
_QUEUED_MILLIS_UNMENTIONED = 2000

# Iceberg's pool of connections says only this when it cannot connect again.
_CATALOG_DOWN = "Cannot cast org.postgresql.util.PSQLException"


class Trino:
    def __init__(
        self, endpoints: Endpoints, schema: str, source: str = "hexlake", *, is_light: bool = False
    ) -> None:
        """`source` labels this client's queries in Trino's list.

        Light queries aggregate few rows, so they are quicker with one thread to a stage.
        """
        own, url = endpoints.settings.trino, urlsplit(endpoints.url("trino"))
        self._advice = endpoints.advice("trino")
        password = read_secret(own.password) if own.url else ""
        http = requests.Session()
        http.trust_env = False
        http.verify = own.ca_file or ssl.get_default_verify_paths().cafile or True
        self._connection = dbapi.Connection(
            host=url.hostname or "",
            port=url.port or (443 if url.scheme == "https" else 80),
            http_scheme=url.scheme,
            user=own.user,
            auth=BasicAuthentication(own.user, password) if password else None,
            catalog=CATALOG,
            schema=schema,
            source=source,
            timezone="UTC",
            session_properties={"task_concurrency": "1"} if is_light else None,
            http_session=http,
            request_timeout=120,
        )
        self._url = endpoints.url("trino")
        self._cursor: dbapi.Cursor | None = None
        self._has_mentioned_queue = False

    def execute(self, statement: Statement) -> Result:
        """The statement has finished once its rows are read."""
        cursor = self._cursor = self._connection.cursor(stats_callback=self._mention_queue)
        with _explained(statement, cursor, self._advice):
            _submit(cursor, statement.text)
            columns = [column.name for column in cursor.description or []]
        return Result(columns, _rows(statement, cursor, self._advice))

    def close(self) -> None:
        """Ends the last statement, if its rows were not all read."""
        if self._cursor:
            _cancel(self._cursor)

    def _mention_queue(self, stats: dict[str, Any]) -> None:
        is_long = stats.get("queuedTimeMillis", 0) > _QUEUED_MILLIS_UNMENTIONED
        if stats.get("state") == "QUEUED" and is_long and not self._has_mentioned_queue:
            self._has_mentioned_queue = True
            say(f"Waiting in Trino's queue for other queries, which {self._url} lists ...")


def _submit(cursor: dbapi.Cursor, text: str) -> None:
    """For a few seconds after it starts, Trino knows of no node that has the catalog."""
    deadline = time.monotonic() + _SECONDS_TO_FIND_NODES
    while True:
        fence.confirm()
        try:
            cursor.execute(text)
            return
        except exceptions.TrinoQueryError as error:
            # A write to a partitioned table says so in words only.
            lacks_nodes = error.error_name == "NO_NODES_AVAILABLE" or error.message == _NO_NODES
            if not lacks_nodes or time.monotonic() > deadline:
                raise
            time.sleep(0.5)


def _rows(statement: Statement, cursor: dbapi.Cursor, advice: str) -> Iterator[Sequence[Any]]:
    with _explained(statement, cursor, advice):
        yield from iter(cursor.fetchone, None)


@contextmanager
def _explained(statement: Statement, cursor: dbapi.Cursor, advice: str) -> Iterator[None]:
    try:
        yield
    except exceptions.TrinoQueryError as error:
        line = int((error.failure_info or {}).get("errorLocation", {}).get("lineNumber", 1))
        message = (
            re.sub(r"^line \d+:\d+: ", "", error.message) if statement.origin else error.message
        )
        if message.startswith(_CATALOG_DOWN):
            message = f"the catalog's PostgreSQL does not answer. {advice}"
        raise statement.failure(f"Trino: {message}", line, repr(error.failure_info)) from error
    except (exceptions.Error, exceptions.HttpError, requests.RequestException) as error:
        message = f"Trino did not answer as expected: {_cause(error)}. {advice}"
        raise HexlakeError(message, details=str(error)) from error
    except (KeyboardInterrupt, GeneratorExit):
        _cancel(cursor)
        raise


def is_missing_table(error: HexlakeError) -> bool:
    return getattr(error.__cause__, "error_name", "") in {"SCHEMA_NOT_FOUND", "TABLE_NOT_FOUND"}


def _cancel(cursor: dbapi.Cursor) -> None:
    with suppress(Exception):
        cursor.cancel()


def _cause(error: BaseException) -> str:
    """The HTTP libraries wrap it in several layers."""
    while inner := error.__cause__ or error.__context__:
        error = inner
    return re.sub(r": b['\"]<.*", "", str(error))[:200]  # without a web server's page
