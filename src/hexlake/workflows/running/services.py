"""Keeps the local services going: one look kills what hangs, and another starts what is dead."""

import time
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor

from hexlake.config.endpoints import ONLINE
from hexlake.config.project import Project
from hexlake.services import logs
from hexlake.services.service import Service
from hexlake.services.short_queries import GATEWAY, QUERIES
from hexlake.services.stack import EVERYTHING, Stack
from hexlake.workflows.running.metrics import Metrics
from hexlake.workflows.running.routine import Backoff, Patience, log

_SECONDS_WITHOUT_ANSWER = 20

# A service that starts, or that answers but is of no use, is given longer.
_SECONDS_WITHOUT_HEALTH = 180


class ServiceKeeper:
    def __init__(self, project: Project, metrics: Metrics) -> None:
        self._project, self._metrics = project, metrics

        #: By service, so that one's deaths do not make another wait.
        self._backoffs: dict[str, Backoff] = defaultdict(Backoff)
        self._for_answer = Patience(_SECONDS_WITHOUT_ANSWER)
        self._for_health = Patience(_SECONDS_WITHOUT_HEALTH)

    def start_dead(self) -> None:
        stack = Stack(self._project)
        groups = wanted_groups(stack)
        dead = []
        for service in _among(stack, groups):
            process, backoff = stack.process(service.name), self._backoffs[service.name]
            if process.record and process.record.ready and process.is_alive():
                backoff.note_health()
            else:
                dead.append(backoff)
        if any(backoff.is_due() for backoff in dead):
            try:
                stack.up(groups)
            finally:
                for backoff in dead:
                    backoff.note_attempt()

    def kill_hung(self) -> None:
        """Apart from `start_dead`, which may be waiting for the very service that hangs."""
        stack = Stack(self._project)
        services = _among(stack, wanted_groups(stack))
        with ThreadPoolExecutor(len(services) + 1) as pool:
            list(pool.map(lambda service: self._look_at(stack, service), services))

    def _look_at(self, stack: Stack, service: Service) -> None:
        name, process = service.name, stack.process(service.name)
        logs.rotate(process.log)
        if process.record is None or not process.is_alive():
            self._metrics.note_service(name, None, is_up=False)
            return
        pid, is_ready = process.record.pid, process.record.ready
        asked_at = time.monotonic()
        answers = is_ready and service.answers()
        is_healthy = answers and service.is_healthy()
        self._metrics.note_service(name, pid, is_up=is_healthy)
        is_silent = self._for_answer.has_run_out(
            name, is_well=answers or not is_ready, state=pid, asked_at=asked_at
        )
        if self._for_health.has_run_out(name, is_well=is_healthy, state=pid) or is_silent:
            log(f"{name} hangs, so it is killed and started again.")
            process.kill()


def wanted_groups(stack: Stack) -> set[str]:
    has_queries = GATEWAY in stack.home.started_services()
    return {"storage", *EVERYTHING, ONLINE, *[QUERIES.group] * has_queries}


def _among(stack: Stack, groups: set[str]) -> list[Service]:
    return [service for service in stack.services() if service.group in groups]
