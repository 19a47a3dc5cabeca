"""Turns the shadow cache's estimates into a filter that fits the disks."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import Any

#: The rest is for uneven spread, copies on replicas, and the page store's own overhead.
SHARE_PLANNED = 0.8

#: Below this, a table's pages are mostly read once, and would only push others out.
LOWEST_HIT_RATE = 0.3


def advise(tables: Iterable[Mapping[str, Any]], capacity_bytes: int) -> dict[str, Any]:
    """Takes the rows of sql/cache/tables.sql. The most hits per byte of disk go first."""
    room = SHARE_PLANNED * capacity_bytes
    entries = defaultdict(list)
    worthy = [table for table in tables if (table["possible_hit_rate"] or 0) >= LOWEST_HIT_RATE]
    for table in sorted(worthy, key=lambda table: -table["possible_hit_rate"]):
        entry, size = {"name": table["table_name"]}, table["working_set_bytes"]
        if size > room:
            per_partition = size / table["partitions_read"]
            entry["maxCachedPartitions"] = int(room / per_partition)
            size = entry["maxCachedPartitions"] * per_partition
        # The plugin counts the tables beyond its limit together, under *.
        if size and table["schema_name"] != "*":
            entries[table["schema_name"]].append(entry)
            room -= size
    return {"databases": [{"name": name, "tables": entries[name]} for name in sorted(entries)]}
