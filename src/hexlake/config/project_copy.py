"""A project folder's copy of the SQL and configuration, and what a later release changed in it."""

import shutil
from collections.abc import Iterator, Sequence
from pathlib import Path, PurePath

from hexlake import __version__
from hexlake.base.console import first_few
from hexlake.base.errors import HexlakeError, UsageError
from hexlake.base.files import read_json, write_json
from hexlake.config.origin import ORIGIN_FILE, copied_hashes, file_hash
from hexlake.config.project import PACKAGED, former_name
from hexlake.config.settings import SETTINGS_FILE

_FOLDERS = ("sql", "catalogs", "gateway-config", "service-config")
_FILES = (SETTINGS_FILE, "dbt_project.yml", "profiles.yml")

# The program's bookkeeping, which is copied only on request.
_INTERNAL = (
    *("sql/lake/operations", "sql/lake/maintenance", "sql/lake/serving", "sql/lake/migrations"),
    *("sql/lake/views", "sql/lake/schema.sql", "sql/online", "sql/cache", "sql/demo", "sql/map"),
    *("sql/lake/counts", "sql/lake/summaries"),
    *("sql/queries/find_missing.sql", "sql/training/stage.sql", "sql/training/drop.sql"),
)


def copy_packaged(target: Path, added: Sequence[str] = ()) -> int:
    """Makes a project folder, and returns how many files it copied. Overwrites nothing."""
    hashes = _packaged()
    _check_added(hashes, added)
    wanted = _wanted(hashes, added)
    if taken := [name for name in wanted if (target / name).exists()]:
        way_out = (
            "Add --update to bring it up to date" if _origin(target) else "Choose another folder"
        )
        raise HexlakeError(
            f"{target / taken[0]} already exists, and init overwrites nothing. {way_out}."
        )
    for name in wanted:
        _copy(name, target / name)
    _record(target, wanted, added)
    return len(wanted)


def update(target: Path, added: Sequence[str] = ()) -> tuple[list[str], list[str]]:
    """Returns the files that it replaced, added or removed, and the edited ones to merge."""
    origin = _origin(target)
    if not origin:
        raise HexlakeError(
            f"{target} was not made by `hexlake init`, so there is nothing to update."
        )
    hashes = _packaged()
    _check_added(hashes, added)
    added = [*read_json(target / ORIGIN_FILE).get("added", []), *added]
    wanted = _wanted(hashes, added)
    done, to_merge = [], []
    for name, packaged in hashes.items():
        path, former = target / name, target / former_name(name)
        if former.exists() and not path.exists():
            path.parent.mkdir(parents=True, exist_ok=True)
            former.rename(path)
            origin[name] = origin.pop(former_name(name), "")
            done.append(name)
        if path.exists() and file_hash(path) not in (origin.get(name), packaged):
            wanted[name] = packaged
            if origin.get(name) != packaged and name != SETTINGS_FILE:
                _copy(name, target / f"{name}.new")
                to_merge.append(name)
        elif name in wanted and origin.get(name) != packaged and name != SETTINGS_FILE:
            _copy(name, path)
            done.append(name)
    for name in origin.keys() - wanted.keys():
        if (target / name).exists() and file_hash(target / name) == origin[name]:
            (target / name).unlink()
            done.append(name)
    _remove_empty_folders(target, [*done, *map(former_name, done)])
    _record(target, wanted, added)
    return sorted(set(done)), to_merge


def outdated(folder: Path) -> Iterator[str]:
    """Messages on a copy that another release made, or whose update is not merged yet."""
    origin = _origin(folder)
    if origin and (changed := _changed(origin)):
        version = read_json(folder / ORIGIN_FILE)["version"]
        yield (
            f"This folder is a copy from Hexlake {version}, and older than the program, which has "
            f"changed {first_few(changed, 5)}. Run `hexlake init . --update`. It keeps your edits."
        )
    for name in origin:
        if (folder / f"{name}.new").exists():
            yield f"{name} is older than the program. Merge {name}.new into it, and delete that."


def _changed(origin: dict[str, str]) -> list[str]:
    """The settings are the user's, and any release reads them."""
    packaged = _packaged()
    names = sorted({*origin, *_wanted(packaged, ())} - {SETTINGS_FILE})
    return [name for name in names if origin.get(name) != packaged.get(name)]


def _check_added(packaged: dict[str, str], added: Sequence[str]) -> None:
    for place in added:
        if not any(_lies_in(name, [place]) for name in packaged):
            raise UsageError(f"--add '{place}' is no packaged file or folder, such as sql/online.")


def _wanted(packaged: dict[str, str], added: Sequence[str]) -> dict[str, str]:
    """What a user would edit, and the files and folders that they asked for."""
    return {
        name: digest
        for name, digest in packaged.items()
        if _lies_in(name, added) or not _lies_in(name, _INTERNAL)
    }


def _lies_in(name: str, places: Sequence[str]) -> bool:
    return any(PurePath(name).is_relative_to(place) for place in places)


def _packaged() -> dict[str, str]:
    paths = [PACKAGED / name for name in _FILES]
    paths += [path for folder in _FOLDERS for path in sorted((PACKAGED / folder).rglob("*"))]
    return {str(path.relative_to(PACKAGED)): file_hash(path) for path in paths if path.is_file()}


def _origin(folder: Path) -> dict[str, str]:
    """A name that leads out of the folder is none of ours."""
    hashes = copied_hashes(folder)
    inside = folder.resolve()
    return {n: h for n, h in hashes.items() if (inside / n).resolve().is_relative_to(inside)}


def _record(folder: Path, hashes: dict[str, str], added: Sequence[str]) -> None:
    content = {"version": __version__, "sha256": hashes, "added": sorted(set(added))}
    write_json(folder / ORIGIN_FILE, content)


def _copy(name: str, target: Path) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    shutil.copyfile(PACKAGED / name, target)


def _remove_empty_folders(target: Path, names: Sequence[str]) -> None:
    folders = {target / folder for name in names for folder in PurePath(name).parents}
    for folder in sorted(folders, reverse=True):
        if folder.is_dir() and not any(folder.iterdir()):
            folder.rmdir()
