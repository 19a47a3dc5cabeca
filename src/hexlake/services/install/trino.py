"""Installs the Trino server with its Iceberg connector and our plugins."""

import shutil
import tarfile
import zipfile
from functools import cache
from pathlib import Path

from hexlake.services.install import versions
from hexlake.services.install.cache import assembled, cached
from hexlake.services.install.jars import own_jar
from hexlake.services.install.maven import Maven

# Each further plugin costs start-up time and memory.
_PARTS_KEPT = ("lib/", "plugin/geospatial/", "plugin/resource-group-managers/")


def stock_trino(*more_parts: str) -> Path:
    """The server as released, with only the plugins that we use and those of `more_parts`."""
    maven, parts = Maven(), (*_PARTS_KEPT, *more_parts)
    recipe = (versions.TRINO_SERVER, versions.TRINO_ICEBERG, parts)
    title = f"Installing Trino {versions.TRINO} (a download of 540 MB)"
    return cached("trino", recipe, title, lambda folder: _install(maven, parts, folder))


@cache
def trino_home() -> Path:
    server = stock_trino()
    jars = {
        "plugin/iceberg": [own_jar("hexlake-trino-cache.jar")],
        "plugin/h3": [own_jar("hexlake-trino.jar")],
    }
    return assembled("Trino", [server], jars)


def trino_cli() -> Path:
    return Maven().cached_jar(versions.TRINO_CLI)


def _install(maven: Maven, parts: tuple[str, ...], folder: Path) -> None:
    downloads = folder / "downloads"
    maven.download(versions.TRINO_SERVER, downloads)
    maven.download(versions.TRINO_ICEBERG, downloads)
    with tarfile.open(next(downloads.glob("*.tar.gz"))) as server:
        for member in server:
            name = member.name.partition("/")[2]
            wanted = (
                name.startswith(parts) and name.endswith(".jar") and ".." not in name.split("/")
            )
            if wanted and (content := server.extractfile(member)):
                (folder / name).parent.mkdir(parents=True, exist_ok=True)
                (folder / name).write_bytes(content.read())
    with zipfile.ZipFile(next(downloads.glob("*.zip"))) as connector:
        connector.extractall(downloads)
    (downloads / f"trino-iceberg-{versions.TRINO}").rename(folder / "plugin/iceberg")
    shutil.rmtree(downloads)
