"""Where the SQL and configuration come from: a project folder, else the package."""

import os
import tomllib
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from hexlake.base.errors import HexlakeError
from hexlake.base.statements import Statement, split
from hexlake.base.templates import Values, fill, quotes_doubled
from hexlake.config.origin import copied_hashes, file_hash
from hexlake.config.own_services import SECTIONS
from hexlake.config.settings import SETTINGS_FILE, Settings
from hexlake.config.settings_file import load_settings

_PACKAGE = Path(__file__).resolve().parents[1]

# A wheel carries the checkout's files in hexlake/packaged.
PACKAGED = _PACKAGE / "packaged" if (_PACKAGE / "packaged").is_dir() else _PACKAGE.parent.parent

DEMO_SCHEMA = "demo"
JOBS_FILE = "sql/jobs.toml"


@dataclass(frozen=True)
class Project:
    folder: Path
    settings: Settings

    #: Whether it has a home within the usual one.
    is_apart: bool = False

    @classmethod
    def find(cls, schema: str | None = None, *, read_settings: bool = True) -> "Project":
        """The nearest folder with a settings file, upwards from here; else this folder."""
        here = Path.cwd()
        folder = next((f for f in (here, *here.parents) if (f / SETTINGS_FILE).is_file()), here)
        project = cls(folder, load_settings(folder, schema) if read_settings else Settings())
        return project.local() if project.settings.schema == DEMO_SCHEMA else project

    def with_settings(self, **changes: Any) -> "Project":
        return replace(self, settings=replace(self.settings, **changes))

    def local(self) -> "Project":
        """For the demo. Where some services are the user's own, it gets a whole set apart."""
        if not self.settings.own_services():
            return self
        unset = {name: kind() for name, kind in SECTIONS.items()}
        return replace(self.with_settings(**unset), is_apart=True)

    @property
    def home(self) -> Path:
        chosen = os.environ.get("HEXLAKE_HOME")
        usual = Path(chosen).expanduser().resolve() if chosen else self.folder / ".hexlake"
        return usual / DEMO_SCHEMA if self.is_apart else usual

    @property
    def roots(self) -> list[Path]:
        """Where files are looked for, in order. Only a folder with a settings file counts."""
        return [self.folder, PACKAGED] if (self.folder / SETTINGS_FILE).is_file() else [PACKAGED]

    def path(self, name: str) -> Path:
        """Finds a file by its path within the project, such as `sql/jobs.toml`.

        A copy from an earlier release that was never edited gives way to the package's file.
        """
        packaged = PACKAGED / name
        for own_name in (name, former_name(name)):
            if (path := self.roots[0] / own_name).is_file():
                copied = copied_hashes(self.folder).get(own_name)
                is_old = copied and packaged.is_file() and copied != file_hash(packaged)
                return packaged if is_old and file_hash(path) == copied else path
        if not packaged.is_file():
            raise HexlakeError(f"{name} is missing from {self.roots[0]}. Is its name spelt right?")
        return packaged

    def read(self, name: str) -> str:
        path = self.path(name)
        try:
            return path.read_text(encoding="utf-8-sig")
        except UnicodeDecodeError as error:
            raise HexlakeError(f"{path} is not UTF-8 text. Save it as UTF-8.") from error

    def jobs(self) -> dict[str, Any]:
        """The project's jobs, and the packaged ones that it does not define."""
        try:
            packaged = tomllib.loads((PACKAGED / JOBS_FILE).read_text(encoding="utf-8"))
            return packaged | tomllib.loads(self.read(JOBS_FILE))
        except tomllib.TOMLDecodeError as error:
            raise HexlakeError(f"{JOBS_FILE} is not valid TOML: {error}.") from error

    def render(self, name: str, values: Values) -> str:
        return fill(self.read(name), values, name)

    def render_sql(self, name: str, values: Values, *, spread: bool = False) -> str:
        """Text is escaped for use between single quotes."""
        return fill(self.read(name), values, name, escape=quotes_doubled, spread=spread)

    def statements(self, name: str, values: Values) -> list[Statement]:
        return list(split(self.render_sql(name, values), name))


def former_name(name: str) -> str:
    """Where project folders of version 0.1.0 have the file."""
    return name.replace("service-config/", "gateway-config/")
