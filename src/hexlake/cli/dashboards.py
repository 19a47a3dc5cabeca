"""The `dashboard` command."""

from contextlib import suppress
from pathlib import Path
from typing import Annotated

import typer

from hexlake.base.console import printable
from hexlake.dashboard.superset import USER
from hexlake.services.stack import Stack
from hexlake.workflows.dashboards import show_dashboard, write_dashboard


def dashboard(
    stack: Stack,
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 takes a free one.")] = 8088,
    out: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Only write it as a ZIP file, for your own Superset."),
    ] = None,
) -> None:
    """Show a dashboard in Apache Superset, which is installed on first use, until Ctrl-C."""
    if out:
        write_dashboard(stack, out)
        print(printable(f"Dashboard    {out.absolute()}"))
        return

    def announce(address: str, password_file: Path) -> None:
        print(f"Dashboard    {address}")
        print(printable(f"Log in as    {USER}, with the password in {password_file}"), flush=True)

    with suppress(KeyboardInterrupt):
        show_dashboard(stack, port, announce)
