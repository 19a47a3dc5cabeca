"""Each service's secret: the generated one for a local service, else where the settings say."""

import os
from dataclasses import dataclass
from urllib.parse import urlsplit

from hexlake.clients.s3 import Bucket
from hexlake.config.endpoints import Endpoints
from hexlake.config.own_services import read_secret
from hexlake.services.home import Home


@dataclass(frozen=True)
class Credentials:
    home: Home
    endpoints: Endpoints

    def bucket(self) -> Bucket:
        s3 = self.endpoints.settings.s3
        keys: tuple[str, ...] = ()
        if not s3.endpoint:
            keys = self.home.secrets.s3_access_key, self.home.secrets.s3_secret_key
        elif not s3.sdk_credentials:
            keys = read_secret(s3.access_key), read_secret(s3.secret_key)
        return Bucket(
            self.endpoints.url("minio"),
            s3.bucket,
            s3.region,
            s3.path_style,
            self.endpoints.advice("minio"),
            *keys,
        )

    def s3_environment(self) -> dict[str, str]:
        """For a local service."""
        bucket = self.bucket()
        if bucket.access_key is None or bucket.secret_key is None:
            given = {name: text for name, text in os.environ.items() if name.startswith("AWS_")}
            return {"AWS_REGION": bucket.region, **dict(sorted(given.items()))}
        return {
            "AWS_ACCESS_KEY_ID": bucket.access_key,
            "AWS_SECRET_ACCESS_KEY": bucket.secret_key,
            "AWS_REGION": bucket.region,
            "AWS_EC2_METADATA_DISABLED": "true",
        }

    def catalog_secret(self) -> str:
        own = self.endpoints.settings.catalog
        if own.uri:
            return read_secret(own.password or own.token or own.credential)
        return self.home.secrets.catalog_password

    def online_password(self) -> str:
        own = self.endpoints.settings.online
        return read_secret(own.password) if own.uri else self.home.secrets.online_password

    def password_file(self) -> str:
        """Where Flink's PostgreSQL driver looks. Local ports may change, so they are not in it."""
        catalog, online = self.endpoints.settings.catalog, self.endpoints.settings.online
        entries = [(online.internal_uri or online.uri, online.user, self.online_password())]
        if not catalog.is_rest:
            entries.append((catalog.uri.removeprefix("jdbc:"), catalog.user, self.catalog_secret()))
        # The first line that fits is taken, so those of any server come last.
        return "".join(_password_line(*entry) for entry in sorted(entries, reverse=True))


def _password_line(uri: str, user: str, password: str) -> str:
    server = urlsplit(uri)
    parts = [
        server.hostname or "*",
        str(server.port or "*"),
        server.path[1:] or "*",
        user,
        password,
    ]
    return ":".join(part.replace("\\", "\\\\").replace(":", "\\:") for part in parts) + "\n"
