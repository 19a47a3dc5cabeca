"""Reads the services' logs."""

import re
import time
from collections import deque
from collections.abc import Iterator
from pathlib import Path

_STACK_FRAME = re.compile(r"\s+(at |\.\.\. \d+ )")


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
            else:
                time.sleep(0.2)
