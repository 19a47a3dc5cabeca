"""Starts and stops the local services, and finds their logs."""

from dataclasses import replace
from pathlib import Path

from hexlake.base.console import step
from hexlake.base.errors import HexlakeError, UsageError
from hexlake.config.endpoints import ONLINE
from hexlake.services.short_queries import GATEWAY, QUERIES
from hexlake.services.stack import ENGINES, Stack


def up(
    stack: Stack,
    task_managers: int | None = None,
    trino_workers: int | None = None,
    *,
    short_queries: bool = False,
) -> None:
    # Kafka and the online store are left out until they have been used.
    groups = {*ENGINES, *(name for name in ("kafka", ONLINE) if stack.home.data(name).exists())}
    if short_queries or GATEWAY in stack.home.started_services():
        groups.add(QUERIES.group)
    stack.up(groups, task_managers=task_managers, trino_workers=trino_workers)


def down(stack: Stack) -> list[str]:
    """The demo's own set of services stops too. Returns the names of those that were running."""
    if stack.home.is_supervised():
        raise HexlakeError(
            "`hexlake run` keeps these services going, and would start them again. End it first, "
            "with Ctrl-C or SIGTERM."
        )
    with step("Stopping the services"):
        return stack.down() + Stack(replace(stack.project, is_apart=True)).down()


def find_log(stack: Stack, service: str) -> Path:
    names = [known.name for known in stack.services()]
    name = {"flink": "jobmanager", "taskmanager": "taskmanager-1"}.get(service, service)
    if name not in names:
        raise UsageError(f"There is no service '{service}'. Choose one of: {', '.join(names)}.")
    log = stack.home.log(name)
    if not log.exists():
        raise HexlakeError(f"{name} has not run yet, so it has no log. Start it with `hexlake up`.")
    return log
