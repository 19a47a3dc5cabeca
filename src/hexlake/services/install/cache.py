"""Folders in the cache that are either complete or built again."""

import hashlib
import os
import shutil
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

from hexlake.base.console import step
from hexlake.base.files import locked
from hexlake.services.install.conda import create_environment
from hexlake.services.install.tools import cache_folder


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


def assembled(engine: str, parts: Sequence[Path], jars: Mapping[str, Sequence[Path]]) -> Path:
    """The parts laid over each other, with jars added by the folder that they go to."""

    def link(folder: Path) -> None:
        for part in parts:
            shutil.copytree(
                part,
                folder,
                copy_function=_link_or_copy,
                ignore=shutil.ignore_patterns(".complete"),
                dirs_exist_ok=True,
            )
        for name, paths in jars.items():
            (folder / name).mkdir(parents=True, exist_ok=True)
            for path in paths:
                _link_or_copy(path, folder / name / path.name)

    return cached(f"{engine.lower()}-home", (parts, jars), f"Assembling {engine}", link)


def _link_or_copy(source: str | Path, target: str | Path) -> None:
    try:
        os.link(source, target)
    except OSError:
        shutil.copy2(source, target)
