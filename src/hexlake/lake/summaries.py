"""Notes what each file of a table holds, so that no command reads the whole history again.

The views use a file's summary where there is one, and read the file otherwise. So this only saves
time, and any command may do it at any moment, without a lock.
"""

import json
from concurrent.futures import ThreadPoolExecutor

from hexlake.base.statements import json_batches
from hexlake.base.templates import SqlFragment, quotes_doubled
from hexlake.lake.schema import Schema

#: Reading up to this much takes about as long as writing a summary.
MOST_ROWS_READ = 300_000
_MOST_FILES_OPENED = 60


def summarise(schema: Schema, *tables: str) -> None:
    """By default, the tables that staleness is derived from."""
    with ThreadPoolExecutor(2) as pool:
        list(pool.map(lambda table: _summarise(schema, table), tables or ("events", "features")))


def _summarise(schema: Schema, table: str) -> None:
    unread = schema.keep_books(
        "summaries/unread_files",
        table=table,
        most_rows=MOST_ROWS_READ,
        most_files=_MOST_FILES_OPENED,
    )
    for batch in json_batches(unread):
        paths = ", ".join(f"'{quotes_doubled(file['file_path'])}'" for file in batch)
        schema.run_file(
            "sql/lake/summaries/add.sql",
            table=table,
            is_chosen=SqlFragment(f'"$path" IN ({paths})'),
            keys=json.dumps([file["file_key"] for file in batch]),
        )


def remove_unused(schema: Schema, table: str) -> None:
    """Those of files that were rewritten or deleted."""
    schema.keep_books("summaries/remove_unused", table=table)
