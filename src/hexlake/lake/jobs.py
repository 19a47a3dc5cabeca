"""The Flink jobs that `sql/jobs.toml` defines, as statements ready to submit."""

import tomllib
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from hexlake.base.errors import HexlakeError
from hexlake.base.statements import Statement
from hexlake.base.templates import Value, Values
from hexlake.config.project import PACKAGED
from hexlake.lake.schema import Schema

JOBS_FILE = "sql/jobs.toml"

#: A file's name, and the side that it runs for if it is in a `for_each_side`.
JobFile = tuple[str, str | None]


def job_files(schema: Schema) -> dict[str, list[JobFile]]:
    """The project's jobs, and the packaged ones that it does not define."""
    try:
        jobs = tomllib.loads((PACKAGED / JOBS_FILE).read_text(encoding="utf-8"))
        jobs |= tomllib.loads(schema.project.read(JOBS_FILE))
    except tomllib.TOMLDecodeError as error:
        raise HexlakeError(f"{JOBS_FILE} is not valid TOML: {error}.") from error
    return {job: list(_expand(job, entries, schema.sides)) for job, entries in jobs.items()}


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
