"""Runs statements through Flink's SQL Gateway."""

import re
import time
from collections.abc import Callable, Generator, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from itertools import chain
from typing import Any

from hexlake.base.errors import HexlakeError
from hexlake.base.statements import Statement
from hexlake.clients.flink_rest import FlinkError, Rest
from hexlake.clients.results import Result
from hexlake.config.endpoints import Endpoints

_POSITION = re.compile(r"line (\d+), column \d+")
_LONGEST_PAUSE = 0.2


class Gateway:
    def __init__(
        self, endpoints: Endpoints, service: str = "gateway", options: Mapping[str, str] = {}
    ) -> None:
        """Each session begins with the `options`."""
        self._rest = Rest(endpoints, service)
        self._options = dict(options)

    @contextmanager
    def session(self) -> Iterator["Session"]:
        session = self.open_session()
        try:
            yield session
        finally:
            with suppress(HexlakeError):
                self.close_session(session.handle)

    def open_session(self, options: Mapping[str, str] = {}) -> "Session":
        answer = self._rest.call(
            "POST", "/v2/sessions", {"properties": {**self._options, **options}}
        )
        return Session(self._rest, answer["sessionHandle"])

    def close_session(self, handle: str) -> None:
        """Ends whatever the session is still planning. Jobs that it submitted go on."""
        with suppress(FlinkError):
            self._rest.call("DELETE", f"/v2/sessions/{handle}")


class Session:
    def __init__(self, rest: Rest, handle: str) -> None:
        self._rest = rest
        self.handle = handle

    def execute(
        self, statement: Statement, while_waiting: Callable[[], None] = lambda: None
    ) -> Result:
        """Returns once the first result is there. Reading the rows waits for the rest."""
        pages = self._pages(statement, while_waiting)
        first = next(pages)
        if first.get("resultKind") != "SUCCESS_WITH_CONTENT":
            pages.close()
            return Result([], [])
        columns = [column["name"] for column in first["results"]["columns"]]
        return Result(columns, _rows(first, pages))

    def run(
        self, statements: Sequence[Statement], while_waiting: Callable[[], None] = lambda: None
    ) -> list[dict[str, Any]]:
        """Runs each statement to its end, and returns the last one's rows."""
        records: list[dict[str, Any]] = []
        for statement in statements:
            records = self.execute(statement, while_waiting).records()
        return records

    def _pages(
        self, statement: Statement, while_waiting: Callable[[], None]
    ) -> Generator[dict[str, Any], None, None]:
        base = f"/v2/sessions/{self.handle}"
        try:
            submitted = self._rest.call("POST", f"{base}/statements", {"statement": statement.text})
            operation = f"{base}/operations/{submitted['operationHandle']}"
            address = f"{operation}/result/0?rowFormat=JSON"
            pause = 0.01
            while address:
                page = self._rest.call("GET", address)
                if page["resultType"] != "NOT_READY":
                    yield page
                address = page.get("nextResultUri")
                if address and not page.get("results", {}).get("data"):
                    while_waiting()
                    time.sleep(pause)
                    pause = min(1.1 * pause, _LONGEST_PAUSE)
            self._rest.call("DELETE", f"{operation}/close")
        except FlinkError as error:
            raise located(statement, error) from error


def _rows(first: dict[str, Any], rest: Iterator[dict[str, Any]]) -> Iterator[Sequence[Any]]:
    for page in chain([first], rest):
        for row in page["results"]["data"]:
            yield row["fields"]


def located(statement: Statement, error: FlinkError) -> HexlakeError:
    position = _POSITION.search(error.details)
    # Calcite follows a syntax error with every token that it could have accepted.
    message = str(error).partition("\nWas expecting")[0].strip()
    if statement.origin:
        message = re.sub(r" at line \d+, column \d+|^From line \d+.*?: ", "", message)
    return statement.failure(
        f"Flink: {message}", int(position[1]) if position else 1, error.details
    )
