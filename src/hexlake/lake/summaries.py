"""Notes what each file of a table holds, so that no command reads the whole history again.

The views use a file's summary where there is one, and read the file otherwise. So this only saves
time, and any command may do it at any moment, without a lock.
"""

import json
import re
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from typing import Any

from hexlake.base.errors import HexlakeError
from hexlake.base.statements import LONGEST_LITERAL, json_batches
from hexlake.base.templates import SqlFragment, quotes_doubled
from hexlake.lake.schema import Schema

#: Reading up to this much takes about as long as writing a summary.
MOST_ROWS_READ = 300_000
_MOST_FILES_OPENED = 60

# As RowOrder.java and RowTally.java have them.
_BY_OUR_SINK = re.compile(r"-by-(cell|tile)\.parquet$")
_FOOTER_KEY = b"hexlake.rows"


def summarise(schema: Schema, *tables: str, is_thorough: bool = False) -> None:
    """By default, the tables that staleness is derived from.

    A few small files are left to be read, unless it `is_thorough`.
    """
    most_rows = 0 if is_thorough else MOST_ROWS_READ
    with ThreadPoolExecutor(2) as pool:
        list(pool.map(partial(_summarise, schema, most_rows), tables or ("events", "features")))


def _summarise(schema: Schema, most_rows: int, table: str) -> None:
    unread = schema.keep_books(
        "summaries/unread_files", table=table, most_rows=most_rows, most_files=_MOST_FILES_OPENED
    )
    if table == "features":
        unread = _from_footers(schema, unread)
    for batch in json_batches([file["file_path"], file["file_key"]] for file in unread):
        paths = ", ".join(f"'{quotes_doubled(path)}'" for path, _ in batch)
        schema.run_file(
            "sql/lake/summaries/add.sql",
            table=table,
            is_chosen=SqlFragment(f'"$path" IN ({paths})'),
            keys=json.dumps([key for _, key in batch]),
        )


def _from_footers(schema: Schema, files: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """Takes the word of our own sink for what it wrote. Returns the files that must be read."""

    def note_of(file: dict[str, Any]) -> bytes | None:
        if file["has_deletions"] or not _BY_OUR_SINK.search(file["file_path"]):
            return None
        with suppress(HexlakeError):  # it has just been rewritten, and is gone
            note = schema.storage.parquet_notes(file["file_path"]).get(_FOOTER_KEY)
            return note if note and len(note) < LONGEST_LITERAL // 4 else None
        return None

    with ThreadPoolExecutor(4) as pool:
        notes = list(zip(files, pool.map(note_of, files), strict=True))
    for batch in json_batches([f["file_key"], json.loads(note)] for f, note in notes if note):
        schema.keep_books("summaries/add_noted", notes=json.dumps(batch))
    return [file for file, note in notes if not note]


def remove_unused(schema: Schema, table: str) -> None:
    """Those of files that were rewritten or deleted."""
    schema.keep_books("summaries/remove_unused", table=table)
