"""The `dbt` command."""

from typing import Annotated

import typer

from hexlake.base.errors import UsageError
from hexlake.maintenance.dbt import run_dbt
from hexlake.services.stack import Stack
from hexlake.workflows.opening import existing_schema


def dbt(
    stack: Stack,
    arguments: Annotated[
        list[str], typer.Argument(metavar="ARGS...", help="dbt's own, such as build.")
    ],
) -> None:
    """Run dbt on the current schema, with the connection filled in."""
    if "--version" in arguments:
        # dbt would look for a newer release on the internet.
        raise UsageError("`hexlake dbt debug` shows dbt's version.")
    if run_dbt(existing_schema(stack), arguments).returncode != 0:
        raise typer.Exit(1)
