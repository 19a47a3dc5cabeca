"""The `dbt` command."""

from typing import Annotated

import typer

from hexlake.errors import UsageError
from hexlake.history.dbt import run_dbt
from hexlake.lake.schema import Schema
from hexlake.stack.supervisor import Stack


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
    stack.up({"trino"})
    schema = Schema(stack)
    schema.require()
    if run_dbt(schema, arguments).returncode != 0:
        raise typer.Exit(1)
