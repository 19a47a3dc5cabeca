"""The folder that holds one stack's data, logs, ports and secrets."""

import secrets
from dataclasses import asdict, dataclass, field, fields
from functools import cached_property
from pathlib import Path

from hexlake.base.errors import HexlakeError
from hexlake.base.files import is_locked, locked, read_json, write_json

# Homes of version 0.1.0 keep it, because their users' own programs may name it.
_FORMER_KEYS = {"s3_access_key": "hexlake"}


@dataclass(frozen=True)
class Secrets:
    s3_access_key: str = field(repr=False)
    s3_secret_key: str = field(repr=False)
    catalog_password: str = field(repr=False)
    online_password: str = field(repr=False)
    online_reader_password: str = field(repr=False)


@dataclass
class Layout:
    """How many of each service there are, and which ports they were last given."""

    task_managers: int = 1
    trino_workers: int = 0
    ports: dict[str, int] = field(default_factory=dict)


class Home:
    def __init__(self, path: Path) -> None:
        self.path = path

    def create(self) -> None:
        try:
            self.path.mkdir(parents=True, exist_ok=True, mode=0o700)
            if not any(self.path.iterdir()):
                (self.path / ".gitignore").write_text("*\n")
        except OSError as error:
            raise HexlakeError(
                f"Cannot use {self.path} for Hexlake's data: {error.strerror}. "
                "Set HEXLAKE_HOME to a folder that you can write to."
            ) from error

    def data(self, service: str) -> Path:
        """What must be kept."""
        return self.path / "data" / service

    def workspace(self, service: str) -> Path:
        """Rendered configuration and temporary files, made anew at each start."""
        return self.path / "run" / service

    def log(self, service: str) -> Path:
        return self.path / "logs" / f"{service}.log"

    def process_record(self, service: str) -> Path:
        return self.path / "run" / f"{service}.json"

    def started_services(self) -> list[str]:
        """The services that were started and not stopped since, dead or alive."""
        return sorted(path.stem for path in (self.path / "run").glob("[!.]*.json"))

    def work_mark(self) -> Path:
        """Exists once the running services have computed features, and so loaded their classes."""
        return self.path / "has-worked"

    def advised_cache_filter(self) -> Path:
        return self.path / "advised-cache-filter.json"

    def lock(self, name: str) -> Path:
        return self.path / "locks" / f"{name}.lock"

    def is_supervised(self) -> bool:
        """Whether `hexlake run` is at work here."""
        return is_locked(self.lock("run"))

    def read_layout(self) -> Layout:
        return Layout(**read_json(self.path / "layout.json"))

    def write_layout(self, layout: Layout) -> None:
        if layout != self.read_layout():
            write_json(self.path / "layout.json", asdict(layout))

    @cached_property
    def secrets(self) -> Secrets:
        path = self.path / "secrets.json"
        with locked(self.lock("secrets"), "another command that is generating secrets"):
            known = read_json(path)
            names = [secret.name for secret in fields(Secrets)]
            if missing := [name for name in names if name not in known]:
                kept = _FORMER_KEYS if "s3_secret_key" in known else {}
                known |= {name: kept.get(name) or secrets.token_hex(20) for name in missing}
                write_json(path, known)
        return Secrets(**{name: known[name] for name in names})
