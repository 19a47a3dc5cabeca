"""The `cache` commands."""

from typing import Any

import typer

from hexlake.base.console import plural, printable, say
from hexlake.cli.options import JsonOption
from hexlake.cli.output import show_bytes, write, write_object
from hexlake.clients.results import Result
from hexlake.services.stack import Stack
from hexlake.workflows.cache import filter_in_force, read_figures, read_figures_for_advice

_SHARED_COLUMNS = {
    "bytes_from_cache": "from cache",
    "bytes_from_storage": "from storage",
    "bytes_bypassed": "bypassed",
    "evictions": "evictions",
    "cached_bytes": "on disk",
}
_TABLE_COLUMNS = {
    "schema_name": "schema",
    "table_name": "table",
    **_SHARED_COLUMNS,
    "hit_rate": "hit rate",
    "possible_hit_rate": "possible",
    "working_set_bytes": "working set",
}
_WORKER_COLUMNS = {
    "node_id": "worker",
    **_SHARED_COLUMNS,
    "capacity_bytes": "capacity",
    "damaged_pages": "damaged pages",
}


def status(stack: Stack, as_json: JsonOption = False) -> None:
    """Show the cache's figures by table and worker. Fails if its filter or a folder is broken."""
    figures = read_figures(stack)
    if as_json:
        workers = [{name: worker[name] for name in _WORKER_COLUMNS} for worker in figures.workers]
        write_object({"tables": figures.tables, "workers": workers, "problems": figures.problems})
    else:
        _show(figures.tables, _TABLE_COLUMNS)
        print()
        _show(figures.workers, _WORKER_COLUMNS)
        if stack.project.settings.follow_cache_advice:
            print(printable(f"\nWith follow_cache_advice, the filter is {filter_in_force(stack)}."))
        for problem in figures.problems:
            print(printable(f"Warning: {problem}"))
    if figures.problems:
        raise typer.Exit(1)


def advise(stack: Stack) -> None:
    """Print a cache filter that fits the disks, from what queries have read lately."""
    figures = read_figures_for_advice(stack)
    advice = figures.advice()
    write_object(advice)
    chosen = sum(len(database["tables"]) for database in advice["databases"])
    next_step = (
        "The next round of `hexlake maintain` puts the advice in force."
        if stack.project.settings.follow_cache_advice
        else "Save it as catalogs/cache-filter.json, and it applies to the next query."
    )
    say(
        f"This caches {chosen} of {plural(len(figures.tables), 'table')} in "
        f"{show_bytes(figures.capacity_bytes)}. {next_step}"
    )


def _show(rows: list[dict[str, Any]], columns: dict[str, str]) -> None:
    def shown(name: str, value: Any) -> object:
        if value is None:
            return "-"
        return show_bytes(value) if "bytes" in name else f"{value:.0%}" if "rate" in name else value

    write(Result(list(columns.values()), [[shown(n, row[n]) for n in columns] for row in rows]))
