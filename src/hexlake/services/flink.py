"""A Flink session cluster and its SQL Gateway.

They are started with `java` itself, because Flink's scripts fail in a path with spaces.
"""

import secrets
import shlex
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import yaml

from hexlake.base.errors import HexlakeError
from hexlake.config.catalog_options import SECRET_VARIABLE
from hexlake.config.endpoints import HOST, Endpoints
from hexlake.config.kafka_options import flink_environment
from hexlake.config.project import Project
from hexlake.config.topic_options import registry_environment
from hexlake.services.install import versions
from hexlake.services.install.flink import flink_home
from hexlake.services.install.jars import own_jar
from hexlake.services.install.java import java
from hexlake.services.install.tools import run_tool
from hexlake.services.service import Launch, Service, Surroundings

_RESULT_PREFIX = "BASH_JAVA_UTILS_EXEC_RESULT:"

# Not in config.yaml, because sessions bring its job settings to clusters that lack the service.
_SHARED_FLUSHER = {
    "shuffle-service-factory.class": "io.hexlake.flink.shuffle.SharedFlushingShuffle",
    "execution.buffer-timeout.enabled": False,
}


@dataclass(frozen=True)
class FlinkCluster:
    group: str
    config_folder: str

    #: Of its services' names.
    prefix: str = ""

    #: Added to Flink's default ports.
    port_offset: int = 0

    #: Those of our own that only this cluster has.
    jars: tuple[str, ...] = ()


PIPELINE = FlinkCluster("flink", "gateway-config/streaming")


