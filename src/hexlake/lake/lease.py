"""A lock in the bucket. It lapses unless it is renewed, so that a killed holder frees it."""

import random
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import timedelta
from threading import Event, Thread

from hexlake.base import fence
from hexlake.base.console import say
from hexlake.base.errors import HexlakeError
from hexlake.clients.s3 import Storage

#: After this long without a renewal, another home may take the lock.
TERM = timedelta(minutes=2)

_RENEWALS_PER_TERM = 12

# The holder gives up sooner, which leaves time for a request that it has just sent.
_SHARE_RELIED_ON = 0.75


class _Claim:
    def __init__(self, storage: Storage, folder: str, owner: str, term: timedelta) -> None:
        self._storage, self._folder, self._term = storage, folder, term
        self._key = f"{folder}/{owner}"
        self._renewed_at = _now()
        self._is_lost = False

    def try_to_take(self) -> bool:
        """Each rival writes a claim and then looks, so of two at least one sees the other."""
        self._write()
        written = self._storage.modified(self._folder)
        now = written.pop(self._key)  # by the store's clock, as the others are
        if all(now - renewed > self._term for renewed in written.values()):
            return True
        self.release()
        return False

    def renew_until(self, released: Event) -> None:
        while not released.wait(self._term.total_seconds() / _RENEWALS_PER_TERM):
            with suppress(HexlakeError):
                self._write()  # the fence refuses it once the claim has lapsed

    def confirm(self) -> None:
        seconds = max(now - then for now, then in zip(_now(), self._renewed_at, strict=True))
        self._is_lost |= seconds > _SHARE_RELIED_ON * self._term.total_seconds()
        if self._is_lost:
            raise HexlakeError(
                "This command has lost its lock in the bucket, because it was paused or could not "
                "reach the bucket. Another may be writing now, so it has stopped. "
                "Run it again to complete it."
            )

    def release(self) -> None:
        self._storage.delete(self._key)

    def _write(self) -> None:
        began = _now()
        self._storage.put(self._key, b"held")
        self._renewed_at = began


@contextmanager
def lease(
    storage: Storage, folder: str, owner: str, holder: str, term: timedelta = TERM
) -> Iterator[None]:
    """Once it has lapsed, every request of this process fails until the block is left."""
    claim, released = _Claim(storage, folder, owner, term), Event()
    renewer = Thread(target=claim.renew_until, args=[released], daemon=True)
    try:
        if not claim.try_to_take():
            say(f"Waiting for {holder}, from another home ...")
            while not claim.try_to_take():
                time.sleep(random.uniform(1, 3))
        with fence.guarded_by(claim.confirm):
            renewer.start()
            yield
    finally:
        released.set()
        if renewer.is_alive():
            renewer.join()
        with suppress(HexlakeError):
            claim.release()


def _now() -> tuple[float, float]:
    """One clock stands still while the machine sleeps, and the other can be set back."""
    return time.monotonic(), time.time()
