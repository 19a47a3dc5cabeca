"""The `run` command."""

from typing import Annotated

import typer

from hexlake.base.durations import duration_flag
from hexlake.base.errors import UsageError
from hexlake.cli.options import HostOption
from hexlake.services.stack import Stack
from hexlake.workflows.running import supervisor


def run(
    stack: Stack,
    host: HostOption = "127.0.0.1",
    port: Annotated[int, typer.Option(min=1, max=65535, help="For lookups.")] = 8000,
    metrics_port: Annotated[int, typer.Option(min=1, max=65535, help="For Prometheus.")] = 9464,
    maintain_every: Annotated[
        str, typer.Option(metavar="TIME", help="From one round of maintain to the next.")
    ] = "10m",
) -> None:
    """Keep the services, stream, publisher, serve and maintain going, until Ctrl-C or SIGTERM."""
    if port == metrics_port:
        raise UsageError("--port and --metrics-port must differ.")
    interval = duration_flag("--maintain-every", maintain_every)
    supervisor.run(stack, supervisor.Addresses(host, port, metrics_port), interval)
