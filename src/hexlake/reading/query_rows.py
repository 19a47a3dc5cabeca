"""Turns a query's result into a file, which is the same in whatever order the rows came."""

import json
import sqlite3
import tempfile
from collections import Counter
from contextlib import ExitStack, closing
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path

from hexlake.base.errors import HexlakeError, UsageError
from hexlake.base.statements import Statement, split
from hexlake.clients.results import Result
from hexlake.reading.content import Content


def single_query(text: str) -> Statement:
    """As a subquery, so that Trino refuses a statement that would change something."""
    statements = list(split(text, "--query"))
    if len(statements) != 1:
        raise UsageError(f"--query takes one query, and has {len(statements)} statements.")
    return replace(statements[0], text=f"SELECT * FROM ({statements[0].text}\n)")


def as_content(result: Result, scratch: ExitStack) -> Content:
    """Sorted JSON Lines, which last as long as `scratch`."""
    if twice := [name for name, count in Counter(result.columns).items() if count > 1]:
        raise HexlakeError(f"The query has two columns named {twice[0]}. Rename one with AS.")
    lines = (
        json.dumps(dict(zip(result.columns, row, strict=True)), default=_text)
        for row in result.rows
    )
    path = Path(scratch.enter_context(tempfile.TemporaryDirectory(prefix="hexlake-"))) / "rows"
    # A database without a name is a temporary file, and sorts more rows than fit in memory.
    with closing(sqlite3.connect("")) as sorter, path.open("w", encoding="utf-8") as file:
        sorter.execute("CREATE TABLE lines (line TEXT)")
        sorter.executemany("INSERT INTO lines VALUES (?)", zip(lines))
        file.writelines(f"{line}\n" for [line] in sorter.execute("SELECT * FROM lines ORDER BY 1"))
    if not path.stat().st_size:
        raise HexlakeError("The query gives no row. Nothing was stored.")
    return Content("the query", lambda: path.open("rb"), path.stat().st_size)


def _text(value: object) -> str:
    """An instant is spelt the same in whatever zone the query has it."""
    if isinstance(value, datetime) and value.tzinfo:
        value = value.astimezone(UTC)
    return value.hex() if isinstance(value, bytes) else str(value)
