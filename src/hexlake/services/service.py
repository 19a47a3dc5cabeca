"""What the stack needs to know about each kind of service."""

import hashlib
import os
import signal
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import httpx

from hexlake.config.endpoints import ACCOUNT, Endpoints
from hexlake.config.project import Project
from hexlake.services.credentials import Credentials
from hexlake.services.home import Home


@dataclass(frozen=True)
class Launch:
    """How to run a service. `files` are written into its workspace, where it starts."""

    command: list[str]
    env: dict[str, str] = field(default_factory=dict, repr=False)
    files: dict[str, str] = field(default_factory=dict, repr=False)

    def fingerprint(self) -> str:
        """Changes whenever a running service would have to be restarted."""
        return hashlib.sha256(repr((self.command, self.env, self.files)).encode()).hexdigest()

    def environment(self) -> dict[str, str]:
        """The user's proxy, Java and cloud settings must not reach a local service."""
        kept = {name: os.environ[name] for name in ("PATH", "HOME") if name in os.environ}
        return {**kept, "LANG": "C.UTF-8", "TZ": "UTC", **self.env}


@dataclass(frozen=True)
class Surroundings:
    project: Project
    home: Home
    endpoints: Endpoints


class Service(ABC):
    #: The engine that this service belongs to, or "storage", which every engine needs.
    group: str
    stop_signal: int = signal.SIGTERM

    def __init__(self, name: str, surroundings: Surroundings) -> None:
        self.name = name
        self.project = surroundings.project
        self.home = surroundings.home
        self.endpoints = surroundings.endpoints
        self.credentials = Credentials(self.home, self.endpoints)

    def default_ports(self) -> Mapping[str, int]:
        return {}

    def address(self) -> str:
        return self.endpoints.url(self.name) if self.name in self.endpoints.ports else ""

    @abstractmethod
    def install(self) -> None:
        """Puts the service's programs into the cache, unless they are there."""

    def follow_project(self) -> None:  # noqa: B027
        """Runs before each use, for what a running service picks up without a restart."""

    @abstractmethod
    def launch(self) -> Launch:
        """Describes the process, and changes nothing."""

    def prepare(self, launch: Launch) -> list[str]:
        """Runs before each start, with the workspace written. Returns the final command."""
        return launch.command

    @abstractmethod
    def is_healthy(self) -> bool: ...

    def answers(self) -> bool:
        """Whether the process itself is at work, whatever the services that it needs are doing."""
        return self.is_healthy()

    def is_ready(self) -> bool:
        """Asked only after a start, so it may cost more than a look at the service's health."""
        return self.is_healthy()

    def initialise(self) -> None:  # noqa: B027
        """Runs after each start, once ready."""

    def jvm_flags(self, name: str) -> list[str]:
        """Those of a project file with one to a line, and those that tie the JVM to this home."""
        lines = [line.strip() for line in self.project.read(name).splitlines()]
        return [
            line for line in lines if line and not line.startswith("#")
        ] + self.local_jvm_flags()

    def local_jvm_flags(self) -> list[str]:
        scratch = self.home.workspace(self.name) / "tmp"
        return ["-Djava.net.preferIPv4Stack=true", f"-Djava.io.tmpdir={scratch}"]

    def properties(self, names: Sequence[str], local: Mapping[str, object]) -> str:
        """Project files of Java properties, followed by ours, which therefore win."""
        texts = [self.project.render(name, self.endpoints.placeholders()) for name in names]
        return "\n".join([*texts, *(f"{key}={value}" for key, value in local.items()), ""])

    def probe(self, port_name: str, path: str) -> Any:
        """The JSON at a local address: an empty dict for an empty answer, None for a failure."""
        try:
            response = httpx.get(
                self.endpoints.url(port_name) + path,
                headers={"X-Trino-User": ACCOUNT},
                timeout=5,
                trust_env=False,
                verify=False,  # plain HTTP: this only saves loading the certificates
            ).raise_for_status()
            return response.json() if response.content else {}
        except (httpx.HTTPError, ValueError):
            return None
