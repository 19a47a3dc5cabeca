"""The `serve` command."""

from contextlib import suppress
from typing import Annotated

import typer

from hexlake.cli.options import HostOption
from hexlake.services.stack import Stack
from hexlake.workflows import http_serving


def serve(
    stack: Stack,
    host: HostOption = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 takes a free one.")] = 8000,
) -> None:
    """Answer lookups over HTTP and show the live map, until Ctrl-C."""

    def announce(address: str) -> None:
        print(f"Serving the schema {stack.project.settings.schema} at {address}", flush=True)

    with suppress(KeyboardInterrupt):
        http_serving.serve(stack, host, port, announce)
