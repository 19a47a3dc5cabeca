"""Runs statements on Trino."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import Any

import requests
from trino import dbapi, exceptions

from hexlake.engines.results import Result
from hexlake.engines.statements import Statement
from hexlake.errors import HexlakeError
from hexlake.stack.endpoints import ACCOUNT, CATALOG, HOST, Endpoints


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
            cursor.execute(statement.text)
            columns = [column.name for column in cursor.description or []]
        return Result(columns, _rows(statement, cursor))


def _rows(statement: Statement, cursor: dbapi.Cursor) -> Iterator[Sequence[Any]]:
    with _explained(statement, cursor):
        yield from iter(cursor.fetchone, None)


@contextmanager
def _explained(statement: Statement, cursor: dbapi.Cursor) -> Iterator[None]:
    try:
        yield
    except exceptions.TrinoQueryError as error:
        line = (
            error.error_location[0]
            if error.failure_info and "errorLocation" in error.failure_info
            else 1
        )
        raise statement.failure(
            f"Trino: {error.message}", line, repr(error.failure_info)
        ) from error
    except (exceptions.Error, exceptions.HttpError, requests.RequestException) as error:
        raise HexlakeError(
            "Trino did not answer as expected. See `hexlake status` and `hexlake logs trino`.",
            details=str(error),
        ) from error
    except (KeyboardInterrupt, GeneratorExit):
        with suppress(Exception):
            cursor.cancel()
        raise
