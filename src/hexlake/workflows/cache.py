"""Reads the figures of Trino's cache, and advises a filter or follows that advice."""

from dataclasses import dataclass, replace
from operator import itemgetter
from typing import Any

from hexlake.base.console import step
from hexlake.base.errors import HexlakeError
from hexlake.base.files import write_json
from hexlake.lake.schema import Schema
from hexlake.services import cache_advice
from hexlake.services.cache_advice import FILTER_FILE
from hexlake.services.stack import Stack
from hexlake.services.trino import COORDINATOR


@dataclass(frozen=True)
class CacheFigures:
    """The rows of the queries in sql/cache/."""

    tables: list[dict[str, Any]]
    workers: list[dict[str, Any]]
    problems: list[str]

    @property
    def capacity_bytes(self) -> int:
        return sum(worker["capacity_bytes"] for worker in self.workers)

    def advice(self) -> dict[str, Any]:
        """The content of a filter file that fits the disks."""
        advice = cache_advice.advise(self.tables, self.capacity_bytes)
        if not advice["databases"]:
            raise HexlakeError(
                "No table that fits the cache has been read repeatedly since Trino started. "
                "Run your usual queries, and then ask again."
            )
        return advice


def read_figures(stack: Stack) -> CacheFigures:
    stack.up({"trino"})
    try:
        tables, nodes = (
            Schema(stack).run_file(f"sql/cache/{n}.sql") for n in ("tables", "workers")
        )
    except HexlakeError as error:
        if "does not exist" not in str(error):
            raise
        raise HexlakeError("Trino's catalog `lake` runs without the cache plugin.") from error
    workers = [node for node in nodes if node["is_worker"]]
    problems = [
        f"On {n['node_id']}, the cache {n['folder_problem']}."
        for n in workers
        if n["folder_problem"]
    ]
    problems += [
        f"{filter_in_force(stack)} is broken, so the last good one stays: {n['filter_problem']}"
        for n in nodes
        if n["filter_problem"]
    ]
    return CacheFigures(tables, workers, problems)


def read_figures_for_advice(stack: Stack) -> CacheFigures:
    """Leaves out dropped tables, and the row `*` that sums those beyond the plugin's limit."""
    figures = read_figures(stack)
    name = itemgetter("schema_name", "table_name")
    existing = {name(row) for row in Schema(stack).run_file("sql/cache/existing_tables.sql")}
    return replace(figures, tables=[row for row in figures.tables if name(row) in existing])


def filter_in_force(stack: Stack) -> str:
    return str(cache_advice.followed_advice(stack.project, stack.home) or FILTER_FILE)


def follow_advice(stack: Stack) -> None:
    if stack.endpoints.is_own(COORDINATOR):
        raise HexlakeError(
            "follow_cache_advice cannot reach the filter of your own Trino. Remove the setting, "
            "and copy what `hexlake cache advise` prints to its coordinator."
        )
    with step("Putting the cache's advice in force"):
        figures = read_figures_for_advice(stack)
        advice = cache_advice.advise(figures.tables, figures.capacity_bytes)
        combined = cache_advice.lay_over(stack.project.read(FILTER_FILE), advice, figures.tables)
        write_json(stack.home.advised_cache_filter(), combined)
        stack.up({"trino"})  # which links the filter
