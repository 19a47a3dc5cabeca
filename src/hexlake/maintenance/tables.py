"""The tables that maintenance looks after, and their sizes."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor

from hexlake.config.namespaces import KeptTable, Policy
from hexlake.lake.schema import TABLES, Schema
from hexlake.lake.summaries import summarise

ROLLUPS: tuple[KeptTable, ...] = ("features_15min", "features_hourly")

#: In the order that retention takes them.
KEPT_TABLES: tuple[KeptTable, ...] = ("events", "rejected_events", "features", *ROLLUPS, "counts")


def stored_as(table: KeptTable) -> str:
    return "packed_counts" if table == "counts" else table


def own_tables(schema: Schema) -> list[str]:
    """Those that exist. A user's own tables in the schema are left alone."""
    found = {row["table_name"] for row in schema.maintain("list_tables")}
    names = dict.fromkeys([*map(stored_as, KEPT_TABLES), *TABLES, "top_writers"])
    return [name for name in names if name in found]


def table_sizes(schema: Schema, tables: list[str]) -> dict[str, dict[str, int]]:
    """Of the current snapshots."""

    def size(table: str) -> dict[str, int]:
        [row] = schema.maintain("table_size", table=table)
        return {"rows": row["row_count"], "files": row["files"], "bytes": row["bytes"]}

    with ThreadPoolExecutor(4) as pool:
        return dict(zip(tables, pool.map(size, tables), strict=True))


def namespace_rows(
    schema: Schema, policy: Policy, sizes: Mapping[str, Mapping[str, int]]
) -> dict[str, dict[str, int]]:
    """By namespace, then by table. The counts have no number of rows, because they are packed."""
    rows: dict[str, Counter[str]] = defaultdict(Counter, {n: Counter() for n in policy.namespaces})
    is_one_for_all = len({"", *(prefix for prefix, _ in policy.prefixes())}) == 1
    for table in (table for table in KEPT_TABLES if sizes.get(table, {}).get("rows")):
        if is_one_for_all:
            rows[policy.name_of("")][table] = sizes[table]["rows"]
            continue
        summarise(schema, table)
        for row in schema.maintain("product_rows", table=table):
            rows[policy.name_of(row["product"])][table] += row["row_count"]
    return {name: dict(by_table) for name, by_table in rows.items()}
