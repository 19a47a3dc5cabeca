"""Installs the Kafka broker, which Maven Central has as a library."""

from functools import cache
from pathlib import Path

from hexlake.services.install import versions
from hexlake.services.install.cache import cached
from hexlake.services.install.maven import Maven


@cache
def kafka_jars() -> Path:
    maven = Maven()

    def install(folder: Path) -> None:
        maven.download_with_dependencies(versions.KAFKA_BROKER, folder)
        maven.download(versions.KAFKA_LOGGING, folder)

    recipe = (versions.KAFKA_BROKER, versions.KAFKA_LOGGING)
    return cached("kafka", recipe, f"Installing Kafka {versions.KAFKA}", install)
