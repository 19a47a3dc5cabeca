"""The `sql` and `shell` commands."""

import re
import sys
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from hexlake.cli.options import FormatOption
from hexlake.cli.output import Format, write
from hexlake.console import say
from hexlake.engines.flink_queries import query_session
from hexlake.engines.results import Result
from hexlake.engines.statements import Statement, render_sql, split
from hexlake.errors import HexlakeError, UsageError
from hexlake.lake.schema import Schema
from hexlake.stack import shells
from hexlake.stack.short_queries import GATEWAY, QUERIES
from hexlake.stack.supervisor import Stack


class Engine(StrEnum):
    TRINO = "trino"
    FLINK = "flink"


EngineOption = Annotated[Engine, typer.Option(help="Where statements run.")]


def sql(
    stack: Stack,
    text: Annotated[str | None, typer.Argument(metavar="[SQL]", help="Statements to run.")] = None,
    file: Annotated[
        Path | None, typer.Option("--file", "-f", help="Read them from a file, or - for input.")
    ] = None,
    engine: EngineOption = Engine.TRINO,
    output_format: FormatOption = Format.TABLE,
) -> None:
    """Run SQL in the current schema."""
    statements = _read(text, file)
    schema, exists = _open(stack, engine)
    gap = ""
    with _connect(schema, engine, exists) as execute:
        for statement in statements:
            try:
                result = execute(statement)
                if result.columns:
                    print(end=gap)
                    write(result, output_format)
                    gap = "\n" if output_format is Format.TABLE else ""
                else:
                    list(result.rows)
            except HexlakeError as error:
                hint = _hint(schema, exists, engine, statement.text, str(error))
                raise HexlakeError(f"{error}\n{hint}".strip(), error.details) from error


def shell(stack: Stack, engine: EngineOption = Engine.TRINO) -> None:
    """Open Trino's CLI or Flink's SQL client, in the current schema."""
    schema, exists = _open(stack, engine)
    if not exists:
        say(schema.absence())
    if engine is Engine.TRINO:
        shells.become_trino_cli(stack)
    else:
        shells.become_flink_client(stack, _gateway(stack), _first_statements(schema, exists))


def _open(stack: Stack, engine: Engine) -> tuple[Schema, bool]:
    """Starts the engine. Returns the schema, and whether it exists."""
    is_short_query = engine is Engine.FLINK and _gateway(stack) == GATEWAY
    stack.up({"trino", QUERIES.group} if is_short_query else {"trino"})
    schema = Schema(stack, client="hexlake sql")
    return schema, schema.recorded() is not None


def _gateway(stack: Stack) -> str:
    return "gateway" if stack.endpoints.is_own("gateway") else GATEWAY


def _first_statements(schema: Schema, exists: bool) -> str:
    """The gateway for short queries sets up its sessions itself."""
    files = ["catalogs/flink-catalog.sql", "sql/queries/own_gateway.sql"]
    parts = [
        render_sql(schema.project, name, schema.placeholders())
        for name in (files if _gateway(schema.stack) != GATEWAY else [])
    ]
    return "\n".join([*parts, f"USE `{schema.name}`;" * exists])


def _hint(schema: Schema, exists: bool, engine: Engine, text: str, error: str) -> str:
    if not exists and re.search("does not exist|not found", error):
        return schema.absence()
    if engine is Engine.FLINK and re.search(r"\b(coverage|window_status)\b", text):
        return "The lake's views are written in Trino's SQL. Leave out --engine flink."
    if re.search(
        r"\.(features_(15min|hourly|history)|cell_balance|latest_minute)' does not", error
    ):
        return "Run `hexlake dbt build` first."
    if re.search("Function 'hexlake_", error):
        return "That function is Flink's. Add --engine flink."
    return ""


def _read(text: str | None, file: Path | None) -> list[Statement]:
    if (text is None) == (file is None):
        raise UsageError('Give either SQL, as in hexlake sql "select 1", or -f FILE.')
    if file is not None:
        content = sys.stdin.buffer.read() if str(file) == "-" else file.read_bytes()
        try:
            text = content.decode("utf-8-sig")
        except UnicodeDecodeError as error:
            raise HexlakeError(f"{file} is not UTF-8 text. Save it as UTF-8.") from error
    statements = list(split(text or "", str(file or "")))
    if not statements:
        raise UsageError("There is no statement to run.")
    return statements


@contextmanager
def _connect(
    schema: Schema, engine: Engine, exists: bool
) -> Iterator[Callable[[Statement], Result]]:
    if engine is Engine.TRINO:
        with closing(schema.trino()) as trino:
            yield trino.execute
        return
    first = list(split(_first_statements(schema, exists)))
    with query_session(schema.stack.endpoints, _gateway(schema.stack), first) as execute:
        yield execute
