"""One Kafka broker, which is its own controller."""

import base64
import shutil
import uuid
from collections.abc import Mapping

from hexlake.services.install import versions
from hexlake.services.install.java import java
from hexlake.services.install.kafka import kafka_jars
from hexlake.services.install.tools import run_tool
from hexlake.services.service import Launch, Service

_CONFIG = "service-config/kafka"


class Kafka(Service):
    group = "kafka"

    def default_ports(self) -> Mapping[str, int]:
        return {"kafka": 9092, "kafka-controller": 9093}

    def address(self) -> str:
        return self.endpoints.address("kafka")

    def install(self) -> None:
        kafka_jars()

    def launch(self) -> Launch:
        controller = self.endpoints.address("kafka-controller")
        local = {
            "node.id": 1,
            "process.roles": "broker,controller",
            "listeners": f"PLAINTEXT://{self.address()},CONTROLLER://{controller}",
            "advertised.listeners": f"PLAINTEXT://{self.address()}",
            "controller.listener.names": "CONTROLLER",
            "controller.quorum.voters": f"1@{controller}",
            # Relative, because a comma in the path would read as a list.
            "log.dirs": "data",
        }
        return Launch(
            [
                java(versions.FLINK_JAVA),
                *self.jvm_flags(f"{_CONFIG}/jvm.config"),
                *("-classpath", str(kafka_jars() / "*")),
                *("kafka.Kafka", "server.properties"),
            ],
            files={"server.properties": self.properties([f"{_CONFIG}/server.properties"], local)},
        )

    def prepare(self, launch: Launch) -> list[str]:
        data, workspace = self.home.data(self.name), self.home.workspace(self.name)
        if not data.exists():
            # Formatted aside, so that an interrupted start leaves nothing half made.
            cluster = base64.urlsafe_b64encode(uuid.uuid4().bytes).decode().rstrip("=")
            tool = ["kafka.tools.StorageTool", "format", f"--cluster-id={cluster}", "--config"]
            run_tool(
                [*launch.command[:-2], *tool, "server.properties"],
                "format Kafka's storage",
                cwd=workspace,
            )
            data.parent.mkdir(exist_ok=True)
            shutil.move(workspace / "data", data)
        (workspace / "data").symlink_to(data)
        return launch.command

    def is_healthy(self) -> bool:
        from hexlake.clients.kafka import Broker  # slow to import

        return Broker(self.endpoints).is_ready()
