"""Settings, from `hexlake.toml`, then the environment, then flags; the later one wins."""

import os
import re
import tomllib
from dataclasses import fields
from pathlib import Path
from typing import Annotated, Any

from pydantic import AfterValidator, BeforeValidator, ConfigDict, Field, ValidationError
from pydantic.dataclasses import dataclass

from hexlake.errors import UsageError

SETTINGS_FILE = "hexlake.toml"


def _check_schema_name(name: str) -> str:
    if not re.fullmatch(r"[a-z][a-z0-9_]{0,62}", name):
        raise ValueError("use up to 63 lower-case letters, digits and _, starting with a letter")
    if name in {"information_schema", "system"}:
        raise ValueError("Trino reserves that name, so choose another")
    return name


def _refuse_boolean(value: object) -> object:
    if isinstance(value, bool):
        raise ValueError("use a number")
    return value


WholeNumber = Annotated[int, BeforeValidator(_refuse_boolean)]


@dataclass(frozen=True, config=ConfigDict(extra="forbid"))
class Settings:
    schema: Annotated[str, AfterValidator(_check_schema_name)] = "hexlake"
    resolution: Annotated[WholeNumber, Field(ge=0, le=15)] = 9
    service_area: str = ""


def load_settings(folder: Path, schema: str | None = None) -> Settings:
    path = folder / SETTINGS_FILE
    values = _read(path)
    origins = dict.fromkeys(values, str(path))
    if values.get("service_area") and isinstance(values["service_area"], str):
        values["service_area"] = str(folder / Path(values["service_area"]).expanduser())
    names = [field.name for field in fields(Settings)]
    for name in names:
        variable = f"HEXLAKE_{name.upper()}"
        if variable in os.environ:
            values[name], origins[name] = os.environ[variable], variable
    if schema is not None:
        values["schema"], origins["schema"] = schema, "--schema"
    if unknown := [name for name in values if name not in names]:
        raise UsageError(
            f"{path} has the unknown setting '{unknown[0]}'. The settings are: {', '.join(names)}."
        )
    try:
        return Settings(**values)
    except ValidationError as error:
        problem = error.errors()[0]
        name = str(problem["loc"][0])
        reason = problem["msg"].removeprefix("Value error, ")
        raise UsageError(
            f"Invalid {name} {values[name]!r} from {origins[name]}: "
            f"{reason[0].lower()}{reason[1:]}."
        ) from error


def _read(path: Path) -> dict[str, Any]:
    if not path.is_file():
        return {}
    try:
        return tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except (tomllib.TOMLDecodeError, UnicodeDecodeError) as error:
        raise UsageError(f"{path} is not valid TOML: {error}. Correct it and try again.") from error
