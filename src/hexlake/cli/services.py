"""The `up`, `down` and `logs` commands."""

import sys
from contextlib import suppress
from typing import Annotated

import typer

from hexlake.base.console import printable, say
from hexlake.config.endpoints import CATALOG, ONLINE
from hexlake.services.logs import follow as follow_log
from hexlake.services.logs import last_lines
from hexlake.services.short_queries import GATEWAY
from hexlake.services.stack import Stack
from hexlake.workflows import services


def up(
    stack: Stack,
    task_managers: Annotated[
        int | None, typer.Option(min=1, max=32, help="Flink TaskManagers. At first 1; remembered.")
    ] = None,
    trino_workers: Annotated[
        int | None,
        typer.Option(min=0, max=32, help="Trino workers. At first 0: the coordinator works."),
    ] = None,
    short_queries: Annotated[
        bool, typer.Option("--short-queries", help="Also the Flink cluster for short queries.")
    ] = False,
) -> None:
    """Install and start the local services."""
    services.up(stack, task_managers, trino_workers, short_queries=short_queries)
    show_addresses(stack)


def show_addresses(stack: Stack) -> None:
    endpoints = stack.endpoints
    secrets = stack.home.path / "secrets.json"
    print(f"Trino UI     {endpoints.url('trino')}")
    print(f"Flink UI     {endpoints.url('jobmanager')}")
    if not endpoints.is_own("minio"):
        print(f"MinIO UI     {endpoints.url('minio-console')} (both keys are in {secrets})")
    print(f"SQL Gateway  {endpoints.url('gateway')}")
    if stack.is_there("kafka"):
        print(f"Kafka        {endpoints.kafka_servers}")
    if stack.is_there(ONLINE):
        print(f"Online store {endpoints.online_uri}")
    schema = stack.project.settings.schema
    print(f"JDBC URL     {endpoints.jdbc_url(schema)}")
    if stack.process(GATEWAY).is_alive():
        print(f"Flink JDBC   jdbc:flink://{endpoints.address(GATEWAY)}/{CATALOG}/{schema}")


def down(stack: Stack) -> None:
    """Stop the local services. The data stays."""
    if stopped := services.down(stack):
        say(f"Stopped {', '.join(stopped)}. The data stays in {stack.home.path}.")
    else:
        say(f"No service of {stack.home.path} was running.")
        say("Each project folder has its own, so run this where you started them.")


def logs(
    stack: Stack,
    service: Annotated[str, typer.Argument(help="A name that `hexlake status` shows.")],
    lines: Annotated[int, typer.Option("--lines", "-n", min=0, help="How many.")] = 100,
    follow: Annotated[bool, typer.Option("--follow", "-f", help="Keep showing more.")] = False,
) -> None:
    """Show the end of a service's log."""
    log = services.find_log(stack, service)
    for line in last_lines(log, lines):
        print(printable(line))
    if follow:
        sys.stdout.flush()
        with suppress(KeyboardInterrupt):
            for text in follow_log(log):
                print(printable(text), end="", flush=True)
