"""Finds a schema's jobs without end in the cluster: its stream and its publisher."""

from typing import Any

from hexlake.lake.schema import Schema


def stream_name(schema: Schema) -> str:
    return f"hexlake {schema.name} stream"


def publisher_name(schema: Schema) -> str:
    return f"hexlake {schema.name} publisher"


def active_stream(schema: Schema) -> dict[str, Any] | None:
    return next(iter(_find(schema, stream_name(schema))), None)


def active_publishers(schema: Schema) -> list[dict[str, Any]]:
    """There are two while one takes over from the other, or if the command for that was killed."""
    return _find(schema, publisher_name(schema))


def _find(schema: Schema, name: str) -> list[dict[str, Any]]:
    return schema.stack.cluster().active_jobs(name) if schema.stack.is_there("jobmanager") else []
