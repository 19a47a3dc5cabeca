"""Builds the marts that the dashboard reads, and hands it to Superset."""

from collections.abc import Callable
from pathlib import Path

from hexlake.base.errors import HexlakeError
from hexlake.base.files import check_out_flag
from hexlake.base.listening import listen
from hexlake.dashboard.bundle import MARTS, bundle, needs_password
from hexlake.dashboard.superset import Superset
from hexlake.lake.schema import Schema
from hexlake.lake.summaries import summarise
from hexlake.maintenance.dbt import build_marts
from hexlake.services.stack import Stack
from hexlake.workflows.opening import existing_schema


def write_dashboard(stack: Stack, out: Path) -> None:
    check_out_flag(out)
    out.write_bytes(bundle(_with_marts(stack)))


def show_dashboard(stack: Stack, port: int, on_ready: Callable[[str, Path], None]) -> None:
    """Until Ctrl-C. `on_ready` is given its address, and the file that has the password."""
    if needs_password(Schema(stack)):
        raise HexlakeError(
            "Your Trino asks for passwords, and Hexlake has none for the user bi. Write the "
            "dashboard to a file with --out, and import that into a Superset of yours."
        )
    with listen("127.0.0.1", port, "--port") as listener:
        schema = _with_marts(stack)
        superset = Superset(schema)
        superset.prepare(bundle(schema))
        superset.run(listener, lambda address: on_ready(address, superset.password_file))


def _with_marts(stack: Stack) -> Schema:
    schema = existing_schema(stack)
    summarise(schema)
    build_marts(schema, MARTS)
    return schema
