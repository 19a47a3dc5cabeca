"""Folders in the cache that are either complete or built again."""

import hashlib
import shutil
from collections.abc import Callable, Sequence
from pathlib import Path

from hexlake.console import step
from hexlake.files import locked
from hexlake.install.conda import create_environment
from hexlake.install.tools import cache_folder


def cached(name: str, recipe: object, title: str, build: Callable[[Path], None]) -> Path:
    """Returns the folder for this recipe, after `build` has created it once.

    Some programs record the folder that they were installed in, so it is built in place and then
    marked. What an interrupted build left has no mark, and is removed.
    """
    folder = cache_folder() / f"{name}-{hashlib.sha256(repr(recipe).encode()).hexdigest()[:12]}"
    complete = folder / ".complete"
    if not complete.exists():
        with locked(folder.with_suffix(".lock"), f"another command that is installing {name}"):
            if not complete.exists():
                shutil.rmtree(folder, ignore_errors=True)
                with step(title):
                    build(folder)
                complete.touch()
    return folder


def conda_environment(name: str, packages: Sequence[str], title: str) -> Path:
    return cached(name, packages, title, lambda folder: create_environment(folder, packages))
