"""Finds a schema's live job in the cluster."""

from typing import Any

from hexlake.engines.cluster import Cluster
from hexlake.lake.schema import Schema


def job_name(schema: Schema) -> str:
    return f"hexlake {schema.name} stream"


def active_job(schema: Schema) -> dict[str, Any] | None:
    return next(iter(find_jobs(schema, job_name(schema))), None)


def find_jobs(schema: Schema, name: str) -> list[dict[str, Any]]:
    if not schema.stack.is_there("jobmanager"):
        return []
    return Cluster(schema.stack.endpoints).active_jobs(name)
