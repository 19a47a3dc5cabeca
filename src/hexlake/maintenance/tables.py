"""The tables that maintenance looks after, and their sizes."""

from collections import Counter, defaultdict
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import Literal

from hexlake.base.templates import Values
from hexlake.config.namespaces import KeptTable, Policy
from hexlake.lake.schema import TABLES, Schema

ROLLUPS: tuple[KeptTable, ...] = ("features_15min", "features_hourly")


@dataclass(frozen=True)
class Timeline:
    """The column that a table is partitioned by, as its definition has it."""

    column: str
    unit: Literal["hour", "day", "month"]
    is_by_side: bool = True

    def placeholders(self) -> Values:
        return {"time_column": self.column, "lead_minutes": int(self.column == "window_end")}


TIMELINES = {
    "events": Timeline("event_time", "day"),
    "rejected_events": Timeline("rejected_at", "day", is_by_side=False),
    "features": Timeline("window_end", "hour"),
    "features_15min": Timeline("window_end", "day"),
    "features_hourly": Timeline("window_end", "month"),
    "window_log": Timeline("window_end", "month", is_by_side=False),
}

#: In the order that retention takes them.
KEPT_TABLES: tuple[KeptTable, ...] = ("events", "rejected_events", "features", *ROLLUPS)


def own_tables(schema: Schema) -> list[str]:
    """Those that exist. A user's own tables in the schema are left alone."""
    found = {row["table_name"] for row in schema.maintain("list_tables")}
    names = dict.fromkeys([*KEPT_TABLES, *TABLES, "top_writers"])
    return [name for name in names if name in found]


def table_sizes(schema: Schema, tables: list[str]) -> dict[str, dict[str, int]]:
    """Of the current snapshots."""

    def size(table: str) -> dict[str, int]:
        [row] = schema.maintain("table_size", table=table)
        return {"rows": row["row_count"], "files": row["files"], "bytes": row["bytes"]}

    with ThreadPoolExecutor(4) as pool:
        return dict(zip(tables, pool.map(size, tables), strict=True))


def namespace_rows(schema: Schema, policy: Policy, tables: list[str]) -> dict[str, dict[str, int]]:
    """By namespace, then by table."""
    rows: dict[str, Counter[str]] = defaultdict(Counter, {n: Counter() for n in policy.namespaces})
    for table in (table for table in KEPT_TABLES if table in tables):
        for row in schema.maintain("product_rows", table=table):
            rows[policy.name_of(row["product"])][table] += row["row_count"]
    return {name: dict(by_table) for name, by_table in rows.items()}
