"""Assembles a Flink distribution with Iceberg and our functions."""

import shutil
import sys
from functools import cache, partial
from pathlib import Path

from hexlake.services.install import versions
from hexlake.services.install.cache import assembled, cached
from hexlake.services.install.jars import own_jar
from hexlake.services.install.maven import Maven
from hexlake.services.install.tools import run_tool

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
    parts = [stock_flink(), flink_connectors()]
    return assembled("Flink", parts, {"lib": [own_jar("hexlake-flink.jar")], "log": []})


def stock_flink() -> Path:
    title = f"Installing Flink {versions.FLINK} (a download of 310 MB)"
    return cached("flink", (versions.FLINK, _JARS_KEPT), title, _fetch_distribution)


def flink_connectors() -> Path:
    """What a stock distribution lacks, in the folders that it goes to."""
    maven = Maven()
    title = "Installing Flink's connectors"
    return cached("flink-connectors", versions.FLINK_JARS, title, partial(_fetch_jars, maven))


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
