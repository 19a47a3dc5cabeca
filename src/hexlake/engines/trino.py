"""Runs statements on Trino."""

import re
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import Any

import requests
from trino import dbapi, exceptions

from hexlake.engines.results import Result
from hexlake.engines.statements import Statement
from hexlake.errors import HexlakeError
from hexlake.stack.endpoints import ACCOUNT, CATALOG, HOST, Endpoints

_SECONDS_TO_FIND_NODES = 20


class Trino:
    def __init__(self, endpoints: Endpoints, schema: str, source: str = "hexlake") -> None:
        """`source` labels this client's queries in Trino's list."""
        http = requests.Session()
        http.trust_env = False
        self._connection = dbapi.Connection(
            host=HOST,
            port=endpoints.ports["trino"],
            user=ACCOUNT,
            catalog=CATALOG,
            schema=schema,
            source=source,
            timezone="UTC",
            http_session=http,
            request_timeout=120,
        )

    def execute(self, statement: Statement) -> Result:
        """The statement has finished once its rows are read."""
        cursor = self._connection.cursor()
        with _explained(statement, cursor):
            _submit(cursor, statement.text)
            columns = [column.name for column in cursor.description or []]
        return Result(columns, _rows(statement, cursor))


def _submit(cursor: dbapi.Cursor, text: str) -> None:
    """For a few seconds after it starts, Trino knows of no node that has the catalog."""
    deadline = time.monotonic() + _SECONDS_TO_FIND_NODES
    while True:
        try:
            cursor.execute(text)
            return
        except exceptions.TrinoQueryError as error:
            if error.error_name != "NO_NODES_AVAILABLE" or time.monotonic() > deadline:
                raise
            time.sleep(0.5)


def _rows(statement: Statement, cursor: dbapi.Cursor) -> Iterator[Sequence[Any]]:
    with _explained(statement, cursor):
        yield from iter(cursor.fetchone, None)


@contextmanager
def _explained(statement: Statement, cursor: dbapi.Cursor) -> Iterator[None]:
    try:
        yield
    except exceptions.TrinoQueryError as error:
        line = int((error.failure_info or {}).get("errorLocation", {}).get("lineNumber", 1))
        message = (
            re.sub(r"^line \d+:\d+: ", "", error.message) if statement.origin else error.message
        )
        raise statement.failure(f"Trino: {message}", line, repr(error.failure_info)) from error
    except (exceptions.Error, exceptions.HttpError, requests.RequestException) as error:
        raise HexlakeError(
            "Trino did not answer as expected. See `hexlake status` and `hexlake logs trino`.",
            details=str(error),
        ) from error
    except (KeyboardInterrupt, GeneratorExit):
        with suppress(Exception):
            cursor.cancel()
        raise
