"""Kills and pauses processes of the benchmark's own stack."""

import random
from contextlib import suppress
from threading import Timer

import psutil

from hexlake.services.stack import Stack

# A hang is a pause that nobody ends.
_KINDS = {"kill": 3, "pause": 1, "hang": 1}
_PAUSE_SECONDS = (2, 15)


def inflict(
    stack: Stack, supervisor: psutil.Process, chance: random.Random, most: int
) -> list[str]:
    """On up to so many processes at once. Returns what it did to each."""
    found = {name: stack.process(name).find() for name in stack.home.started_services()}
    for child in supervisor.children():
        with suppress(psutil.Error):
            if "serve" in child.cmdline():
                found["serve"] = child
    alive = {name: process for name, process in sorted(found.items()) if process}
    done = []
    for name in chance.sample(list(alive), min(len(alive), chance.randint(1, most))):
        [kind] = chance.choices(list(_KINDS), list(_KINDS.values()))
        seconds = chance.uniform(*_PAUSE_SECONDS)
        with suppress(psutil.NoSuchProcess):
            family = [alive[name], *alive[name].children(recursive=True)]
            _each(family, "kill" if kind == "kill" else "suspend")
            if kind == "pause":
                Timer(seconds, _each, [family, "resume"]).start()
            done.append(f"{kind} {name}")
    return done


def _each(processes: list[psutil.Process], action: str) -> None:
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            getattr(process, action)()
