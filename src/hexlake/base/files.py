"""Small files and locks that survive a crash."""

import json
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from hexlake.base.console import say
from hexlake.base.errors import UsageError


def check_out_flag(out: Path) -> None:
    if out.is_dir() or not out.parent.is_dir():
        raise UsageError(f"--out '{out}' must name a file in a folder that exists.")


def write_private(path: Path, text: str) -> None:
    """Replaces a file atomically and durably. Only its owner can read it."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{path.name}.{os.getpid()}")
    descriptor = os.open(partial, os.O_WRONLY | os.O_CREAT | os.O_TRUNC, 0o600)
    with os.fdopen(descriptor, "w", encoding="utf-8") as file:
        file.write(text)
        file.flush()
        os.fsync(descriptor)
    partial.replace(path)


def read_json(path: Path) -> dict[str, Any]:
    """A missing file reads as empty."""
    try:
        return dict(json.loads(path.read_text(encoding="utf-8")))
    except FileNotFoundError:
        return {}


def write_json(path: Path, content: dict[str, Any]) -> None:
    write_private(path, json.dumps(content, indent=2) + "\n")


def is_locked(path: Path) -> bool:
    """Whether a process holds the lock that `locked` takes."""
    try:
        if path.exists():
            FileLock(path).acquire(blocking=False).lock.release()
    except Timeout:
        return True
    return False


@contextmanager
def locked(path: Path, holder: str) -> Iterator[None]:
    """Holds a lock that the system frees when the process dies. `holder` names who else has it."""
    path.parent.mkdir(parents=True, exist_ok=True)
    lock = FileLock(path)
    try:
        lock.acquire(blocking=False)
    except Timeout:
        say(f"Waiting for {holder} ...")
        lock.acquire()
    try:
        yield
    finally:
        lock.release()
