"""MinIO, which stores the lake's files."""

from collections.abc import Mapping
from pathlib import Path

from hexlake.clients.s3 import Storage
from hexlake.services.install import versions
from hexlake.services.install.cache import conda_environment
from hexlake.services.service import Launch, Service


def _program() -> Path:
    return conda_environment("minio", [versions.MINIO_PACKAGE], "Installing MinIO") / "bin/minio"


class Minio(Service):
    group = "storage"

    def default_ports(self) -> Mapping[str, int]:
        return {"minio": 9000, "minio-console": 9001}

    def install(self) -> None:
        _program()

    def launch(self) -> Launch:
        return Launch(
            [
                str(_program()),
                "server",
                f"--address={self.endpoints.address('minio')}",
                f"--console-address={self.endpoints.address('minio-console')}",
                "--certs-dir=certificates",
                "--quiet",
                # Relative, because MinIO reads braces and dots in a path as a pattern.
                f"../../data/{self.name}",
            ],
            env={
                "MINIO_ROOT_USER": self.home.secrets.s3_access_key,
                "MINIO_ROOT_PASSWORD": self.home.secrets.s3_secret_key,
                "MINIO_UPDATE": "off",
                "MINIO_CALLHOME_ENABLE": "off",
            },
        )

    def prepare(self, launch: Launch) -> list[str]:
        self.home.data(self.name).mkdir(parents=True, exist_ok=True, mode=0o700)
        return launch.command

    def is_healthy(self) -> bool:
        return self.probe("minio", "/minio/health/cluster") is not None

    def initialise(self) -> None:
        Storage(self.credentials.bucket(), may_create=True).create_bucket()
