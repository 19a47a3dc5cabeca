"""Has Trino run the join. Labels and results pass through the bucket, which is far faster."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import timedelta

import pyarrow as pa
import pyarrow.parquet as pq

from hexlake.base.errors import HexlakeError
from hexlake.base.templates import SqlFragment
from hexlake.lake.locks import schema_lock
from hexlake.lake.schema import Schema

#: The name that the join's `window_end` gets, because labels may have one of their own.
WINDOW_END = "features_window_end"


def features_of(schema: Schema, keys: pa.Table, delay: timedelta) -> pa.Table:
    """The join's columns, in the order of the labels."""
    [join] = schema.project.statements("sql/training/join.sql", schema.placeholders())
    content = pa.BufferOutputStream()
    pq.write_table(keys, content)
    with _workspace(schema) as folder:
        schema.storage.put(f"{folder}/labels.parquet", content.getvalue().to_pybytes())
        files = schema.run_file(
            "sql/training/stage.sql",
            location=schema.address_of(folder),
            delay_seconds=int(delay.total_seconds()),
            join=SqlFragment(join.text),
        )
        paths = [file["file_path"] for file in files]
        parts = [pq.read_table(pa.BufferReader(schema.storage.get(path))) for path in paths]
    if (rows := sum(map(len, parts))) != len(keys):
        raise HexlakeError(
            f"{join.origin} gave {rows:,} rows for {len(keys):,} labels, but must give one each."
        )
    found = pa.concat_tables(parts).sort_by("label").drop_columns("label")
    names = [WINDOW_END if name == "window_end" else name for name in found.column_names]
    # Without Iceberg's field ids.
    return pa.table(found.columns, names=names)


@contextmanager
def _workspace(schema: Schema) -> Iterator[str]:
    folder = f"training/{schema.name}"

    def clear() -> None:
        schema.run_file("sql/training/drop.sql")
        schema.storage.delete_folder(folder)

    with schema_lock(schema.stack, "joining"):
        clear()  # what a killed command left
        try:
            yield folder
        finally:
            with suppress(HexlakeError):
                clear()
