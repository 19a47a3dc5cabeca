"""The Flink jobs that `sql/jobs.toml` defines, as statements ready to submit."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from hexlake.base.errors import HexlakeError
from hexlake.base.statements import Statement
from hexlake.base.templates import Value, Values
from hexlake.config.project import JOBS_FILE
from hexlake.lake.schema import Schema

# A project's jobs may be older than the counts. Each file here is followed by one that has them.
_FOR_COUNTS = {
    "sql/pipeline/stream/window_log.sql": "sql/pipeline/stream/packed_counts.sql",
    "sql/pipeline/stream/sinks.sql": "sql/pipeline/stream/counts_sink.sql",
    "sql/pipeline/publish/sinks.sql": "sql/pipeline/publish/blocks.sql",
}

_WINDOWS = "sql/pipeline/features/4_tile_windows.sql"
_ROWS = "sql/pipeline/features/5_computed_features.sql"
_TILES_SINK = "sql/pipeline/by_column/tiles_sink.sql"
_BATCH_WINDOWS = "sql/pipeline/by_column/tile_windows.sql"

#: By job and file, the faster files that stand in for it unless a project has its own features.
BY_COLUMN = {
    "features": {
        _WINDOWS: [_BATCH_WINDOWS],
        _ROWS: [_TILES_SINK],
        "sql/pipeline/batch/store_features.sql": ["sql/pipeline/by_column/store_tiles.sql"],
    },
    "features_with_final_counts": {_WINDOWS: [_BATCH_WINDOWS]},
    # A stream keeps the view of rows, which a project may store in tables of its own.
    "stream": {_ROWS: [_ROWS, _TILES_SINK]},
}

#: A file's name, and the side that it runs for if it is in a `for_each_side`.
JobFile = tuple[str, str | None]


def job_files(schema: Schema) -> dict[str, list[JobFile]]:
    jobs = {}
    for job, entries in schema.project.jobs().items():
        faster = {} if schema.has_own_features else BY_COLUMN.get(job, {})
        files = _with_counts(list(_expand(job, entries, schema.sides)))
        jobs[job] = [(each, side) for name, side in files for each in faster.get(name, [name])]
    return jobs


def _with_counts(files: list[JobFile]) -> Iterator[JobFile]:
    for name, side in files:
        yield name, side
        if name in _FOR_COUNTS and (_FOR_COUNTS[name], side) not in files:
            yield _FOR_COUNTS[name], side


def _expand(
    job: str, entries: Any, sides: Sequence[str], side: str | None = None
) -> Iterator[JobFile]:
    for entry in entries if isinstance(entries, list) else [None]:
        if isinstance(entry, str):
            yield entry, side
        elif isinstance(entry, dict) and list(entry) == ["for_each_side"] and side is None:
            for each in sides:
                yield from _expand(job, entry["for_each_side"], sides, each)
        else:
            raise HexlakeError(f"{JOBS_FILE}: '{job}' must be a list of SQL files.")


def job_parts(
    schema: Schema, job: str, by_side: Mapping[str, Values] | None = None, /, **values: Value
) -> Iterator[tuple[str, Values]]:
    """Each file of a job with the values of its placeholders."""
    files = job_files(schema)[job]
    values = {**_sink_values(by_column=(_TILES_SINK, None) in files), **values}
    for name, side in files:
        own = {"side": side, **(by_side or {}).get(side, {})} if side else {}
        yield name, schema.placeholders(**{**values, **own})


def _sink_values(*, by_column: bool) -> Values:
    tiles_sink = "default_catalog.default_database.tiles_sink"
    return {
        "features_table": "features",
        "sink_generation": 0,
        "features_sink": tiles_sink if by_column else "features_sink",
        "features_to_store": "tiles_to_store" if by_column else "computed_features",
    }


def job_statements(
    schema: Schema, job: str, by_side: Mapping[str, Values] | None = None, /, **values: Value
) -> list[Statement]:
    return [
        statement
        for name, placeholders in job_parts(schema, job, by_side, **values)
        for statement in schema.project.statements(name, placeholders)
    ]
