"""Assembles a Flink distribution with Iceberg and our functions."""

import hashlib
import os
import shutil
import sys
from functools import cache
from pathlib import Path

from hexlake.install import versions
from hexlake.install.cache import cached
from hexlake.install.maven import Maven
from hexlake.install.tools import run_tool
from hexlake.project import PACKAGED

# What is kept of the distribution's jars, and the folder that it goes to.
_JARS_KEPT = {
    "lib/*": "lib",
    "opt/*": "opt",
    "bin/*.jar": "bin",
    # Not as a plugin, because our reporter that binds to one host extends this one.
    "plugins/metrics-prometheus/*": "lib",
}


@cache
def flink_home() -> Path:
    maven = Maven()
    parts = [
        cached(
            "flink",
            (versions.FLINK, _JARS_KEPT),
            f"Installing Flink {versions.FLINK} (a download of 310 MB)",
            _fetch_distribution,
        ),
        cached(
            "flink-connectors",
            versions.FLINK_JARS,
            "Installing Flink's connectors",
            lambda folder: _fetch_jars(maven, folder),
        ),
        cached(
            "functions",
            _source_hashes(),
            "Building Hexlake's SQL functions",
            lambda folder: _build_functions(maven, folder),
        ),
    ]
    return cached("flink-home", parts, "Assembling Flink", lambda folder: _link(parts, folder))


def _fetch_distribution(folder: Path) -> None:
    """Apache publishes the distribution on PyPI, in two packages, and not on Maven Central."""
    unpacked = folder / "unpacked"
    pip = [sys.executable, "-m", "pip", "install", "--no-deps", "--no-compile", "--no-cache-dir"]
    jars = [f"apache-flink-libraries=={versions.FLINK}", "--use-pep517"]
    run_tool([*pip, "--target", unpacked / "jars", *jars], "download Flink's jars")
    # Only this wheel's shell scripts are used, so one build of it serves every machine.
    scripts = [f"apache-flink=={versions.FLINK}", "--only-binary=:all:"]
    scripts += ["--python-version=3.11", "--platform=manylinux2014_x86_64"]
    run_tool([*pip, "--target", unpacked / "scripts", *scripts], "download Flink's scripts")
    for name in ("bin", "conf"):
        (unpacked / "scripts/pyflink" / name).rename(folder / name)
    for pattern, name in _JARS_KEPT.items():
        (folder / name).mkdir(exist_ok=True)
        for jar in list((unpacked / "jars/pyflink").glob(pattern)):
            jar.rename(folder / name / jar.name)
    shutil.rmtree(unpacked)


def _fetch_jars(maven: Maven, folder: Path) -> None:
    for name, coordinates in versions.FLINK_JARS.items():
        for coordinate in coordinates:
            maven.download(coordinate, folder / name)


def _source_hashes() -> dict[str, str]:
    root = PACKAGED / "udfs"
    paths = [*root.glob("pom.xml"), *root.glob("*/pom.xml"), *root.glob("*/src/main/**/*")]
    return {
        str(path.relative_to(root)): hashlib.sha256(path.read_bytes()).hexdigest()
        for path in sorted(paths)
        if path.is_file()
    }


def _build_functions(maven: Maven, folder: Path) -> None:
    """Builds from a copy, because an installed package may be read-only."""
    sources = folder / "sources"
    for name in _source_hashes():
        (sources / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(PACKAGED / "udfs" / name, sources / name)
    maven.run(["package", "-Dmaven.test.skip"], "build Hexlake's SQL functions", sources)
    (folder / "lib").mkdir()
    (sources / "flink/target/hexlake-flink.jar").rename(folder / "lib/hexlake-flink.jar")
    shutil.rmtree(sources)


def _link(parts: list[Path], folder: Path) -> None:
    for part in parts:
        shutil.copytree(
            part,
            folder,
            copy_function=_link_or_copy,
            ignore=shutil.ignore_patterns(".complete"),
            dirs_exist_ok=True,
        )
    (folder / "log").mkdir()


def _link_or_copy(source: str, target: str) -> None:
    try:
        os.link(source, target)
    except OSError:
        shutil.copy2(source, target)
