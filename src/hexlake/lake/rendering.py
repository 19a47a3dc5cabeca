"""Writes the jobs and configuration with every placeholder filled. None of it holds a secret."""

from pathlib import Path

from hexlake.engines.statements import render_sql
from hexlake.lake.jobs import job_files
from hexlake.lake.schema import SIDES, Schema
from hexlake.period import Period

_CONFIGURATION = (
    "catalogs/trino-catalog.properties",
    "gateway-config/streaming/config.yaml",
)


def render_project(schema: Schema, folder: Path, period: Period) -> list[Path]:
    project = schema.project
    contents = {}
    for job, names in job_files(project).items():
        has_sides = any("${side}" in project.read(name) for name in names)
        for side in SIDES if has_sides else SIDES[:1]:
            values = schema.placeholders(side=side, **period.placeholders())
            parts = [f"-- {name}\n{render_sql(project, name, values)}" for name in names]
            contents[f"{job}-{side}.sql" if has_sides else f"{job}.sql"] = "\n".join(parts)
    for name in _CONFIGURATION:
        contents[Path(name).name] = project.render(name, schema.placeholders())
    # The ingest job fails on a staging folder that does not exist.
    schema.storage.empty_folder(schema.staging_key)
    folder.mkdir(parents=True, exist_ok=True)
    for name, text in contents.items():
        (folder / name).write_text(text, encoding="utf-8")
    return [folder / name for name in contents]
