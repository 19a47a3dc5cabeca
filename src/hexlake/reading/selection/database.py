"""A temporary DuckDB database that holds one file, and can reach nothing else."""

import json
from collections.abc import Iterator, Mapping, Sequence
from itertools import chain
from pathlib import Path
from typing import Any

import duckdb
import duckdb.func
import h3.api.basic_int as h3
import pyarrow as pa

from hexlake.base.templates import quotes_doubled
from hexlake.reading.formats.json_document import JsonDocumentTable
from hexlake.reading.formats.json_lines import JsonLinesTable
from hexlake.reading.formats.json_objects import lifted
from hexlake.reading.formats.parquet import ParquetTable
from hexlake.reading.names import fitting_columns, words
from hexlake.reading.places import parse_cell
from hexlake.reading.selection.examples import quoted
from hexlake.reading.table import Row, Table

_SETTINGS: dict[str, Any] = {
    "autoinstall_known_extensions": False,
    "autoload_known_extensions": False,
    "memory_limit": "1GB",
    # So that sums of fractions, LIMIT and first() give the same result each time.
    "threads": 1,
}
_LOCKS = (
    "SET enable_progress_bar = false; SET python_enable_replacements = false; "
    "SET enable_external_access = false; SET lock_configuration = true"
)
_BATCH_ROWS = 20_000
_BATCH_CHARACTERS = 8 << 20

# A column of text gets a type only where that loses nothing, so 007 and 1.7E+09 stay text.
_TEXT_TYPES = {
    "BIGINT": r"-?(0|[1-9]\d{0,17})",
    "DOUBLE": r"-?(0|[1-9]\d{0,14})(\.\d+)?([eE]-\d\d?)?",
}
_JSON_TYPES = {"JSON": "VARCHAR", "NULL": "VARCHAR", "UBIGINT": "BIGINT", "HUGEINT": "BIGINT"}


def connect(
    folder: Path, table: Table, folders: Mapping[str, str | None], zone: str
) -> duckdb.DuckDBPyConnection:
    """It has `file`, `envelope` if there is one, and `staged` with each row's `position`."""
    database = duckdb.connect(folder / "file.duckdb", config=_SETTINGS)
    database.execute(f"SET TimeZone = '{quotes_doubled(zone)}'; {_LOCKS}")
    _add_cell_functions(database)
    if isinstance(table, ParquetTable):
        columns = _stage_typed(database, table)
    elif _is_json(table):
        _stage(database, _batches(table, 1))
        columns = [_object_fields(database, "staged")]
    else:
        columns = _stage_text(database, table)
    for name, value in folders.items():
        columns.append(f"{_folder_value(value)} AS {quoted(name)}")
    database.execute(f"CREATE TABLE file AS SELECT {', '.join(columns)} FROM staged")
    if isinstance(table, JsonDocumentTable) and (envelope := table.envelope()):
        database.execute("CREATE TABLE wrapping AS SELECT ? AS c0", [json.dumps(envelope)])
        fields = _object_fields(database, "wrapping")
        database.execute(f"CREATE TABLE envelope AS SELECT {fields} FROM wrapping")
    return database


def rows_left_out(table: Table) -> Iterator[Row]:
    """Those that cannot be split into values, which `file` therefore lacks."""
    if not isinstance(table, ParquetTable):
        yield from filter(lambda row: row.problem, _split_rows(table))


def _is_json(table: Table) -> bool:
    return isinstance(table, JsonLinesTable | JsonDocumentTable)


def _split_rows(table: Table) -> Iterator[Row]:
    """DuckDB takes no text with damaged characters."""
    for row in _as_objects(table) if _is_json(table) else table.rows(_names(table)):
        try:
            values = [None if value is None else str(value).encode() for value in row.values]
            yield row._replace(values=values)
        except UnicodeError:
            yield row._replace(values=(), problem="malformed")


def _as_objects(table: Table) -> Iterator[Row]:
    for row in table.rows([]):
        if row.problem:
            yield row
        else:
            fields = lifted(json.loads(row.payload, parse_int=_whole_or_text))
            yield row._replace(values=[json.dumps(fields, ensure_ascii=False)])


def _whole_or_text(digits: str) -> int | str:
    return int(digits) if len(digits) <= 20 and abs(int(digits)) < 2**63 else digits


