"""Runs a PostgreSQL server."""

import os
import pwd
import shutil
import signal
import subprocess
from abc import abstractmethod
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

import psutil

from hexlake.base.errors import HexlakeError
from hexlake.config.endpoints import HOST
from hexlake.services.install import versions
from hexlake.services.install.cache import conda_environment
from hexlake.services.service import Launch, Service

_CAP_DAC_READ_SEARCH = 2


def _program(name: str) -> str:
    prefix = conda_environment("postgres", [versions.POSTGRES_PACKAGE], "Installing PostgreSQL")
    return str(prefix / "bin" / name)


class Postgres(Service):
    """A server with one database."""

    stop_signal = signal.SIGINT  # SIGTERM would wait for every client to leave

    default_port: int
    database: str
    owner: str

    @property
    @abstractmethod
    def password(self) -> str: ...

    @abstractmethod
    def settings(self) -> Mapping[str, object]: ...

    @abstractmethod
    def first_statements(self) -> str:
        """They run after each start."""

    def default_ports(self) -> Mapping[str, int]:
        return {self.name: self.default_port}

    def address(self) -> str:
        return self.endpoints.address(self.name)

    @property
    def _data(self) -> Path:
        return self.home.data(self.name)

    def install(self) -> None:
        _program("postgres")

    def launch(self) -> Launch:
        settings = {
            "listen_addresses": HOST,
            "port": self.endpoints.ports[self.name],
            "unix_socket_directories": "",
            "max_connections": 200,
            "log_checkpoints": "off",
            **self.settings(),
        }
        options = [f"--{name}={value}" for name, value in settings.items()]
        return Launch([_program("postgres"), "-D", str(self._data), *options])

    def prepare(self, launch: Launch) -> list[str]:
        if not self._data.exists():
            self._create_database(launch)
        self._remove_stale_lock()
        return [*without_root(), *launch.command]

    def is_healthy(self) -> bool:
        command = [_program("pg_isready"), *self._connection()]
        return subprocess.run(command, capture_output=True, env={}).returncode == 0

    def initialise(self) -> None:
        _run(
            [_program("psql"), *self._connection(), "--no-psqlrc", "--set=ON_ERROR_STOP=1"],
            self.first_statements(),
            {"PGPASSWORD": self.password},
        )

    def _connection(self) -> list[str]:
        port = self.endpoints.ports[self.name]
        return [
            *(f"--host={HOST}", f"--port={port}"),
            *(f"--username={self.owner}", f"--dbname={self.database}"),
        ]

    def _create_database(self, launch: Launch) -> None:
        """Builds it aside, so that an interrupted start leaves no half-made database."""
        partial = self._data.with_suffix(".partial")
        shutil.rmtree(partial, ignore_errors=True)
        partial.mkdir(parents=True, mode=0o700)
        if os.geteuid() == 0:
            account = pwd.getpwnam("nobody")
            os.chown(partial, account.pw_uid, account.pw_gid)
        options = [f"--username={self.owner}", "--auth=trust", "--encoding=UTF8", "--locale=C"]
        prefix, env = without_root(), launch.environment()
        _run([*prefix, _program("initdb"), "-D", str(partial), *options], "", env)
        _run(
            [
                *prefix,
                _program("postgres"),
                "--single",
                "-D",
                str(partial),
                "-c",
                "exit_on_error=on",
                "postgres",
            ],
            f"ALTER ROLE {self.owner} PASSWORD '{self.password}'\n"
            f"CREATE DATABASE {self.database}\n",
            env,
        )
        (partial / "pg_hba.conf").write_text(f"host all all {HOST}/32 scram-sha-256\n")
        partial.rename(self._data)

    def _remove_stale_lock(self) -> None:
        """After a crash, PostgreSQL takes any process that now has its old id for itself."""
        lock = self._data / "postmaster.pid"
        with suppress(FileNotFoundError, ValueError, psutil.Error):
            holder = psutil.Process(int(lock.read_text().partition("\n")[0]))
            if holder.status() != psutil.STATUS_ZOMBIE and str(self._data) in holder.cmdline():
                return
        lock.unlink(missing_ok=True)


def without_root() -> list[str]:
    """PostgreSQL refuses to run as root, so root runs it as `nobody`.

    It keeps one capability, with which it can reach its programs and data through folders
    that only root may enter, such as root's home.
    """
    if os.geteuid() != 0:
        return []
    setpriv = shutil.which("setpriv")
    if setpriv is None:
        raise HexlakeError(
            "PostgreSQL cannot run as root, and setpriv, which drops the privileges, is not "
            "on the PATH. Install util-linux, or run Hexlake as an ordinary user."
        )
    account = pwd.getpwnam("nobody")
    # Containers usually withhold the narrower capability.
    capability = "dac_read_search" if _has_capability(_CAP_DAC_READ_SEARCH) else "dac_override"
    return [
        setpriv,
        f"--reuid={account.pw_uid}",
        f"--regid={account.pw_gid}",
        "--clear-groups",
        "--securebits=+no_setuid_fixup",
        f"--inh-caps=+{capability}",
        f"--ambient-caps=+{capability}",
    ]


def _has_capability(number: int) -> bool:
    status = dict(line.split(":", 1) for line in Path("/proc/self/status").read_text().splitlines())
    return bool(int(status["CapEff"], 16) >> number & 1)


def _run(command: list[str], script: str, env: dict[str, str]) -> None:
    result = subprocess.run(command, input=script, env=env, cwd="/", capture_output=True, text=True)
    if result.returncode != 0:
        causes = [line for line in result.stderr.splitlines() if "PASSWORD" not in line]
        raise HexlakeError(
            f"Could not set up PostgreSQL: {' '.join(causes)}\n"
            "Remove the cause and run the command again."
        )
