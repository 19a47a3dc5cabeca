"""A JDK of a given version: the machine's own, else conda-forge's."""

import os
import re
import shutil
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from hexlake.services.install.cache import conda_environment


@cache
def java_home(version: int) -> Path:
    for candidate in _machine_jdks():
        if _major_version(candidate) == version:
            return candidate
    prefix = conda_environment(
        f"java{version}", [f"openjdk={version}"], f"Installing Java {version}"
    )
    return prefix / "lib/jvm"


def java(version: int) -> str:
    return str(java_home(version) / "bin/java")


def _machine_jdks() -> Iterator[Path]:
    """The usual folders come first, so that the choice does not vary with the user's shell."""
    yield from sorted(path.resolve() for path in Path("/usr/lib/jvm").glob("*"))
    yield from sorted(Path("/Library/Java/JavaVirtualMachines").glob("*/Contents/Home"))
    if chosen := os.environ.get("JAVA_HOME"):
        yield Path(chosen)
    if compiler := shutil.which("javac"):
        yield Path(compiler).resolve().parent.parent


def _major_version(home: Path) -> int | None:
    """None for what is no JDK. A bare runtime cannot build our jars."""
    if not (home / "bin/javac").is_file() or not (home / "release").is_file():
        return None
    match = re.search(r'^JAVA_VERSION="(\d+)', (home / "release").read_text(), re.MULTILINE)
    return int(match[1]) if match else None
