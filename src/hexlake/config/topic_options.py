"""The options of a side's table that say how its topic is reached and its records are decoded."""

import base64
from pathlib import Path

from hexlake.base.errors import UsageError
from hexlake.config.kafka_options import connector_options
from hexlake.config.own_services import OwnRegistry, read_certificates, read_secret
from hexlake.config.settings import Settings

_MOST_DESCRIPTOR_BYTES = 1_000_000


def topic_options(settings: Settings, side: str) -> dict[str, str]:
    feed = settings.feed(side)
    options = {
        "transaction-wait": f"{round(1000 * settings.transaction_wait_seconds)} ms",
        "record-format": feed.format,
        "field.point": feed.point,
        "point-order": feed.point and feed.point_order,
        "date-order": feed.date_order,
        "protobuf.descriptor-set": feed.descriptor_file and _descriptors(feed.descriptor_file),
        "protobuf.message": feed.message,
        **(_registry_options(settings.schema_registry) if feed.needs_registry else {}),
    }
    return connector_options(settings.kafka) | {name: v for name, v in options.items() if v}


def registry_variables(registry: OwnRegistry) -> dict[str, str]:
    """By the variable that Flink's nodes need, the setting that says where its secret is."""
    variables = {"SCHEMA_REGISTRY_PASSWORD": registry.password, "SCHEMA_REGISTRY_KEY": registry.key}
    return {name: where for name, where in variables.items() if where and registry.url}


def registry_environment(registry: OwnRegistry) -> dict[str, str]:
    return {name: read_secret(where) for name, where in registry_variables(registry).items()}


def _registry_options(registry: OwnRegistry) -> dict[str, str]:
    files = {"authorities": registry.ca_file, "certificate": registry.certificate_file}
    return {
        "registry.url": registry.internal_url or registry.url,
        "registry.user": registry.user,
        **{f"registry.{name}": read_certificates(path) for name, path in files.items() if path},
    }


def _descriptors(path: str) -> str:
    """In the statement itself, because Flink's nodes need not see this machine's files."""
    try:
        with Path(path).open("rb") as file:
            content = file.read(_MOST_DESCRIPTOR_BYTES + 1)
    except OSError as error:
        raise UsageError(f"Cannot read the descriptor_file {path}: {error.strerror}.") from error
    if not 0 < len(content) <= _MOST_DESCRIPTOR_BYTES:
        raise UsageError(
            f"The descriptor_file {path} must have 1 to {_MOST_DESCRIPTOR_BYTES:,} bytes. Make it "
            "with `protoc --include_imports --descriptor_set_out=FILE`, from one .proto file."
        )
    return base64.b64encode(content).decode()
