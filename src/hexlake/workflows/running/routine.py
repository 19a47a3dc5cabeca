"""How a keeper repeats its look, waits after a failure, and tells what it does."""

import time
from collections.abc import Callable
from contextlib import suppress
from datetime import UTC, datetime
from threading import Event, Thread

from hexlake.base.console import say
from hexlake.base.errors import HexlakeError

_LONGEST_WAIT_SECONDS = 60


def log(message: str) -> None:
    with suppress(OSError):  # it may go to a file on the full disk
        say(f"{datetime.now(UTC):%F %T} {message}")


class Routine:
    """Calls `look` again and again. No failure ends it, and one that repeats is told once."""

    def __init__(self, look: Callable[[], None], seconds: float) -> None:
        self._look, self._seconds = look, seconds
        self._is_over = Event()
        self._thread = Thread(target=self._repeat, daemon=True)
        self._thread.start()

    def end(self, *, wait: bool = True) -> None:
        self._is_over.set()
        if wait:
            self._thread.join()

    def _repeat(self) -> None:
        told = ""
        while not self._is_over.is_set():
            try:
                self._look()
                told = ""
            except Exception as error:
                is_foreseen = isinstance(error, HexlakeError | OSError)
                if (message := str(error) if is_foreseen else f"Unexpected {error!r}") != told:
                    log(told := message)
            self._is_over.wait(self._seconds)


class Backoff:
    """The first restart comes at once. The wait then doubles, until one lasts for a minute."""

    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self._clock = clock
        self._ended_at = clock()

        #: Since the last time that all was well for a minute.
        self.attempts = 0

    def is_due(self) -> bool:
        wait = min(_LONGEST_WAIT_SECONDS, 2 ** min(self.attempts, 10)) if self.attempts else 0
        return self._clock() >= self._ended_at + wait

    def note_attempt(self) -> None:
        """As it ends, well or not."""
        self.attempts, self._ended_at = self.attempts + 1, self._clock()

    def note_health(self) -> None:
        if self._clock() > self._ended_at + _LONGEST_WAIT_SECONDS:
            self.attempts = 0


class Patience:
    """Tells when something has been wrong at every look for a while."""

    def __init__(self, seconds: float, clock: Callable[[], float] = time.monotonic) -> None:
        self._seconds, self._clock = seconds, clock
        self._wrong: dict[object, tuple[object, float]] = {}

    def has_run_out(
        self, name: object, *, is_well: bool, state: object = None, asked_at: float | None = None
    ) -> bool:
        """Another `state`, such as the id of a new process, begins the wait anew.

        With `asked_at`, the time that the look itself has waited counts too.
        """
        if is_well:
            self._wrong.pop(name, None)
            return False
        if name not in self._wrong or self._wrong[name][0] != state:
            self._wrong[name] = state, self._clock() if asked_at is None else asked_at
        return self._clock() - self._wrong[name][1] >= self._seconds
