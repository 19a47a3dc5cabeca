"""Writes the jobs and configuration with every placeholder filled. None of it holds a secret."""

from pathlib import Path

from hexlake.base.templates import Values
from hexlake.lake.jobs import job_files, job_parts
from hexlake.lake.label_statement import LABELS_FILE, label_values
from hexlake.lake.schema import Schema

_CONFIGURATION = (
    "catalogs/trino-catalog.properties",
    "gateway-config/streaming/config.yaml",
)


def render_project(schema: Schema, folder: Path, script_values: Values) -> list[Path]:
    project = schema.project
    contents = {}
    for job, files in job_files(schema).items():
        has_sides = any(not side and "${side}" in project.read(name) for name, side in files)
        for side in schema.sides if has_sides else schema.sides[:1]:
            parts = [
                f"-- {name}\n{project.render_sql(name, values, spread=True)}"
                for name, values in job_parts(schema, job, **{**script_values, "side": side})
            ]
            contents[f"{job}-{side}.sql" if has_sides else f"{job}.sql"] = "\n".join(parts)
    contents["training-join.sql"] = schema.render("sql/training/join.sql")
    contents["training-counts.sql"] = schema.render(LABELS_FILE, **label_values(schema.features))
    for name in _CONFIGURATION:
        contents[Path(name).name] = project.render(name, schema.placeholders())
    # The ingest job fails on a staging folder that does not exist.
    schema.storage.empty_folder(schema.staging_key)
    folder.mkdir(parents=True, exist_ok=True)
    for name, text in contents.items():
        (folder / name).write_text(text, encoding="utf-8")
    return [folder / name for name in contents]
