"""Locks on a schema, which hold across machines where the bucket is the user's own."""

import hashlib
import random
import socket
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import timedelta
from threading import Event, Thread

from hexlake.base.console import say
from hexlake.base.errors import HexlakeError
from hexlake.base.files import locked
from hexlake.clients.s3 import Storage
from hexlake.services.stack import Stack

_SECONDS_BETWEEN_RENEWALS = 10
_ABANDONED_AFTER = timedelta(minutes=2)


@contextmanager
def schema_lock(stack: Stack, work: str = "writing") -> Iterator[None]:
    name = stack.project.settings.schema
    holder = f"another command that is {work} in {name}"
    with locked(stack.home.lock(f"{work}-{name}"), holder):
        if not stack.endpoints.is_own("minio"):
            yield
            return
        # One for each home, so that a command takes over at once from one that was killed here.
        home = hashlib.sha256(f"{socket.gethostname()} {stack.home.path}".encode()).hexdigest()[:16]
        with lease(stack.storage(), f"locks/{name}/{work}", home, holder):
            yield


@contextmanager
def lease(storage: Storage, folder: str, owner: str, holder: str) -> Iterator[None]:
    """Each rival writes a claim and then looks, so of two at least one sees the other."""
    claim, released = f"{folder}/{owner}", Event()

    def renew() -> None:
        while not released.wait(_SECONDS_BETWEEN_RENEWALS):
            with suppress(HexlakeError):
                storage.put(claim, b"held")

    renewer = Thread(target=renew, daemon=True)
    try:
        if not _try_claim(storage, folder, claim):
            say(f"Waiting for {holder}, from another home ...")
            while not _try_claim(storage, folder, claim):
                time.sleep(random.uniform(1, 3))
        renewer.start()
        yield
    finally:
        released.set()
        if renewer.is_alive():
            renewer.join()
        with suppress(HexlakeError):
            storage.delete(claim)


def _try_claim(storage: Storage, folder: str, claim: str) -> bool:
    storage.put(claim, b"held")
    written = storage.modified(folder)
    now = written.pop(claim)  # by the store's clock, as the others are
    if all(now - renewed > _ABANDONED_AFTER for renewed in written.values()):
        return True
    storage.delete(claim)
    return False
