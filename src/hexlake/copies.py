"""A project folder's copy of the SQL and configuration, and what a later release changed in it."""

import shutil
from collections.abc import Iterator
from pathlib import Path

from hexlake import __version__
from hexlake.errors import HexlakeError
from hexlake.files import read_json, write_json
from hexlake.origin import ORIGIN_FILE, copied_hashes, file_hash
from hexlake.project import PACKAGED
from hexlake.settings import SETTINGS_FILE

_FOLDERS = ("sql", "catalogs", "gateway-config")
_FILES = (SETTINGS_FILE, "dbt_project.yml", "profiles.yml")
_NAMES_LISTED = 5


def copy_packaged(target: Path) -> int:
    """Makes a project folder, and returns how many files it copied. Overwrites nothing."""
    packaged = _packaged()
    if taken := [name for name in packaged if (target / name).exists()]:
        way_out = (
            "Add --update to bring it up to date" if _origin(target) else "Choose another folder"
        )
        raise HexlakeError(
            f"{target / taken[0]} already exists, and init overwrites nothing. {way_out}."
        )
    for name in packaged:
        _copy(name, target / name)
    _record(target, packaged)
    return len(packaged)


def update(target: Path) -> tuple[list[str], list[str]]:
    """Returns the files that it replaced, added or removed, and the edited ones to merge."""
    origin, packaged = _origin(target), _packaged()
    if not origin:
        raise HexlakeError(
            f"{target} was not made by `hexlake init`, so there is nothing to update."
        )
    done, to_merge = [], []
    for name in _changed(origin, packaged):
        path = target / name
        if path.exists() and file_hash(path) not in (origin.get(name), packaged.get(name)):
            if name in packaged:
                _copy(name, target / f"{name}.new")
                to_merge.append(name)
        elif name in packaged:
            _copy(name, path)
            done.append(name)
        else:
            path.unlink(missing_ok=True)
            done.append(name)
    _record(target, packaged)
    return done, to_merge


def outdated(folder: Path) -> Iterator[str]:
    """Messages on a copy that another release made, or whose update is not merged yet."""
    origin = _origin(folder)
    if origin and (changed := _changed(origin, _packaged())):
        listed = ", ".join(changed[:_NAMES_LISTED]) + " ..." * (len(changed) > _NAMES_LISTED)
        version = read_json(folder / ORIGIN_FILE)["version"]
        yield (
            f"This folder is a copy from Hexlake {version}, and older than the program, which has "
            f"changed {listed}. Run `hexlake init . --update`. It keeps your edits."
        )
    for name in origin:
        if (folder / f"{name}.new").exists():
            yield f"{name} is older than the program. Merge {name}.new into it, and delete that."


def _changed(origin: dict[str, str], packaged: dict[str, str]) -> list[str]:
    """The settings are the user's, and any release reads them."""
    names = sorted({*origin, *packaged} - {SETTINGS_FILE})
    return [name for name in names if origin.get(name) != packaged.get(name)]


def _packaged() -> dict[str, str]:
    paths = [PACKAGED / name for name in _FILES]
    paths += [path for folder in _FOLDERS for path in sorted((PACKAGED / folder).rglob("*"))]
    return {str(path.relative_to(PACKAGED)): file_hash(path) for path in paths if path.is_file()}


def _origin(folder: Path) -> dict[str, str]:
    """A name that leads out of the folder is none of ours."""
    hashes = copied_hashes(folder)
    inside = folder.resolve()
    return {n: h for n, h in hashes.items() if (inside / n).resolve().is_relative_to(inside)}


def _record(folder: Path, hashes: dict[str, str]) -> None:
    write_json(folder / ORIGIN_FILE, {"version": __version__, "sha256": hashes})


def _copy(name: str, target: Path) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    shutil.copyfile(PACKAGED / name, target)
