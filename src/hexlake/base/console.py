"""Progress on standard error, and text made safe for a terminal."""

import re
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

from rich.console import Console
from rich.progress import Progress, SpinnerColumn, TextColumn, TimeElapsedColumn

_CONTROL_CHARACTERS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")
_SECONDS_BETWEEN_PLAIN_UPDATES = 10

_stderr = Console(stderr=True, markup=False, emoji=False, highlight=False, soft_wrap=True)


def printable(text: str) -> str:
    """Spells out control characters, so that users' text cannot steer the terminal."""
    return _CONTROL_CHARACTERS.sub(lambda match: f"\\x{ord(match[0]):02x}", text)


def plural(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def first_few(names: Sequence[str], most: int = 10) -> str:
    return ", ".join(names[:most]) + " ..." * (len(names) > most)


def say(message: str, style: str = "") -> None:
    _stderr.print(printable(message), style=style)


def warn(message: str) -> None:
    say(f"Warning: {message}", "yellow")


@contextmanager
def step(title: str) -> Iterator[Callable[[str], None]]:
    """Shows a piece of work while it runs. Yields a function that says how far it has come."""
    started = last_shown = time.monotonic()
    progress = Progress(
        SpinnerColumn(),
        TextColumn("{task.description}", markup=False),
        TimeElapsedColumn(),
        console=_stderr,
        transient=True,
        redirect_stdout=False,
        disable=not _stderr.is_terminal,
    )
    task = progress.add_task(printable(title))

    def update(detail: str) -> None:
        nonlocal last_shown
        progress.update(task, description=printable(f"{title}: {detail}"))
        if progress.disable and time.monotonic() - last_shown > _SECONDS_BETWEEN_PLAIN_UPDATES:
            last_shown = time.monotonic()
            say(f"  {detail}")

    if progress.disable:
        say(f"{title} ...")
        yield update
        return
    with progress:
        yield update
    say(f"{title} ({time.monotonic() - started:.0f} s)", "dim")
