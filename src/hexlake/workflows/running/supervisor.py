"""Starts the keepers, and ends them in order."""

import signal
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from datetime import timedelta

from filelock import FileLock, Timeout
from prometheus_client import start_http_server

from hexlake.base.errors import HexlakeError
from hexlake.config.own_services import read_secret
from hexlake.services.stack import Stack
from hexlake.serving.api.server import check_exposure
from hexlake.workflows.running.jobs import JobKeeper
from hexlake.workflows.running.metrics import SECONDS_BETWEEN_READINGS, Metrics
from hexlake.workflows.running.routine import Routine, log
from hexlake.workflows.running.server import ServerKeeper
from hexlake.workflows.running.services import ServiceKeeper

# A reading of the lake would take the cores from the jobs that are being started.
_SECONDS_LEFT_TO_A_RECOVERY = 120


@dataclass(frozen=True)
class Addresses:
    host: str
    port: int
    metrics_port: int


def run(stack: Stack, addresses: Addresses, interval: timedelta) -> None:
    """Until Ctrl-C or SIGTERM. It then stops the services, unless they ran before it."""
    project, host = stack.project, addresses.host
    check_exposure(host, read_secret(project.settings.serve_token).strip())
    stack.home.create()
    with _alone(stack), ExitStack() as ending:  # which calls back in reverse order
        metrics = Metrics(project)
        _serve_metrics(metrics, addresses)
        if not any(stack.process(name).is_alive() for name in stack.home.started_services()):
            ending.callback(stack.down)
        services = ServiceKeeper(project, metrics)
        jobs = JobKeeper(project, metrics, interval)
        server = ServerKeeper(project, metrics, host, addresses.port)

        def read_lake() -> None:
            jobs.await_jobs(_SECONDS_LEFT_TO_A_RECOVERY)
            metrics.read_lake()

        # The services are kept until the stream has its savepoint.
        ending.callback(Routine(services.kill_hung, 3).end)
        ending.callback(Routine(services.start_dead, 1).end)
        ending.callback(server.end)
        ending.callback(Routine(server.look, 2).end)
        ending.callback(jobs.end)
        ending.callback(Routine(jobs.look, 2).end)
        ending.callback(Routine(metrics.read_store, 15).end, wait=False)
        ending.callback(Routine(read_lake, SECONDS_BETWEEN_READINGS).end, wait=False)
        with suppress(KeyboardInterrupt):
            while True:
                signal.pause()
        log("Ending. If the stream runs, it gets a savepoint, from which the next run resumes it.")


@contextmanager
def _alone(stack: Stack) -> Iterator[None]:
    path = stack.home.lock("run")
    path.parent.mkdir(exist_ok=True)
    lock = FileLock(path)
    try:
        lock.acquire(timeout=1)  # other commands take it for a moment, to see whether it is free
    except Timeout:
        raise HexlakeError(
            f"Another `hexlake run` is at work in {stack.home.path}. A home can have only one, so "
            "give another schema a HEXLAKE_HOME of its own."
        ) from None
    try:
        yield
    finally:
        lock.release()


def _serve_metrics(metrics: Metrics, addresses: Addresses) -> None:
    host, port = addresses.host, addresses.metrics_port
    try:
        start_http_server(port, host, metrics.registry)
    except OSError as error:
        raise HexlakeError(
            f"Cannot listen on {host}, port {port}: {error.strerror}. "
            "Choose others with --host and --metrics-port."
        ) from error
    log(f"Metrics are on {host}, port {port}.")
