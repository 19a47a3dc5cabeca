"""Reads the services' logs, and bounds them."""

import os
import re
import time
from collections import deque
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

_STACK_FRAME = re.compile(r"\s+(at |\.\.\. \d+ )")
_BYTES_KEPT = 20_000_000


def rotate(log: Path) -> None:
    """Sets the end of a long log aside, and empties it. Its service appends, so it may run."""
    with suppress(FileNotFoundError), log.open("r+b") as file:
        if file.seek(0, os.SEEK_END) > _BYTES_KEPT:
            file.seek(-_BYTES_KEPT, os.SEEK_END)
            ending = file.read()
            file.truncate(0)
            with suppress(OSError):  # the disk may be full
                log.with_suffix(".log.1").write_bytes(ending)


def last_lines(log: Path, count: int) -> list[str]:
    with log.open(encoding="utf-8", errors="replace") as lines:
        return [line.rstrip("\n") for line in deque(lines, maxlen=count)]


def ending(log: Path) -> str:
    """The last lines, indented, without the stack frames that would crowd out the cause."""
    lines = last_lines(log, 1000) if log.exists() else []
    return "\n".join([f"  {line[:240]}" for line in lines if not _STACK_FRAME.match(line)][-10:])


def follow(log: Path) -> Iterator[str]:
    """Yields what is appended from now on, without end."""
    with log.open(encoding="utf-8", errors="replace") as file:
        file.seek(0, 2)
        while True:
            if text := file.read():
                yield text
            elif log.stat().st_size < file.tell():
                file.seek(0)
            else:
                time.sleep(0.2)
