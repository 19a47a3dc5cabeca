"""What each service is doing. Looking starts nothing."""

from contextlib import suppress
from dataclasses import dataclass

import psutil

from hexlake.services import logs
from hexlake.services.service import Service
from hexlake.services.stack import Stack


@dataclass(frozen=True)
class ServiceStatus:
    name: str

    #: stopped, starting, running, unhealthy, died, or your own.
    state: str
    pid: int | None = None
    address: str | None = None
    resident_bytes: int | None = None

    #: The end of the log, for a service that is unhealthy or has died.
    log: str | None = None


def service_statuses(stack: Stack) -> list[ServiceStatus]:
    own = stack.project.settings.own_services()
    return [
        *(
            ServiceStatus(name, "your own", address=section.address)
            for name, section in own.items()
        ),
        *(_status(stack, service) for service in stack.services()),
    ]


def _status(stack: Stack, service: Service) -> ServiceStatus:
    process = stack.process(service.name)
    if process.record is None:
        return ServiceStatus(service.name, "stopped")
    alive = process.find()
    if alive is None:
        return ServiceStatus(service.name, "died", log=logs.ending(process.log))
    state, log = "running", None
    if not process.record.ready:
        state = "starting"
    elif not service.is_healthy():
        state, log = "unhealthy", logs.ending(process.log)
    return ServiceStatus(
        service.name, state, alive.pid, service.address() or None, _resident_bytes(alive), log
    )


def _resident_bytes(process: psutil.Process) -> int:
    total = 0
    with suppress(psutil.Error):
        for member in (process, *process.children(recursive=True)):
            total += member.memory_info().rss
    return total
