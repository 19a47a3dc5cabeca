"""Locks on a schema, which hold across machines where the bucket is the user's own."""

import hashlib
import socket
from collections.abc import Iterator
from contextlib import contextmanager

from hexlake.base.files import locked
from hexlake.lake.lease import lease
from hexlake.services.stack import Stack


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
