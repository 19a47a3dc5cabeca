"""Reads the settings from `hexlake.toml`, then the environment, then flags; the later one wins."""

import os
import tomllib
from dataclasses import fields
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from hexlake.base.errors import UsageError
from hexlake.config.own_services import FILES, SECRETS, SECTIONS
from hexlake.config.settings import SETTINGS_FILE, SIDES, Feed, Settings

_TABLES: dict[str, Any] = {**dict.fromkeys(SIDES, Feed), **SECTIONS}


def setting_names() -> list[str]:
    """Those of a table are named as in `demand.topic`."""
    general = [setting.name for setting in fields(Settings) if setting.name not in _TABLES]
    return general + [f"{table}.{s.name}" for table, kind in _TABLES.items() for s in fields(kind)]


def load_settings(folder: Path, schema: str | None = None) -> Settings:
    path = folder / SETTINGS_FILE
    values = {name: _anchored(name, value, folder) for name, value in _read(path).items()}
    origins = dict.fromkeys(values, str(path))
    names = setting_names()
    for name in names:
        variable = f"HEXLAKE_{name.upper().replace('.', '_')}"
        if variable in os.environ:
            is_secret = _last(name) in SECRETS and os.environ[variable]
            values[name] = f"env:{variable}" if is_secret else os.environ[variable]
            origins[name] = variable
    if schema is not None:
        values["schema"], origins["schema"] = schema, "--schema"
    if unknown := [name for name in values if name not in names]:
        table = unknown[0].rpartition(".")[0]
        choices = [name for name in names if name.rpartition(".")[0] == table]
        choices += [] if table else [f"[{name}]" for name in _TABLES]
        raise UsageError(
            f"{path} has the unknown setting '{unknown[0]}'. "
            f"The settings are: {', '.join(choices)}."
        )
    try:
        settings = Settings(**_nested(values))
    except ValidationError as error:
        problem = error.errors()[0]
        name = ".".join(map(str, problem["loc"][:2]))
        reason = problem["msg"].removeprefix("Value error, ")
        shown = "" if name.partition(".")[0] in SECTIONS else f" {values[name]!r}"
        # Not from the error, whose text could hold a secret.
        raise UsageError(
            f"Invalid {name}{shown} from {origins[name]}: {reason[0].lower()}{reason[1:]}."
        ) from None
    _check_sections(settings, path)
    return settings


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


def _last(name: str) -> str:
    return name.rpartition(".")[2]


def _anchored(name: str, value: Any, folder: Path) -> Any:
    """With a file's path made independent of where the command runs."""
    if not value or not isinstance(value, str):
        return value
    if _last(name) in SECRETS and value.startswith("file:"):
        return f"file:{folder / Path(value.removeprefix('file:')).expanduser()}"
    is_path = name == "service_area" or _last(name) in FILES
    return str(folder / Path(value).expanduser()) if is_path else value


def _read(path: Path) -> dict[str, Any]:
    if not path.is_file():
        return {}
    try:
        values = tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except (tomllib.TOMLDecodeError, UnicodeDecodeError) as error:
        raise UsageError(f"{path} is not valid TOML: {error}. Correct it and try again.") from error
    for table in _TABLES:
        if isinstance(values.get(table), dict):
            values |= {f"{table}.{name}": value for name, value in values.pop(table).items()}
    return values


def _nested(values: dict[str, Any]) -> dict[str, Any]:
    nested: dict[str, Any] = {table: {} for table in _TABLES}
    for name, value in values.items():
        table, _, own_name = name.rpartition(".")
        (nested[table] if table else nested)[own_name] = value
    return nested
