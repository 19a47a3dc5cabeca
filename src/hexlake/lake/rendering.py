"""Writes the jobs and configuration with every placeholder filled. None of it holds a secret."""

from pathlib import Path

from hexlake.engines.statements import render_sql
from hexlake.lake.jobs import job_files, job_parts
from hexlake.lake.schema import Schema
from hexlake.period import Period
from hexlake.settings import SIDES

_CONFIGURATION = (
    "catalogs/trino-catalog.properties",
    "gateway-config/streaming/config.yaml",
)


def render_project(schema: Schema, folder: Path, period: Period) -> list[Path]:
    project = schema.project
    contents = {}
    for job, files in job_files(project).items():
        has_sides = any(not side and "${side}" in project.read(name) for name, side in files)
        for side in SIDES if has_sides else SIDES[:1]:
            parts = [
                f"-- {name}\n{render_sql(project, name, values)}"
                for name, values in job_parts(schema, job, side=side, **period.placeholders())
            ]
            contents[f"{job}-{side}.sql" if has_sides else f"{job}.sql"] = "\n".join(parts)
    for name in _CONFIGURATION:
        contents[Path(name).name] = project.render(name, schema.placeholders())
    # The ingest job fails on a staging folder that does not exist.
    schema.storage.empty_folder(schema.staging_key)
    folder.mkdir(parents=True, exist_ok=True)
    for name, text in contents.items():
        (folder / name).write_text(text, encoding="utf-8")
    return [folder / name for name in contents]
