"""Another command of this program, as a process that can be ended whatever it is doing."""

import os
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import hexlake
from hexlake.config.project import Project

_SECONDS_TO_END = 20

# Linux then sends SIGTERM once the thread that started the process is gone, even if it was killed.
_TIED_TO_PARENT = (
    "import ctypes, os, signal, sys; "
    "ctypes.CDLL(None).prctl(1, int(signal.SIGTERM)); "
    "os.execv(sys.executable, [sys.executable, '-P', '-m', 'hexlake', *sys.argv[1:]])"
)


class Command:
    """It writes to our own output. Ctrl-C does not reach it, so that the ending keeps its order."""

    def __init__(self, project: Project, *arguments: str) -> None:
        self._began = time.monotonic()
        schema = f"--schema={project.settings.schema}"
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-c", _TIED_TO_PARENT, *arguments, schema],
            env={**os.environ, "PYTHONPATH": str(Path(hexlake.__file__).parents[1])},
            stdin=subprocess.DEVNULL,
            start_new_session=True,
        )

    @property
    def seconds(self) -> float:
        return time.monotonic() - self._began

    def exit_status(self) -> int | None:
        """None while it runs."""
        return self._process.poll()

    def end(self, seconds: float = _SECONDS_TO_END) -> None:
        """It has so long to clean up."""
        self._process.terminate()
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(seconds)
        self._process.kill()
        self._process.wait()
