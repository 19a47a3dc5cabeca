"""The Flink jobs that `sql/jobs.toml` defines, as statements ready to submit."""

import tomllib

from hexlake.engines.statements import Statement, read_statements
from hexlake.errors import HexlakeError
from hexlake.project import PACKAGED, Project
from hexlake.templates import Values

JOBS_FILE = "sql/jobs.toml"


def job_files(project: Project) -> dict[str, list[str]]:
    """The project's jobs, and the packaged ones that it does not define."""
    try:
        jobs = tomllib.loads((PACKAGED / JOBS_FILE).read_text(encoding="utf-8"))
        jobs |= tomllib.loads(project.read(JOBS_FILE))
    except tomllib.TOMLDecodeError as error:
        raise HexlakeError(f"{JOBS_FILE} is not valid TOML: {error}.") from error
    for job, files in jobs.items():
        if not (isinstance(files, list) and all(isinstance(name, str) for name in files)):
            raise HexlakeError(f"{JOBS_FILE}: '{job}' must be a list of SQL files.")
    return jobs


def job_statements(project: Project, job: str, values: Values) -> list[Statement]:
    return [
        statement
        for name in job_files(project)[job]
        for statement in read_statements(project, name, values)
    ]
