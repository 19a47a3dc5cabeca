"""A Superset on loopback for one schema, which keeps its state in the home."""

import os
import secrets
import socket
import subprocess
from collections.abc import Callable
from contextlib import suppress

import httpx

from hexlake.base.console import step
from hexlake.base.errors import HexlakeError
from hexlake.base.files import locked, write_private
from hexlake.lake.schema import Schema
from hexlake.services.install.superset import superset_python
from hexlake.services.install.tools import run_tool

USER = "admin"

_SECONDS_TO_END = 5
_SERVER_FLAGS = ("--threads=8", "--timeout=300", "--graceful-timeout=2", "--no-control-socket")


class Superset:
    """Creating one installs Superset, if the machine lacks it."""

    def __init__(self, schema: Schema) -> None:
        self._schema, self._python = schema, superset_python()
        self._folder = schema.stack.home.path / "superset" / schema.name
        self.password_file = self._folder / "password"
        self._env = {
            "PYTHONPATH": "",
            "SUPERSET_HOME": str(self._folder),
            "SUPERSET_CONFIG_PATH": str(schema.project.path("service-config/superset/config.py")),
        }

    def prepare(self, dashboard: bytes) -> None:
        """The dashboard is imported again only if it differs, so that edits in Superset last."""
        self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        imported, fresh = self._folder / "imported.zip", self._folder / "fresh.zip"
        with locked(self._folder / "lock", "another command that sets Superset up"):
            if imported.is_file() and imported.read_bytes() == dashboard:
                return
            for path in (self.password_file, self._folder / "secret-key"):
                if not path.is_file():
                    write_private(path, secrets.token_urlsafe(24))
            fresh.write_bytes(dashboard)
            script = self._schema.project.path("service-config/superset/set_up.py")
            with step("Setting Superset up"):
                run_tool(
                    [self._python, "-P", script, fresh, USER], "set Superset up", env=self._env
                )
            fresh.replace(imported)

    def run(self, listener: socket.socket, on_ready: Callable[[str], None]) -> None:
        """Until Ctrl-C. `on_ready` is given the dashboard's address."""
        address, log = f"http://127.0.0.1:{listener.getsockname()[1]}", self._folder / "log"
        server = ["-m", "gunicorn", f"--bind=fd://{listener.fileno()}", *_SERVER_FLAGS]
        with log.open("w") as output, listener:
            process = subprocess.Popen(
                [self._python, "-P", *server, "superset.app:create_app()"],
                env={**os.environ, **self._env},
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
                pass_fds=[listener.fileno()],
            )
        try:
            with suppress(httpx.HTTPError):  # the request waits until Superset listens or ends
                httpx.get(f"{address}/health", timeout=None, trust_env=False).raise_for_status()
                on_ready(f"{address}/superset/dashboard/hexlake-{self._schema.name}/")
                process.wait()
            raise HexlakeError(f"Superset has stopped. Its log is {log}.")
        finally:
            process.terminate()
            with suppress(subprocess.TimeoutExpired):
                process.wait(_SECONDS_TO_END)
            process.kill()
