"""The `sql` and `shell` commands."""

import sys
from itertools import chain, repeat
from pathlib import Path
from typing import Annotated

import typer

from hexlake.base.errors import HexlakeError, UsageError
from hexlake.base.statements import Statement, split
from hexlake.cli.options import FormatOption
from hexlake.cli.output import Format, write
from hexlake.clients.results import Result
from hexlake.services.stack import Stack
from hexlake.workflows.querying import Engine, become_shell, run_sql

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
    gaps = chain([""], repeat("\n" if output_format is Format.TABLE else ""))

    def show(result: Result) -> None:
        print(end=next(gaps))
        write(result, output_format)

    run_sql(stack, _read(text, file), engine, show)


def shell(stack: Stack, engine: EngineOption = Engine.TRINO) -> None:
    """Open Trino's CLI or Flink's SQL client, in the current schema."""
    become_shell(stack, engine)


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
