"""Remembers that a person has stopped the stream or the publisher, so that `run` leaves it so."""

from typing import Literal

from hexlake.services.stack import Stack

LiveJob = Literal["stream", "publisher"]


class Hold:
    """It is in the user's own bucket, which all homes see, or else in the home.

    The local bucket would not do, because a job can be stopped while every service is down.
    """

    def __init__(self, stack: Stack, job: LiveJob) -> None:
        self._key = f"holds/{stack.project.settings.schema}/{job}"
        self._home = stack.home.path
        self._bucket = stack.storage() if stack.endpoints.is_own("minio") else None

    def is_set(self) -> bool:
        if self._bucket:
            return self._bucket.find(self._key) is not None
        return (self._home / self._key).exists()

    def set(self) -> None:
        if self._bucket:
            self._bucket.put(self._key, b"stopped")
        elif self._home.exists():
            (self._home / self._key).parent.mkdir(parents=True, exist_ok=True)
            (self._home / self._key).touch()

    def lift(self) -> None:
        if self._bucket:
            self._bucket.delete(self._key)
        else:
            (self._home / self._key).unlink(missing_ok=True)
