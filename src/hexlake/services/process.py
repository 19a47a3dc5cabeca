"""A service's process, which outlives the command that started it."""

import os
import subprocess
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass
from pathlib import Path

import psutil

from hexlake.base.files import read_json, write_json
from hexlake.services.home import Home

_BOOT_ID = Path("/proc/sys/kernel/random/boot_id")
_SECONDS_TO_STOP = 30

# The program starts only once its id is on record. If we die before that, it never starts.
_GATE = ["/bin/sh", "-c", 'read -r go && exec "$@" </dev/null', "hexlake"]


@dataclass
class ProcessRecord:
    pid: int
    boot: str
    seconds_after_boot: float
    stop_signal: int
    fingerprint: str
    ready: bool = False


class ServiceProcess:
    """Process ids are reused, so a process counts as ours only if it also began when ours did."""

    def __init__(self, home: Home, name: str) -> None:
        self.name = name
        self.log = home.log(name)
        self._path = home.process_record(name)
        content = read_json(self._path)
        self.record = ProcessRecord(**content) if content else None

    def find(self) -> psutil.Process | None:
        if self.record is None or self.record.boot != _boot():
            return None
        with suppress(psutil.Error):
            process = psutil.Process(self.record.pid)
            same = abs(_seconds_after_boot(process) - self.record.seconds_after_boot) < 1.5
            # A dying JVM's first thread turns zombie while the others still hold its ports.
            ended = process.status() == psutil.STATUS_ZOMBIE and process.num_threads() <= 1
            if same and not ended:
                return process
        return None

    def is_alive(self) -> bool:
        return self.find() is not None

    def start(
        self,
        command: Sequence[str],
        env: Mapping[str, str],
        cwd: Path,
        *,
        stop_signal: int,
        fingerprint: str,
    ) -> None:
        self.log.parent.mkdir(exist_ok=True, mode=0o700)
        gate, opener = os.pipe()
        with self.log.open("ab") as log, os.fdopen(opener, "wb") as go:
            log.write(f"--- Starting {self.name} at {time.strftime('%F %T %Z')}\n".encode())
            log.flush()
            child = subprocess.Popen(
                [*_GATE, *command],
                cwd=cwd,
                env=env,
                stdin=gate,
                stdout=log,
                stderr=log,
                start_new_session=True,
            )
            os.close(gate)
            age = _seconds_after_boot(psutil.Process(child.pid))
            self._save(ProcessRecord(child.pid, _boot(), age, stop_signal, fingerprint))
            go.write(b"\n")

    def mark_ready(self) -> None:
        if self.record:
            self.record.ready = True
            self._save(self.record)

    def ask_to_stop(self) -> None:
        if self.record and (process := self.find()):
            with suppress(psutil.NoSuchProcess):
                process.send_signal(self.record.stop_signal)

    def kill(self) -> None:
        """With its children, which may hang too. The record stays, so it counts as dead."""
        if process := self.find():
            with suppress(psutil.NoSuchProcess):
                for member in [process, *process.children(recursive=True)]:
                    with suppress(psutil.NoSuchProcess):
                        member.kill()

    def await_stop(self) -> None:
        deadline = time.monotonic() + _SECONDS_TO_STOP
        while self.is_alive():
            if time.monotonic() > deadline:
                self.kill()
            time.sleep(0.05)
        self._path.unlink(missing_ok=True)
        self.record = None

    def _save(self, record: ProcessRecord) -> None:
        self.record = record
        write_json(self._path, asdict(record))


def _boot() -> str:
    return _BOOT_ID.read_text().strip() if _BOOT_ID.exists() else ""


def _seconds_after_boot(process: psutil.Process) -> float:
    """Unlike the time of day, this does not move when the clock is set."""
    return process.create_time() - psutil.boot_time()
