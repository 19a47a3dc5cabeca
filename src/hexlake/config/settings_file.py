"""Reads the settings from `hexlake.toml`, then the environment, then flags; the later one wins."""

import os
import tomllib
from dataclasses import fields
from difflib import get_close_matches
from functools import reduce
from operator import getitem
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from hexlake.base import default_features
from hexlake.base.errors import UsageError
from hexlake.config.feature_limits import find_problem
from hexlake.config.own_services import FILES, SECRETS, SECTIONS
from hexlake.config.settings import SETTINGS_FILE, Feed, MeasureSettings, Settings

_TABLES: dict[str, Any] = {**dict.fromkeys(default_features.SIDES, Feed), **SECTIONS}

# Each of these holds tables that the user names.
_GROUPS: dict[str, Any] = {"sides": Feed, "measures": MeasureSettings}

#: A table's name, then the setting's, as in ("measures", "fare", "field").
_Key = tuple[str, ...]


def setting_names() -> list[str]:
    """Those of a table are named as in `demand.topic`."""
    return [".".join(key) for key in _keys([(group, "NAME") for group in _GROUPS])]


def _keys(named_tables: list[_Key]) -> list[_Key]:
    tables: dict[_Key, Any] = {(name,): kind for name, kind in _TABLES.items()}
    tables |= {table: _GROUPS[table[0]] for table in named_tables}
    general = [(s.name,) for s in fields(Settings) if s.name not in _TABLES | _GROUPS]
    return [*general, *((*table, s.name) for table, kind in tables.items() for s in fields(kind))]


def load_settings(folder: Path, schema: str | None = None) -> Settings:
    path = folder / SETTINGS_FILE
    written, named_tables = _read(path)
    values = {key: _anchored(key[-1], value, folder) for key, value in written.items()}
    origins = dict.fromkeys(values, str(path))
    keys = _keys(named_tables)
    for key in keys:
        variable = f"HEXLAKE_{'_'.join(key).upper()}"
        if variable in os.environ:
            is_secret = key[-1] in SECRETS and os.environ[variable]
            values[key] = f"env:{variable}" if is_secret else os.environ[variable]
            origins[key] = variable
    if schema is not None:
        values["schema",], origins["schema",] = schema, "--schema"
    if unknown := [key for key in values if key not in keys]:
        raise _unknown_setting(path, unknown[0], keys)
    try:
        settings = Settings(**_nested(values, named_tables))
    except ValidationError as error:
        problem = error.errors()[0]
        key = next(key for key in values if key == problem["loc"][: len(key)])
        reason = problem["msg"].removeprefix("Value error, ")
        shown = "" if key[0] in SECTIONS or key[-1] in SECRETS else f" {values[key]!r}"
        # Not from the error, whose text could hold a secret.
        raise UsageError(
            f"Invalid {'.'.join(key)}{shown} from {origins[key]}: {reason[0].lower()}{reason[1:]}."
        ) from None
    _check_sections(settings, path)
    for side in settings.side_names:
        if fault := settings.feed(side).problem(has_registry=bool(settings.schema_registry.url)):
            raise UsageError(f"Invalid settings of the side {side} in {path}: {fault}.")
    if fault := find_problem(settings.feature_set()):
        raise UsageError(f"Invalid feature set in {path}: {fault}")
    return settings


def _unknown_setting(path: Path, unknown: _Key, keys: list[_Key]) -> UsageError:
    choices = [".".join(key) for key in keys if key[:-1] == unknown[:-1]]
    if len(unknown) == 1:
        choices += [*(f"[{name}]" for name in _TABLES), *(f"[{name}.NAME]" for name in _GROUPS)]
    advice = f"The settings are: {', '.join(choices)}."
    if similar := get_close_matches(".".join(unknown), choices, n=1):
        advice = f"Did you mean {similar[0]}? {advice}"
    if unknown[-1] in {"rings", "windows", "resolution"} and len(unknown) > 1:
        advice = f"Move {unknown[-1]} above the first [table]."
    return UsageError(f"{path} has the unknown setting '{'.'.join(unknown)}'. {advice}")


def _check_sections(settings: Settings, path: Path) -> None:
    for name, kind in SECTIONS.items():
        section = getattr(settings, name)
        if section.address and (problem := section.problem()):
            raise UsageError(f"Invalid [{name}] in {path}: {problem}.")
        first = next(iter(vars(section)))
        # A secret in the environment alone means nothing, but other settings would be lost.
        differing = [key for key, value in vars(section).items() if value != getattr(kind(), key)]
        if not section.address and set(differing) - set(SECRETS):
            raise UsageError(f"[{name}] in {path} has settings, but no {first}. Give it one.")


def _anchored(name: str, value: Any, folder: Path) -> Any:
    """With a file's path made independent of where the command runs."""
    if not value or not isinstance(value, str):
        return value
    if name in SECRETS and value.startswith("file:"):
        return f"file:{folder / Path(value.removeprefix('file:')).expanduser()}"
    is_path = name == "service_area" or name in FILES
    return str(folder / Path(value).expanduser()) if is_path else value


def _read(path: Path) -> tuple[dict[_Key, Any], list[_Key]]:
    """The file's settings, and the tables of sides and measures, which may be empty."""
    if not path.is_file():
        return {}, []
    try:
        content = tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except (tomllib.TOMLDecodeError, UnicodeDecodeError) as error:
        raise UsageError(f"{path} is not valid TOML: {error}. Correct it and try again.") from error
    tables: dict[_Key, dict[str, Any]] = {(): content}
    for name in _TABLES:
        if isinstance(content.get(name), dict):
            tables[name,] = content.pop(name)
    for group in _GROUPS:
        members = content.pop(group, {})
        if not isinstance(members, dict) or not all(isinstance(m, dict) for m in members.values()):
            raise UsageError(f"{path} must declare each of its {group} as a table [{group}.NAME].")
        for name, member in members.items():
            is_built_in = group == "sides" and name in default_features.SIDES
            if is_built_in and (name,) in tables:
                raise UsageError(f"{path} has both [{name}] and [sides.{name}]. Keep one.")
            tables[(name,) if is_built_in else (group, name)] = member
    values = {(*t, name): value for t, table in tables.items() for name, value in table.items()}
    return values, [table for table in tables if len(table) == 2]


def _nested(values: dict[_Key, Any], named_tables: list[_Key]) -> dict[str, Any]:
    nested: dict[str, Any] = {table: {} for table in _TABLES | _GROUPS}
    for group, name in named_tables:
        nested[group][name] = {}
    for key, value in values.items():
        reduce(getitem, key[:-1], nested)[key[-1]] = value
    return nested
