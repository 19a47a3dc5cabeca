"""Builds Hexlake's own jars from the packaged sources."""

import hashlib
import shutil
from functools import cache
from pathlib import Path

from hexlake.config.project import PACKAGED
from hexlake.services.install.cache import cached
from hexlake.services.install.maven import Maven

_MODULES = ("udfs", "plugins")


def own_jar(name: str) -> Path:
    """In a folder named after its content, so that editing one jar restarts only its engine."""
    built = _built() / name

    def copy(folder: Path) -> None:
        folder.mkdir()
        shutil.copyfile(built, folder / name)

    digest = built.with_suffix(".sha256").read_text()
    return cached(built.stem, digest, f"Installing {name}", copy) / name


@cache
def _built() -> Path:
    maven = Maven()
    paths = [PACKAGED / "pom.xml"]
    for folder in _MODULES:
        paths += [
            *PACKAGED.glob(f"{folder}/*/pom.xml"),
            *PACKAGED.glob(f"{folder}/*/src/main/**/*"),
        ]
    hashes = {str(p.relative_to(PACKAGED)): _sha256(p) for p in sorted(paths) if p.is_file()}

    def build(folder: Path) -> None:
        """From a copy, because an installed package may be read-only."""
        sources = folder / "sources"
        for name in hashes:
            (sources / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(PACKAGED / name, sources / name)
        maven.run(["package", "-Dmaven.test.skip"], "build Hexlake's jars", sources)
        for jar in sources.glob("*/*/target/hexlake-*.jar"):
            (folder / jar.name).with_suffix(".sha256").write_text(_sha256(jar))
            jar.rename(folder / jar.name)
        shutil.rmtree(sources)

    return cached("jars", hashes, "Building Hexlake's functions and plugins", build)


def _sha256(path: Path) -> str:
    return hashlib.sha256(path.read_bytes()).hexdigest()
