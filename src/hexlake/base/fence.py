"""Stops a command that has lost a lock from reaching the engines and the bucket."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

_checks: list[Callable[[], None]] = []


@contextmanager
def guarded_by(check: Callable[[], None]) -> Iterator[None]:
    """`check` raises once the lock is lost. It applies to every thread of the process."""
    _checks.append(check)
    try:
        yield
    finally:
        _checks.remove(check)


def confirm() -> None:
    """Each client calls this just before a request."""
    for check in tuple(_checks):
        check()
