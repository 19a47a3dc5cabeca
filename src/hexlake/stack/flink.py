"""The Flink session cluster and its SQL Gateway.

They are started with `java` itself, because Flink's scripts fail in a path with spaces.
"""

import secrets
import shlex
from collections.abc import Iterator, Mapping
from typing import Any

import yaml

from hexlake.errors import HexlakeError
from hexlake.install import versions
from hexlake.install.flink import flink_home
from hexlake.install.java import java
from hexlake.install.tools import run_tool
from hexlake.stack.endpoints import ACCOUNT, HOST
from hexlake.stack.service import Launch, Service

_CONFIG = "gateway-config/streaming"
_RESULT_PREFIX = "BASH_JAVA_UTILS_EXEC_RESULT:"


def _flatten(tree: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for key, value in tree.items():
        if isinstance(value, dict):
            yield from _flatten(value, f"{prefix}{key}.")
        else:
            yield f"{prefix}{key}", value


class FlinkService(Service):
    group = "flink"
    main_class: str

    #: The suffix of this process's `env.java.opts` setting.
    role: str

    #: How Flink's own calculator is asked for this process's memory flags, if it has any.
    memory_query: str | None = None

    def install(self) -> None:
        flink_home()

    def config(self) -> dict[str, Any]:
        """The project's settings, under those that tie the cluster to this home."""
        name = f"{_CONFIG}/config.yaml"
        try:
            tree = yaml.safe_load(self.project.render(name, self.endpoints.placeholders()))
        except yaml.YAMLError as error:
            raise HexlakeError(f"{name} is not valid YAML: {error}") from error
        if not isinstance(tree, dict):
            raise HexlakeError(f"{name} must hold settings, as in `parallelism.default: 2`.")
        ports = self.endpoints.ports
        hosts = [
            "jobmanager.rpc.address",
            "jobmanager.bind-host",
            "taskmanager.host",
            "taskmanager.bind-host",
            "rest.address",
            "rest.bind-address",
            "sql-gateway.endpoint.rest.address",
            "sql-gateway.endpoint.rest.bind-address",
            "metrics.reporter.prometheus.host",
        ]
        return {
            **dict(_flatten(tree)),
            **dict.fromkeys(hosts, HOST),
            "jobmanager.rpc.port": ports["jobmanager-rpc"],
            "rest.port": ports["jobmanager"],
            "sql-gateway.endpoint.rest.port": ports["gateway"],
            "metrics.reporter.prometheus.port": ports.get(f"{self.name}-metrics", 0),
            # A compiled plan passes through here, and is not found in a path with spaces.
            "table.resources.download-dir": "/tmp",
        }

    def arguments(self) -> list[str]:
        return ["--configDir", "."]

    def launch(self) -> Launch:
        home, config = flink_home(), self.config()
        stock = dict(_flatten(yaml.safe_load((home / "conf/config.yaml").read_text())))
        options = [stock["env.java.opts.all"]]
        options += [config.get(f"env.java.opts.{role}", "") for role in ("all", self.role)]
        # Flink's scripts put flink-dist last, so that other jars can override its classes.
        jars = sorted(home.glob("lib/*.jar"), key=lambda jar: ("flink-dist" in jar.name, jar.name))
        jars += home.glob("opt/flink-sql-gateway-*.jar") if self.role == "sql-gateway" else []
        workspace = self.home.workspace(self.name)
        return Launch(
            [
                java(versions.FLINK_JAVA),
                *shlex.split(" ".join(options)),
                *self.local_jvm_flags(),
                f"-Dlog.file={self.home.log(self.name)}",
                "-Dlog4j.configurationFile=log4j.properties",
                "-classpath",
                ":".join(map(str, jars)),
                self.main_class,
                *self.arguments(),
            ],
            env={
                **self.s3_environment(),
                "FLINK_CONF_DIR": str(workspace),
                "FLINK_PLUGINS_DIR": str(home / "plugins"),
                "PGPASSFILE": str(workspace / "pgpass"),
            },
            files={
                "config.yaml": yaml.safe_dump(config, width=10_000),
                "log4j.properties": self.project.read(f"{_CONFIG}/log4j.properties"),
                "pgpass": f"*:*:*:{ACCOUNT}:{self.home.secrets.catalog_password}\n",
            },
        )

    def prepare(self, launch: Launch) -> list[str]:
        if self.memory_query is None:
            return launch.command
        home = flink_home()
        jars = [home / "bin/bash-java-utils.jar", *home.glob("lib/flink-dist*.jar")]
        calculator = [launch.command[0], "-XX:TieredStopAtLevel=1", "-classpath"]
        calculator += [":".join(map(str, jars)), "org.apache.flink.runtime.util.bash.BashJavaUtils"]
        output = run_tool(
            [*calculator, self.memory_query, "--configDir", "."],
            f"divide the memory that {_CONFIG}/config.yaml gives to {self.name}",
            cwd=self.home.workspace(self.name),
        )
        flags, settings = (
            line.partition(_RESULT_PREFIX)[2].split()
            for line in output.splitlines()
            if _RESULT_PREFIX in line
        )
        return [launch.command[0], *flags, *launch.command[1:], *settings]


class JobManager(FlinkService):
    main_class = "org.apache.flink.runtime.entrypoint.StandaloneSessionClusterEntrypoint"
    role = "jobmanager"
    memory_query = "GET_JM_RESOURCE_PARAMS"

    def default_ports(self) -> Mapping[str, int]:
        return {"jobmanager": 8081, "jobmanager-rpc": 6123, "jobmanager-metrics": 9249}

    def is_healthy(self) -> bool:
        return self.probe("jobmanager", "/overview") is not None


class TaskManager(FlinkService):
    main_class = "org.apache.flink.runtime.taskexecutor.TaskManagerRunner"
    role = "taskmanager"
    memory_query = "GET_TM_RESOURCE_PARAMS"

    def default_ports(self) -> Mapping[str, int]:
        return {f"{self.name}-metrics": 9250}

    def prepare(self, launch: Launch) -> list[str]:
        """Each start gets a new id, so the JobManager's memory of a dead one cannot pass for it."""
        identity = f"{self.name}-{secrets.token_hex(4)}"
        (self.home.workspace(self.name) / "id").write_text(identity)
        return [*super().prepare(launch), "-D", f"taskmanager.resource-id={identity}"]

    def is_healthy(self) -> bool:
        identity = (self.home.workspace(self.name) / "id").read_text()
        registered = (self.probe("jobmanager", "/taskmanagers") or {}).get("taskmanagers", [])
        return any(task_manager["id"] == identity for task_manager in registered)


class Gateway(FlinkService):
    main_class = "org.apache.flink.table.gateway.SqlGateway"
    role = "sql-gateway"

    def default_ports(self) -> Mapping[str, int]:
        return {"gateway": 8083}

    def arguments(self) -> list[str]:
        return []

    def is_healthy(self) -> bool:
        return self.probe("gateway", "/v1/info") is not None
