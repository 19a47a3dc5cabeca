"""The `up`, `down`, `status` and `logs` commands."""

import json
import sys
from contextlib import suppress
from dataclasses import asdict
from typing import Annotated, Any

import typer

from hexlake.cli.output import jsonable, write
from hexlake.console import plural, printable, say, step
from hexlake.engines.results import Result
from hexlake.errors import HexlakeError, UsageError
from hexlake.lake.schema import Schema
from hexlake.period import show_time
from hexlake.stack.endpoints import ACCOUNT
from hexlake.stack.logs import follow as follow_log
from hexlake.stack.logs import last_lines
from hexlake.stack.status import ServiceStatus, service_statuses
from hexlake.stack.supervisor import Stack

_HOURS_LISTED = 6


def up(
    stack: Stack,
    task_managers: Annotated[
        int | None, typer.Option(min=1, max=32, help="Flink TaskManagers. At first 1; remembered.")
    ] = None,
    trino_workers: Annotated[
        int | None,
        typer.Option(min=0, max=32, help="Trino workers. At first 0: the coordinator works."),
    ] = None,
) -> None:
    """Install and start the local services."""
    stack.up(task_managers=task_managers, trino_workers=trino_workers)
    show_addresses(stack)


def show_addresses(stack: Stack) -> None:
    endpoints = stack.endpoints
    secrets = stack.home.path / "secrets.json"
    print(f"Trino UI     {endpoints.url('trino')}")
    print(f"Flink UI     {endpoints.url('jobmanager')}")
    print(f"MinIO UI     {endpoints.url('minio-console')} (user {ACCOUNT}, key in {secrets})")
    print(f"SQL Gateway  {endpoints.url('gateway')}")
    print(f"JDBC URL     {endpoints.jdbc_url(stack.project.settings.schema)}")


def down(stack: Stack) -> None:
    """Stop the local services. The data stays."""
    with step("Stopping the services"):
        stopped = stack.down()
    if stopped:
        say(f"Stopped {', '.join(stopped)}. The data stays in {stack.home.path}.")
    else:
        say(f"No service of {stack.home.path} was running.")


def status(
    stack: Stack,
    as_json: Annotated[bool, typer.Option("--json", help="Write one JSON object.")] = False,
) -> None:
    """Show the services and the stale hours. Starts nothing; fails if a service is in trouble."""
    services = service_statuses(stack)
    running = {service.name for service in services if service.state == "running"}
    schema = _schema_status(Schema(stack)) if {"minio", "postgres", "trino"} <= running else None
    if as_json:
        by_name = {service.name: asdict(service) for service in services}
        report = {"home": stack.home.path, "services": by_name, "schema": schema}
        print(json.dumps(jsonable(report), indent=2))
    else:
        _show_services(services)
        if schema:
            _show_schema(schema)
    if any(service.log is not None for service in services):
        raise typer.Exit(1)


def _schema_status(schema: Schema) -> dict[str, Any]:
    recorded = schema.recorded()
    if recorded is None:
        return {"name": schema.name, "exists": False}
    return {
        "name": schema.name,
        "exists": True,
        "resolution": recorded.resolution,
        "service_area_changed": recorded.service_area != schema.configured.service_area,
        "stale_hours": schema.stale_hours(),
    }


def _show_services(services: list[ServiceStatus]) -> None:
    rows = [
        (s.name, s.state, s.pid or "", (s.resident_bytes or 0) >> 20 or "", s.address or "")
        for s in services
    ]
    write(Result(["service", "state", "pid", "MiB", "address"], rows))
    for service in services:
        if service.log is not None:
            trouble = "has died" if service.state == "died" else "does not answer"
            cure = "`hexlake up`" if service.state == "died" else "`hexlake down`, then `up`,"
            print(printable(f"\n{service.name} {trouble}. Its log ends:\n{service.log}"))
            print(f"{cure} starts it again.")


def _show_schema(schema: dict[str, Any]) -> None:
    if not schema["exists"]:
        print(f"\nSchema {schema['name']}: no tables yet.")
        return
    print(f"\nSchema {schema['name']}, resolution {schema['resolution']}")
    for side, hours in schema["stale_hours"].items():
        listed = ", ".join(map(show_time, hours[:_HOURS_LISTED]))
        more = " ..." if hours[_HOURS_LISTED:] else ""
        detail = f" ({listed}{more} UTC)" if hours else ""
        print(f"  {side}: {plural(len(hours), 'stale hour')}{detail}")
    if schema["service_area_changed"]:
        print("The service area setting differs from the one that the features were made with.")
    if schema["service_area_changed"] or any(schema["stale_hours"].values()):
        print("`hexlake backfill` recomputes what is stale.")


def logs(
    stack: Stack,
    service: Annotated[str, typer.Argument(help="A name that `hexlake status` shows.")],
    lines: Annotated[int, typer.Option("--lines", "-n", min=0, help="How many.")] = 100,
    follow: Annotated[bool, typer.Option("--follow", "-f", help="Keep showing more.")] = False,
) -> None:
    """Show the end of a service's log."""
    names = [known.name for known in stack.services()]
    name = {"flink": "jobmanager", "taskmanager": "taskmanager-1"}.get(service, service)
    if name not in names:
        raise UsageError(f"There is no service '{service}'. Choose one of: {', '.join(names)}.")
    log = stack.home.log(name)
    if not log.exists():
        raise HexlakeError(f"{name} has not run yet, so it has no log. Start it with `hexlake up`.")
    for line in last_lines(log, lines):
        print(printable(line))
    if follow:
        sys.stdout.flush()
        with suppress(KeyboardInterrupt):
            for text in follow_log(log):
                print(printable(text), end="", flush=True)
