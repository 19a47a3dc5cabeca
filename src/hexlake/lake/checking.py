"""Plans every Flink statement without running one."""

import re
from collections.abc import Iterator
from dataclasses import replace

from hexlake.base.errors import HexlakeError
from hexlake.base.statements import Statement
from hexlake.base.templates import Values
from hexlake.clients.flink_gateway import Session
from hexlake.config.project import JOBS_FILE
from hexlake.lake.jobs import BY_COLUMN, job_files, job_statements
from hexlake.lake.schema import Schema

_NOT_PLANNABLE = re.compile(
    r"((CREATE|DROP|ALTER) (TABLE|VIEW|DATABASE|CATALOG|FUNCTION)"
    r"|CALL|SHOW|DESC|DESCRIBE|EXPLAIN)\b"
)
_VIEW_NAME = re.compile(r"CREATE\s+TEMPORARY\s+VIEW\s+(?:IF\s+NOT\s+EXISTS\s+)?([\w`.]+)", re.I)


def check_job(schema: Schema, job: str, values: Values) -> tuple[int, list[Statement]]:
    """Returns how many statements were checked, and those that cannot be without running them."""
    statements = job_statements(schema, job, **values)
    unchecked = []
    with schema.stack.gateway().session() as session:
        for number, statement in enumerate(statements):
            if statement.changes_only_session:
                session.run([statement])  # later statements need it
            elif _NOT_PLANNABLE.match(statement.opening):
                unchecked.append(statement)
            else:
                _plan(session, statement, statements[:number])
    return len(statements) - len(unchecked), unchecked


def _plan(session: Session, statement: Statement, earlier: list[Statement]) -> None:
    try:
        session.run([statement.wrapped("EXPLAIN")])
    except HexlakeError:
        # Creating a view only validates it. Blame the first one that cannot be planned.
        for other in earlier:
            if re.match(r"USE (?!MODULES)", other.opening):
                session.run([other])
            elif name := _VIEW_NAME.match(other.text):
                session.run([replace(other, text=f"EXPLAIN SELECT * FROM {name[1]}")])
        raise


def unused_files(schema: Schema) -> Iterator[str]:
    """A message for each Flink SQL file that no job would run."""
    used = {name for files in job_files(schema).values() for name, _ in files}
    used.update(name for job in BY_COLUMN.values() for names in job.values() for name in names)
    root = schema.project.roots[0]
    for folder in ("sql/pipeline", "sql/reference"):
        for path in sorted((root / folder).rglob("*.sql")):
            if str(path.relative_to(root)) not in used:
                yield f"{path.relative_to(root)} is in no job. Add it to one in {JOBS_FILE}."
