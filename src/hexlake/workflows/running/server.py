"""Keeps `hexlake serve` going."""

import httpx

from hexlake.config.project import Project
from hexlake.workflows.running.command import Command
from hexlake.workflows.running.metrics import Metrics
from hexlake.workflows.running.routine import Backoff, Patience, log

_SECONDS_WITHOUT_ANSWER = 20

# It may first have to wait for the services.
_SECONDS_TO_START = 600


class ServerKeeper:
    def __init__(self, project: Project, metrics: Metrics, host: str, port: int) -> None:
        self._project, self._metrics = project, metrics
        self._flags = f"--host={host}", f"--port={port}"
        reachable = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
        self._health = httpx.URL(scheme="http", host=reachable, port=port, path="/health")
        self._command: Command | None = None
        self._has_answered = False
        self._backoff, self._patience = Backoff(), Patience(_SECONDS_WITHOUT_ANSWER)

    def look(self) -> None:
        if self._command is None:
            if self._backoff.is_due():
                self._command = Command(self._project, "serve", *self._flags)
                self._has_answered = False
                self._metrics.note_start("serve")
            return
        is_alive = self._command.exit_status() is None
        answers = is_alive and self._answers()
        self._has_answered |= answers
        self._metrics.note_service("serve", None, is_up=answers)
        is_starting = not self._has_answered and self._command.seconds < _SECONDS_TO_START
        if self._patience.has_run_out("serve", is_well=answers or is_starting) or not is_alive:
            log(f"serve {'hangs' if is_alive else 'has ended'}, so it is started again.")
            self._command.end(seconds=0)
            self._command = None
            self._backoff.note_attempt()
        elif answers:
            self._backoff.note_health()

    def end(self) -> None:
        if self._command:
            self._command.end()

    def _answers(self) -> bool:
        """With any status, because one without fresh minutes is not at fault itself."""
        try:
            httpx.get(self._health, timeout=5, trust_env=False, verify=False)  # plain HTTP
        except httpx.HTTPError:
            return False
        return True
