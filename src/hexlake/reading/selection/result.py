"""A query's result, as a table whose positions are the same in whatever order the rows came."""

import tempfile
from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import ExitStack, closing
from pathlib import Path

import duckdb
import pyarrow as pa
import pyarrow.parquet as pq

from hexlake.base.errors import UsageError
from hexlake.reading.blocks import Block, blocks_of
from hexlake.reading.columns import list_columns
from hexlake.reading.content import Content
from hexlake.reading.flags import ReadingFlags
from hexlake.reading.formats.parquet import ParquetTable
from hexlake.reading.selection.database import connect, rows_left_out
from hexlake.reading.selection.examples import quoted
from hexlake.reading.selection.tracing import traced
from hexlake.reading.table import EmptyFileError, Row, Table, UnreadableError

_BATCH_ROWS = 20_000


class SelectedTable(ParquetTable):
    """A row has the position of the file's row that it came from.

    Further rows from the same one, and rows that cannot be traced, are numbered on from the
    file's last. The payload's `source_row` is the position in the file.
    """

    def __init__(
        self,
        name: str,
        source: Table,
        folders: Mapping[str, str | None],
        flags: ReadingFlags,
        scratch: ExitStack,
    ) -> None:
        self._source = source
        folder = Path(scratch.enter_context(tempfile.TemporaryDirectory(prefix="hexlake-")))
        self._origins, result = folder / "origins.parquet", folder / "result.parquet"
        last_left_out = max((row.position for row in rows_left_out(source)), default=0)
        self._has_rows_left_out = bool(last_left_out)
        with tempfile.TemporaryDirectory(dir=folder) as work:
            try:
                database = connect(Path(work), source, folders, flags.timezone)
            except (duckdb.Error, pa.ArrowException) as error:
                raise UnreadableError(f"DuckDB does not take its rows ({error})") from error
            with closing(database):
                [[last]] = database.execute("SELECT max(position) FROM staged").fetchall()
                self._last_position = max(last or 0, last_left_out)
                if not self._last_position:
                    raise EmptyFileError(name)
                try:
                    _save(_sorted_result(database, str(flags.select)), self._origins, result)
                except (duckdb.Error, pa.ArrowException, OSError) as error:
                    raise UsageError(
                        f"--select fails on {name}: {error}\n{_columns_of_file(database)}"
                    ) from error
        super().__init__(Content(name, lambda: result.open("rb"), result.stat().st_size))

    def blocks(self, columns: Sequence[str], _degrees: Collection[str]) -> Iterator[Block]:
        return blocks_of(self.rows(columns), len(columns))

    def rows(self, columns: Sequence[str]) -> Iterator[Row]:
        previous, extra = 0, self._last_position
        with pq.ParquetFile(self._origins) as file:
            origins = (n or 0 for batch in file.iter_batches() for n in batch[0].to_pylist())
            for origin, row in zip(origins, super().rows(columns), strict=True):
                is_first = origin not in (0, previous)
                extra += not is_first
                payload = f'{{"source_row": {origin or "null"}, {row.payload[1:]}'
                yield row._replace(position=origin if is_first else extra, payload=payload)
                previous = origin
        yield from self.rows_left_out()

    def rows_left_out(self) -> Iterator[Row]:
        """The file's rows that the query has not seen, because they are malformed or too large."""
        return rows_left_out(self._source) if self._has_rows_left_out else iter(())


def _sorted_result(database: duckdb.DuckDBPyConnection, query: str) -> duckdb.DuckDBPyRelation:
    """Its first column is the position in the file."""
    statements = database.extract_statements(query)
    if [statement.type for statement in statements] != [duckdb.StatementType.SELECT]:
        raise UsageError("--select takes one query, as in 'SELECT * FROM file WHERE fare > 0'.")
    plain = database.sql(query)
    if twice := [name for name, n in Counter(map(str.lower, plain.columns)).items() if n > 1]:
        raise UsageError(
            f"--select gives two columns named {twice[0]}. Rename one, or replace a column as in "
            "SELECT * REPLACE (lat / 1e7 AS lat)."
        )
    with_rowid = traced(database, query)
    is_traced = with_rowid is not None and set(plain.columns) < set(with_rowid.columns)
    (with_rowid if with_rowid is not None and is_traced else plain).create("result")
    rowid = f"result.{quoted(database.table('result').columns[-1])}" if is_traced else "NULL"
    columns = ", ".join(f"result.{quoted(column)}" for column in plain.columns)
    return database.sql(
        f"SELECT staged.position AS hexlake_position, {columns} "
        f"FROM result LEFT JOIN staged ON staged.rowid = {rowid} ORDER BY ALL"
    )


def _save(rows: duckdb.DuckDBPyRelation, origins: Path, result: Path) -> None:
    batches = rows.to_arrow_reader(_BATCH_ROWS)
    with (
        pq.ParquetWriter(origins, pa.schema([batches.schema.field(0)])) as first,
        pq.ParquetWriter(result, batches.schema.remove(0)) as others,
    ):
        for batch in batches:
            first.write_batch(batch.select([0]))
            others.write_batch(batch.remove_column(0))


def _columns_of_file(database: duckdb.DuckDBPyConnection) -> str:
    file = database.table("file")
    pairs = [f"{name} {kind}" for name, kind in zip(file.columns, file.types, strict=True)]
    return f"The table `file` has the columns: {list_columns(pairs)}"
