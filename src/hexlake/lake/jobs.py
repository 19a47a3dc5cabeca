"""The Flink jobs that `sql/jobs.toml` defines, as statements ready to submit."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from hexlake.base.errors import HexlakeError
from hexlake.base.statements import Statement
from hexlake.base.templates import Value, Values
from hexlake.config.project import JOBS_FILE
from hexlake.lake.schema import Schema

# A project's jobs may be older than the counts. Each file here is followed by one that they need.
_FOR_COUNTS = {
    "sql/pipeline/stream/window_log.sql": "sql/pipeline/stream/packed_counts.sql",
    "sql/pipeline/stream/sinks.sql": "sql/pipeline/stream/counts_sink.sql",
}

#: A file's name, and the side that it runs for if it is in a `for_each_side`.
JobFile = tuple[str, str | None]


def job_files(schema: Schema) -> dict[str, list[JobFile]]:
    return {
        job: list(_with_counts(list(_expand(job, entries, schema.sides))))
        for job, entries in schema.project.jobs().items()
    }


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
    for name, side in job_files(schema)[job]:
        own = {"side": side, **(by_side or {}).get(side, {})} if side else {}
        yield name, schema.placeholders(**{**values, **own})


def job_statements(
    schema: Schema, job: str, by_side: Mapping[str, Values] | None = None, /, **values: Value
) -> list[Statement]:
    return [
        statement
        for name, placeholders in job_parts(schema, job, by_side, **values)
        for statement in schema.project.statements(name, placeholders)
    ]
