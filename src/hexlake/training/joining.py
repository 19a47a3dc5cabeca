"""Has Trino run queries on labels. They pass through the bucket, which is far faster."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress

import pyarrow as pa
import pyarrow.parquet as pq

from hexlake.base.errors import HexlakeError
from hexlake.base.templates import SqlFragment
from hexlake.lake.locks import schema_lock
from hexlake.lake.schema import Schema
from hexlake.training.queries import Query

_VALUES_PER_BATCH = 10_000_000


class StagedLabels:
    def __init__(self, schema: Schema, rows: int) -> None:
        self._schema = schema
        self._rows = rows

    def answers(self, query: Query) -> Iterator[pa.Table]:
        """The query's rows, in no order."""
        files = self._schema.run_file(
            "sql/training/collect.sql",
            delay_seconds=int(query.delay.total_seconds()),
            minutes_ahead=query.minutes_ahead,
            selected=SqlFragment(query.columns),
            query=SqlFragment(query.statement.text),
        )
        if (rows := sum(file["record_count"] for file in files)) != self._rows:
            raise HexlakeError(
                f"{query.statement.origin} gave {rows:,} rows for {self._rows:,} labels, but must "
                "give one each."
            )
        for file in files:
            content = pq.ParquetFile(pa.BufferReader(self._schema.storage.get(file["file_path"])))
            for batch in content.iter_batches(_VALUES_PER_BATCH // len(content.schema_arrow)):
                # Without Iceberg's field ids.
                yield pa.table(batch.columns, names=batch.schema.names)


@contextmanager
def staged(schema: Schema, keys: pa.Table) -> Iterator[StagedLabels]:
    folder = f"training/{schema.name}"

    def clear() -> None:
        schema.run_file("sql/training/drop.sql")
        schema.storage.delete_folder(folder)

    content = pa.BufferOutputStream()
    pq.write_table(keys, content)
    with schema_lock(schema.stack, "joining"):
        clear()  # what a killed command left
        try:
            schema.storage.put(f"{folder}/labels.parquet", content.getvalue().to_pybytes())
            schema.run_file("sql/training/stage.sql", location=schema.address_of(folder))
            yield StagedLabels(schema, len(keys))
        finally:
            with suppress(HexlakeError):
                clear()
