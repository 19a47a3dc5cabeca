"""Where the services listen."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from urllib.parse import quote, urlsplit

from hexlake.base.templates import Value
from hexlake.config.catalog_options import catalog_placeholders
from hexlake.config.own_services import OwnOnline
from hexlake.config.settings import Settings

HOST = "127.0.0.1"
CATALOG = "lake"

# The name of our account in PostgreSQL and Trino, and of the catalog's database.
ACCOUNT = "hexlake"

# The Trino user for BI tools, as service-config/trino/ names it.
READER = "bi"

# The online store's service and database, the account that writes, and the one that looks up.
ONLINE = "online"
PUBLISHER = OwnOnline().user
ONLINE_READER = "hexlake_reader"

OWN_ADVICE = "`hexlake check` tests the connections to your own services."

# The section of the settings that can take each local service's place.
_SECTIONS = {
    "minio": "s3",
    "postgres": "catalog",
    "kafka": "kafka",
    ONLINE: "online",
    "jobmanager": "flink",
    "taskmanager": "flink",
    "gateway": "flink",
    "trino": "trino",
}

# How Flink's file system and Trino come by their keys. An SDK's own search may end at a cloud's
# metadata address, so it happens only on request.
_FIXED_KEYS = {
    "flink_s3_provider": "com.amazonaws.auth.EnvironmentVariableCredentialsProvider",
    "trino_s3_keys": (
        "s3.aws-access-key=${ENV:AWS_ACCESS_KEY_ID}\ns3.aws-secret-key=${ENV:AWS_SECRET_ACCESS_KEY}"
    ),
}
_SDK_CREDENTIALS = {
    "flink_s3_provider": "com.amazonaws.auth.DefaultAWSCredentialsProviderChain",
    "trino_s3_keys": "",
}


@dataclass(frozen=True)
class Endpoints:
    """Local services have the ports, and the user's own are in the settings."""

    ports: Mapping[str, int]
    settings: Settings = field(default_factory=Settings)

    def is_own(self, service: str) -> bool:
        return _SECTIONS.get(service.partition("-")[0]) in self.settings.own_services()

    def address(self, port_name: str) -> str:
        """Of a local service. The port is 0 until it has been given one."""
        return f"{HOST}:{self.ports.get(port_name, 0)}"

    def url(self, service: str) -> str:
        own = {
            "minio": self.settings.s3.endpoint,
            "gateway": self.settings.flink.gateway,
            "jobmanager": self.settings.flink.jobmanager,
            "trino": self.settings.trino.url,
        }
        return own.get(service) or f"http://{self.address(service)}"

    @property
    def kafka_servers(self) -> str:
        return self.settings.kafka.servers or self.address("kafka")

    @property
    def online_uri(self) -> str:
        return self.settings.online.uri or f"postgresql://{self.address(ONLINE)}/{ONLINE}"

    def advice(self, service: str) -> str:
        """What to do when it fails."""
        if self.is_own(service):
            return OWN_ADVICE
        return f"See `hexlake status` and `hexlake logs {service}`."

    def jdbc_url(self, schema: str) -> str:
        trino = urlsplit(self.url("trino"))
        is_secure = trino.scheme == "https"
        server = f"{trino.netloc}{'' if trino.port else ':443' if is_secure else ':80'}"
        return f"jdbc:trino://{server}/{CATALOG}/{schema}?user={READER}{'&SSL=true' * is_secure}"

    def placeholders(self) -> dict[str, Value]:
        """What the engines' nodes need to reach the services. None of it is secret."""
        s3, catalog, online = self.settings.s3, self.settings.catalog, self.settings.online
        catalog_uri = catalog.uri or f"jdbc:postgresql://{self.address('postgres')}/{ACCOUNT}"
        online_uri = online.internal_uri or self.online_uri
        online_uri += "&" if "?" in online_uri else "?"
        return {
            **catalog_placeholders(
                catalog, catalog_uri, catalog.warehouse or f"s3://{s3.bucket}/{CATALOG}"
            ),
            "kafka_servers": self.settings.kafka.internal_servers or self.kafka_servers,
            "online_uri": f"jdbc:{online_uri}user={quote(online.user)}",
            "s3_endpoint": s3.internal_endpoint or self.url("minio"),
            "s3_region": s3.region,
            "s3_path_style": str(s3.path_style).lower(),
            **(_SDK_CREDENTIALS if s3.sdk_credentials else _FIXED_KEYS),
        }
