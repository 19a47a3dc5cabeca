"""Makes a query also give the row of `file` that each of its rows came from.

It adds a column to DuckDB's syntax tree, at each level from `file` up to the result.
"""

import json
from itertools import count
from typing import Any

import duckdb

from hexlake.reading.selection.examples import quoted

_Node = dict[str, Any]


def traced(database: duckdb.DuckDBPyConnection, query: str) -> duckdb.DuckDBPyRelation | None:
    """Its last column is a rowid of `file`. None where that would change the query's rows."""
    if "rowid" in map(str.lower, database.table("file").columns):
        return None
    try:
        tree = _parsed(database, query)
        if tree["error"] or not _Tracer(database).add_rowid(tree["statements"][0]["node"], {}):
            return None
        [[text]] = database.execute("SELECT json_deserialize_sql(?)", [json.dumps(tree)]).fetchall()
        return database.sql(text)
    except duckdb.Error:
        # An aggregate over the whole file, for example.
        return None


class _Tracer:
    def __init__(self, database: duckdb.DuckDBPyConnection) -> None:
        self._database = database
        self._numbers = count()

    def add_rowid(self, node: _Node, named: dict[str, _Node]) -> str | None:
        """The new column's name. `named` has the queries of the WITH clauses around the node."""
        named = named | {e["key"].lower(): e["value"]["query_node"] for e in node["cte_map"]["map"]}
        if any(modifier["type"] == "DISTINCT_MODIFIER" for modifier in node["modifiers"]):
            return None
        if node["type"] == "SET_OPERATION_NODE":
            is_union_all = node["setop_type"] == "UNION" and node["setop_all"]
            names = [self.add_rowid(part, named) for part in node["children"] if is_union_all]
            return names[0] if names and all(names) else None
        rowid = node["type"] == "SELECT_NODE" and self._rowid_in(node["from_table"], named)
        if not rowid:
            return None
        if node["group_expressions"] or node["aggregate_handling"] != "STANDARD_HANDLING":
            rowid = f"min({rowid})"
        name = f"hexlake_rowid_{next(self._numbers)}"
        added = _parsed(self._database, f"SELECT {rowid} AS {name}")
        node["select_list"] += added["statements"][0]["node"]["select_list"]
        return name

    def _rowid_in(self, source: _Node, named: dict[str, _Node]) -> str | None:
        if source["type"] == "JOIN":
            return self._rowid_in(source["left"], named) or self._rowid_in(source["right"], named)
        if source["type"] == "SUBQUERY":
            return self.add_rowid(source["subquery"]["node"], named)
        table = source["table_name"].lower() if source["type"] == "BASE_TABLE" else None
        if table in named:
            return self.add_rowid(named[table], {k: v for k, v in named.items() if k != table})
        return f"{quoted(source['alias'] or 'file')}.rowid" if table == "file" else None


def _parsed(database: duckdb.DuckDBPyConnection, query: str) -> Any:
    [[tree]] = database.execute("SELECT json_serialize_sql(?)", [query]).fetchall()
    return json.loads(tree)