def _flatten(tree: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for key, value in tree.items():
        if isinstance(value, dict):
            yield from _flatten(value, f"{prefix}{key}.")
        else:
            yield f"{prefix}{key}", value


def read_config(project: Project, endpoints: Endpoints, cluster: FlinkCluster) -> dict[str, Any]:
    name = f"{cluster.config_folder}/config.yaml"
    try:
        tree = yaml.safe_load(project.render(name, endpoints.placeholders()))
    except yaml.YAMLError as error:
        raise HexlakeError(f"{name} is not valid YAML: {error}") from error
    if not isinstance(tree, dict):
        raise HexlakeError(f"{name} must hold settings, as in `parallelism.default: 2`.")
    return dict(_flatten(tree))


def job_options(project: Project, endpoints: Endpoints) -> dict[str, str]:
    """Those of the pipeline's settings that a session can bring to a cluster that lacks them."""
    return {
        name: str(value).lower() if isinstance(value, bool) else str(value)
        for name, value in read_config(project, endpoints, PIPELINE).items()
        if name.startswith(
            ("execution.", "parallelism.", "pipeline.", "restart-strategy.", "table.")
        )
    }


def classpath(*optional: str) -> list[Path]:
    """`optional` names jars in opt/. flink-dist is last, so that others can override it."""
    home = flink_home()
    jars = sorted(home.glob("lib/*.jar"), key=lambda jar: ("flink-dist" in jar.name, jar.name))
    return jars + [jar for name in optional for jar in home.glob(f"opt/flink-{name}-*.jar")]


def module_flags() -> list[str]:
    """What Flink needs to reach into the JDK."""
    stock = dict(_flatten(yaml.safe_load((flink_home() / "conf/config.yaml").read_text())))
    return shlex.split(stock["env.java.opts.all"])


class FlinkService(Service):
    main_class: str

    #: The suffix of this process's `env.java.opts` setting.
    role: str

    #: How Flink's own calculator is asked for this process's memory flags, if it has any.
    memory_query: str | None = None

    def __init__(
        self, name: str, surroundings: Surroundings, cluster: FlinkCluster = PIPELINE
    ) -> None:
        super().__init__(cluster.prefix + name, surroundings)
        self.cluster = cluster
        self.group = cluster.group
        self.manager = f"{cluster.prefix}jobmanager"

    def install(self) -> None:
        flink_home()
        for name in self.cluster.jars:
            own_jar(name)

    def config(self) -> dict[str, Any]:
        """The project's settings, under those that tie the cluster to this home."""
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
            **read_config(self.project, self.endpoints, self.cluster),
            **dict.fromkeys(hosts, HOST),
            "jobmanager.rpc.port": ports[f"{self.manager}-rpc"],
            "rest.port": ports[self.manager],
            "sql-gateway.endpoint.rest.port": ports[f"{self.cluster.prefix}gateway"],
            "metrics.reporter.prometheus.port": ports.get(f"{self.name}-metrics", 0),
            # A compiled plan passes through here, and is not found in a path with spaces.
            "table.resources.download-dir": "/tmp",
            **(_SHARED_FLUSHER if self.cluster is PIPELINE else {}),
        }

    def arguments(self) -> list[str]:
        return ["--configDir", "."]

    def launch(self) -> Launch:
        home, config = flink_home(), self.config()
        options = [config.get(f"env.java.opts.{role}", "") for role in ("all", self.role)]
        jars = classpath(*[self.role] * (self.role == "sql-gateway"))
        jars += map(own_jar, self.cluster.jars)
        workspace = self.home.workspace(self.name)
        return Launch(
            [
                java(versions.FLINK_JAVA),
                *module_flags(),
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
                **self.credentials.s3_environment(),
                **flink_environment(self.project.settings.kafka),
                **registry_environment(self.project.settings.schema_registry),
                SECRET_VARIABLE: self.credentials.catalog_secret(),
                "FLINK_CONF_DIR": str(workspace),
                "FLINK_PLUGINS_DIR": str(home / "plugins"),
                "PGPASSFILE": str(workspace / "pgpass"),
            },
            files={
                "config.yaml": yaml.safe_dump(config, width=10_000),
                "log4j.properties": self.project.read(
                    f"{self.cluster.config_folder}/log4j.properties"
                ),
                "pgpass": self.credentials.password_file(),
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
            f"divide the memory that {self.cluster.config_folder}/config.yaml gives to {self.name}",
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
        ports = {"": 8081, "-rpc": 6123, "-metrics": 9249}
        return {self.name + use: port + self.cluster.port_offset for use, port in ports.items()}

    def is_healthy(self) -> bool:
        return self.probe(self.name, "/overview") is not None


class TaskManager(FlinkService):
    main_class = "org.apache.flink.runtime.taskexecutor.TaskManagerRunner"
    role = "taskmanager"
    memory_query = "GET_TM_RESOURCE_PARAMS"

    def default_ports(self) -> Mapping[str, int]:
        return {f"{self.name}-metrics": 9250 + self.cluster.port_offset}

    def prepare(self, launch: Launch) -> list[str]:
        """Each start gets a new id, so the JobManager's memory of a dead one cannot pass for it."""
        identity = f"{self.name}-{secrets.token_hex(4)}"
        (self.home.workspace(self.name) / "id").write_text(identity)
        return [*super().prepare(launch), "-D", f"taskmanager.resource-id={identity}"]

    def is_healthy(self) -> bool:
        identity = (self.home.workspace(self.name) / "id").read_text()
        registered = (self.probe(self.manager, "/taskmanagers") or {}).get("taskmanagers", [])
        return any(task_manager["id"] == identity for task_manager in registered)

    def answers(self) -> bool:
        """The JobManager takes far longer to miss it, so its own metrics are asked first."""
        if "metrics.reporter.prometheus.factory.class" not in self.config():
            return self.is_healthy()
        return self.probe(f"{self.name}-metrics", "/?name[]=none") is not None


class Gateway(FlinkService):
    main_class = "org.apache.flink.table.gateway.SqlGateway"
    role = "sql-gateway"

    def default_ports(self) -> Mapping[str, int]:
        return {self.name: 8083 + self.cluster.port_offset}

    def arguments(self) -> list[str]:
        return []

    def is_healthy(self) -> bool:
        return self.answers()

    def answers(self) -> bool:
        return self.probe(self.name, "/v1/info") is not None
