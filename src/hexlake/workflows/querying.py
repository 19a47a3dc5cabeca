"""Runs a user's SQL on either engine, or opens the engine's own client."""

import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, contextmanager
from enum import StrEnum
from typing import NoReturn

from hexlake.base.console import say
from hexlake.base.errors import HexlakeError
from hexlake.base.statements import Statement, split
from hexlake.clients.flink_queries import query_session
from hexlake.clients.results import Result
from hexlake.lake.schema import Schema
from hexlake.services import shells
from hexlake.services.short_queries import GATEWAY, QUERIES
from hexlake.services.stack import Stack


class Engine(StrEnum):
    TRINO = "trino"
    FLINK = "flink"


def run_sql(
    stack: Stack, statements: Iterable[Statement], engine: Engine, show: Callable[[Result], None]
) -> None:
    """`show` gets the result of each query, and must read its rows before it returns."""
    schema, exists = _open(stack, engine)
    with _connect(schema, engine, exists) as execute:
        for statement in statements:
            try:
                result = execute(statement)
                if result.columns:
                    show(result)
                else:
                    list(result.rows)
            except HexlakeError as error:
                hint = _hint(schema, exists, engine, statement.text, str(error))
                raise HexlakeError(f"{error}\n{hint}".strip(), error.details) from error


def become_shell(stack: Stack, engine: Engine) -> NoReturn:
    schema, exists = _open(stack, engine)
    if not exists:
        say(schema.absence())
    if engine is Engine.TRINO:
        shells.become_trino_cli(stack)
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
        schema.project.render_sql(name, schema.placeholders())
        for name in (files if _gateway(schema.stack) != GATEWAY else [])
    ]
    return "\n".join([*parts, f"USE `{schema.name}`;" * exists])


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


def _hint(schema: Schema, exists: bool, engine: Engine, text: str, error: str) -> str:
    if re.search(r"Column '\w*ring\d+_\d+min' (cannot be resolved|not found)", error):
        return "`hexlake features` lists the features of this schema."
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
    if engine is Engine.FLINK and (word := re.search(r'Encountered "([A-Za-z_]+)', error)):
        return f"If {word[1]} is a name, Flink needs it in backticks."
    return ""
