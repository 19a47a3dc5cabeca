"""Connections that threads share, for queries with a deadline.

`hexlake.online` needs only psycopg, whose pool is another package. Nor would that end a query on a
server that has stopped answering.
"""

import math
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from queue import Empty, LifoQueue
from typing import Any, TypeVar

import psycopg
from psycopg.abc import Params, PQGen

_Result = TypeVar("_Result")

_SECONDS_BETWEEN_CHECKS = 0.01


class _Connection(psycopg.Connection[tuple[Any, ...]]):
    #: By `time.monotonic`.
    deadline = math.inf

    def wait(self, gen: PQGen[_Result], *_: Any, **__: Any) -> _Result:
        return super().wait(self._until_deadline(gen), _SECONDS_BETWEEN_CHECKS)

    def _until_deadline(self, steps: PQGen[_Result]) -> PQGen[_Result]:
        try:
            awaited = next(steps)
            while time.monotonic() < self.deadline:
                awaited = steps.send((yield awaited))
        except StopIteration as end:
            result: _Result = end.value
            return result
        raise TimeoutError


class Pool:
    """A connection is made when a query needs it, and made again after a failure."""

    def __init__(self, address: str, size: int) -> None:
        self._address = address
        self._idle: LifoQueue[_Connection | None] = LifoQueue()
        for _ in range(size):
            self._idle.put(None)

    def query(self, text: bytes, parameters: Params, deadline: float) -> list[tuple[Any, ...]]:
        """Raises TimeoutError once `time.monotonic` has passed the deadline."""
        try:
            connection = self._idle.get(timeout=_seconds_until(deadline))
        except Empty:
            raise TimeoutError from None
        try:
            if connection:
                with suppress(psycopg.OperationalError):  # the server may have been restarted
                    return _fetch(connection, text, parameters, deadline)
            connection = self._connect(deadline)
            return _fetch(connection, text, parameters, deadline)
        finally:
            self._idle.put(connection)

    def close(self) -> None:
        """Closes the connections that are not in use."""
        taken = []
        with suppress(Empty):
            while True:
                taken.append(self._idle.get_nowait())
        for connection in taken:
            if connection:
                connection.close()
            self._idle.put(None)

    def _connect(self, deadline: float) -> _Connection:
        """In a thread of its own, because libpq's own timeout is two seconds at least."""
        seconds = _seconds_until(deadline)
        thread = ThreadPoolExecutor(1)
        connecting = thread.submit(
            _Connection.connect, self._address, autocommit=True, connect_timeout=int(seconds) + 1
        )
        thread.shutdown(wait=False)
        return connecting.result(seconds)


def _fetch(
    connection: _Connection, text: bytes, parameters: Params, deadline: float
) -> list[tuple[Any, ...]]:
    connection.deadline = deadline
    try:
        return connection.execute(text, parameters).fetchall()
    except (TimeoutError, psycopg.OperationalError):
        connection.close()
        raise


def _seconds_until(deadline: float) -> float:
    return max(0, deadline - time.monotonic())
