"""Finds a schema's publisher in the cluster."""

from typing import Any

from hexlake.lake.schema import Schema
from hexlake.stream.job import find_jobs


def publisher_name(schema: Schema) -> str:
    return f"hexlake {schema.name} publisher"


def active_publishers(schema: Schema) -> list[dict[str, Any]]:
    """There are two while one takes over from the other, or if the command for that was killed."""
    return find_jobs(schema, publisher_name(schema))
