"""Reads the cache's figures, and sets its filter."""

import itertools
import json

_NUMBERS = itertools.count(1)


def set_filter(lake, **limits):
    """A limit of None caches all partitions. It makes the lake's folder a project."""
    tables = [
        {"name": name} if limit is None else {"name": name, "maxCachedPartitions": limit}
        for name, limit in limits.items()
    ]
    (lake.folder / "hexlake.toml").touch()
    path = lake.folder / "catalogs/cache-filter.json"
    path.parent.mkdir(exist_ok=True)
    path.write_text(json.dumps({"databases": [{"name": lake.schema, "tables": tables}]}))
    return path


def figures(lake, table):
    """By node, the bytes from the cache, from storage and bypassed."""
    rows = lake.query(
        "select node_id, bytes_from_cache, bytes_from_storage, bytes_bypassed "
        f"from system.cache_tables where schema_name = '{lake.schema}' and table_name = '{table}'"
    )
    return {row[0]: row[1:] for row in rows}


def past_memory(sql):
    """With a new filter on `n` that keeps all rows, so that no worker has them in memory."""
    return f"{sql} {'and' if ' where ' in sql else 'where'} n > -{next(_NUMBERS)}"


def sources(lake, table, sql):
    """A query's rows, and by node the places that it read from."""
    before = figures(lake, table)
    rows = lake.query(sql)
    used = {
        node: {
            name
            for name, old, new in zip(
                ("cache", "storage", "bypass"), before.get(node, (0, 0, 0)), now, strict=True
            )
            if new > old
        }
        for node, now in figures(lake, table).items()
    }
    return rows, {node: places for node, places in used.items() if places}