def _names(table: Table) -> list[str]:
    return list(dict.fromkeys(table.columns))


def _batches(table: Table, width: int) -> Iterator[pa.Table]:
    """With the columns position, c0, c1 and so on."""
    types = {"position": pa.int64()} | {f"c{n}": pa.string() for n in range(width)}
    rows: list[Sequence[object]] = []
    size = 0

    def batch() -> pa.Table:
        columns = {name: [row[n] for row in rows] for n, name in enumerate(types)}
        return pa.table(columns, schema=pa.schema(types))

    for row in _split_rows(table):
        if not row.problem:
            rows.append([row.position, *row.values])
            size += len(row.payload)
        if len(rows) == _BATCH_ROWS or size > _BATCH_CHARACTERS:
            yield batch()
            rows, size = [], 0
    yield batch()


def _stage(database: duckdb.DuckDBPyConnection, batches: Iterator[pa.Table]) -> None:
    database.from_arrow(next(batches)).create("staged")
    for batch in batches:
        database.from_arrow(batch).insert_into("staged")


def _stage_typed(database: duckdb.DuckDBPyConnection, table: ParquetTable) -> list[str]:
    def batches() -> Iterator[pa.Table]:
        position = 1
        parts = (pa.Table.from_batches([batch]) for batch in table.batches(_BATCH_ROWS))
        for batch in chain([table.schema.empty_table()], parts):
            columns = table.with_zones(batch).columns
            positions = pa.array(range(position, position + len(batch)), pa.int64())
            names = ["position", *(f"c{n}" for n in range(len(columns)))]
            yield pa.table([positions, *columns], names=names)
            position += len(batch)

    _stage(database, batches())
    return [f"c{n} AS {quoted(name)}" for n, name in enumerate(table.schema.names)]


def _stage_text(database: duckdb.DuckDBPyConnection, table: Table) -> list[str]:
    names = _names(table)
    _stage(database, _batches(table, len(names)))
    columns = []
    for n, name in enumerate(names):
        value = f"nullif(trim(c{n}), '')"
        tests = (f"bool_and(regexp_full_match({value}, '{p}'))" for p in _TEXT_TYPES.values())
        [fits] = database.execute(f"SELECT {', '.join(tests)} FROM staged").fetchall()
        kind = next((k for k, fit in zip(_TEXT_TYPES, fits, strict=True) if fit), "VARCHAR")
        if kind == "DOUBLE" and _is_a_name(name):
            kind = "VARCHAR"
        columns.append(f"{value}::{kind} AS {quoted(name or f'column{n + 1}')}")
    return columns


def _is_a_name(column: str) -> bool:
    """In such a column, 12.1 is not 12.10."""
    is_part = any(fitting_columns(part, [column]) for part in ("actor", "product"))
    return is_part or "id" in words(column)


def _object_fields(database: duckdb.DuckDBPyConnection, source: str) -> str:
    """Not by read_json, which would take 14:00Z for a time without a zone."""
    [[found]] = database.execute(f"SELECT json_group_structure(c0::JSON) FROM {source}").fetchall()
    structure = quotes_doubled(json.dumps(_plain_types(json.loads(found))))
    return f"unnest(from_json(c0, '{structure}'))"


def _plain_types(structure: object) -> object:
    if isinstance(structure, dict):
        return {name: _plain_types(kind) for name, kind in structure.items()}
    if isinstance(structure, list):
        return list(map(_plain_types, structure))
    return _JSON_TYPES.get(str(structure), structure)


def _folder_value(value: str | None) -> str:
    """Text, so that it has one type in all files."""
    return "NULL::VARCHAR" if value is None else f"'{quotes_doubled(value)}'"


def _add_cell_functions(database: duckdb.DuckDBPyConnection) -> None:
    def centre(text: str | None) -> list[float] | None:
        cell = parse_cell((text or "").strip())
        return None if cell is None else list(h3.cell_to_latlng(cell))

    nulls = duckdb.func.FunctionNullHandling.SPECIAL
    database.create_function("centre", centre, ["VARCHAR"], "DOUBLE[]", null_handling=nulls)
    for number, part in enumerate(("lat", "lng"), start=1):
        database.execute(f"CREATE MACRO h3_cell_to_{part}(cell) AS centre(cell::VARCHAR)[{number}]")
