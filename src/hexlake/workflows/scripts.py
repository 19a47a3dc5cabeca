"""Checks and renders the project's Flink jobs as scripts, which no command manages."""

from collections.abc import Callable
from pathlib import Path

from hexlake.base.console import plural, step, warn
from hexlake.base.errors import HexlakeError
from hexlake.base.period import Period
from hexlake.base.templates import Values
from hexlake.config import project_copy
from hexlake.lake.checking import check_job, unused_files
from hexlake.lake.jobs import job_files
from hexlake.lake.rendering import render_project
from hexlake.lake.schema import Schema
from hexlake.services.namespace_policy import in_force
from hexlake.services.stack import Stack
from hexlake.serving.placeholders import run_placeholders
from hexlake.stream.placeholders import unmanaged_run
from hexlake.workflows.opening import prepared_schema, writing
from hexlake.workflows.own_services import check_own_services


def script_values(schema: Schema, period: Period) -> Values:
    """The placeholders of all kinds of job, because a user's own job may be of any kind."""
    return {
        **unmanaged_run(schema),
        **run_placeholders(schema, 0, dict.fromkeys(schema.sides, Period().start)),
        **period.until_now().placeholders(),
        "side": schema.sides[0],
        "may_be_stored": True,
        "job_name": f"hexlake {schema.name} script",
    }


def render(stack: Stack, folder: Path, period: Period) -> list[Path]:
    with writing(stack, area_change="ignore") as writer:
        values = script_values(writer.schema, period.whole_hours())
        return render_project(writer.schema, folder, values)


def check(stack: Stack, report: Callable[[str], None]) -> None:
    """Reports a line for each own service and each job. Raises what is not in order."""
    outdated = list(project_copy.outdated(stack.project.folder))
    try:
        check_own_services(stack, report)
        _check_statements(stack, report)
    except HexlakeError as error:
        if not outdated:
            raise
        raise HexlakeError("\n".join([str(error), *outdated]), error.details) from error
    if outdated:
        raise HexlakeError("\n".join(outdated))


def _check_statements(stack: Stack, report: Callable[[str], None]) -> None:
    job_files(Schema(stack))  # a broken list of jobs is told before anything starts
    schema = prepared_schema(stack)
    problems = list(unused_files(schema))
    if problem := in_force(stack.project, schema.storage)[1]:
        problems.append(problem)
    details = []
    for job in job_files(schema):
        try:
            with step(f"Planning {job}"):
                count, unchecked = check_job(schema, job, script_values(schema, Period()))
        except HexlakeError as error:
            problems.append(str(error))
            details.append(error.details)
            continue
        for statement in unchecked:
            warn(f"{statement.origin}:{statement.line}: not checked, because it has no plan.")
        report(f"{job}: {plural(count, 'statement')} ok")
    if problems:
        raise HexlakeError("\n".join(dict.fromkeys(problems)), "\n".join(details))
