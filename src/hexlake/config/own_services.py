"""The sections of `hexlake.toml` that name such a service. An empty section means the local one."""

import os
import re
from dataclasses import field
from pathlib import Path
from typing import Annotated, Literal
from urllib.parse import urlsplit

from pydantic import AfterValidator, ConfigDict
from pydantic.dataclasses import dataclass

from hexlake.base.errors import UsageError

#: Settings with these names say where a secret is. No message shows what they hold.
SECRETS = ("password", "access_key", "secret_key", "token", "credential", "key", "serve_token")

#: These name files, relative to `hexlake.toml`.
FILES = ("ca_file", "certificate_file", "descriptor_file")

_STRICT = ConfigDict(extra="forbid")


def _check_secret(text: str) -> str:
    if text and not re.fullmatch(r"env:\w+|file:.+", text):
        raise ValueError('say where the secret is, as in "env:NAME" or "file:path"')
    return text


def _url(*schemes: str) -> AfterValidator:
    def check(text: str) -> str:
        if not text:
            return text
        parts = urlsplit(text.removeprefix("jdbc:"))
        if parts.password or re.search("(?i)password=", parts.query):
            raise ValueError("leave the password out, and use its own setting")
        has_port = parts.port != 0  # raises ValueError for one that is no number
        if not (text.startswith(tuple(f"{s}://" for s in schemes)) and parts.hostname and has_port):
            raise ValueError(
                f"use an address that begins with {' or '.join(s + '://' for s in schemes)}"
            )
        if re.search(r"[\s'\"\\]", text):
            raise ValueError("an address has no spaces, quotes or backslashes")
        return text.rstrip("/")

    return AfterValidator(check)


def _matching(pattern: str, advice: str) -> AfterValidator:
    def check(text: str) -> str:
        if text and not re.fullmatch(pattern, text, re.ASCII):
            raise ValueError(advice)
        return text

    return AfterValidator(check)


Secret = Annotated[str, AfterValidator(_check_secret)]
WebAddress = Annotated[str, _url("http", "https")]
Database = Annotated[str, _url("postgresql")]
Servers = Annotated[str, _matching(r"[\w.\[\]:-]+:\d+(, ?[\w.\[\]:-]+:\d+)*", "use host:port,...")]
Name = Annotated[str, _matching(r"[\w.@+=/-]+", "use letters, digits and ._@+=/-")]


def read_secret(where: str) -> str:
    """Takes a setting's value. An empty one gives an empty secret."""
    kind, _, name = where.partition(":")
    if kind == "file":
        return read_file(name).rstrip("\r\n")
    if where and not os.environ.get(name):
        raise UsageError(f"hexlake.toml takes a secret from the variable {name}, which is not set.")
    return os.environ[name] if where else ""


def read_file(path: str) -> str:
    try:
        return Path(path).read_text(encoding="utf-8")
    except (OSError, UnicodeError) as error:
        reason = getattr(error, "strerror", None) or "it is not text"
        raise UsageError(f"Cannot read {path}, which hexlake.toml names: {reason}.") from error


def read_certificates(path: str) -> str:
    """Without a private key that the file may hold too."""
    blocks = re.findall(r"(?s)-+BEGIN CERTIFICATE-+.*?-+END CERTIFICATE-+", read_file(path))
    if not blocks:
        raise UsageError(f"{path} holds no certificate in PEM form.")
    return "\n".join(blocks)


class Section:
    """Its first setting says where the service is."""

    @property
    def address(self) -> str:
        return str(next(iter(vars(self).values())))

    def problem(self) -> str | None:
        """What is wrong with the settings taken together, once the address is set."""
        return None


@dataclass(frozen=True, config=_STRICT)
class OwnKafka(Section):
    servers: Servers = ""
    internal_servers: Servers = ""
    security_protocol: Literal["PLAINTEXT", "SSL", "SASL_PLAINTEXT", "SASL_SSL"] = "PLAINTEXT"
    sasl_mechanism: Literal["PLAIN", "SCRAM-SHA-256", "SCRAM-SHA-512"] = "PLAIN"
    user: Name = ""
    password: Secret = ""
    ca_file: str = ""
    certificate_file: str = ""
    key: Secret = ""

    #: For librdkafka, which this program uses, and for Flink's Java client.
    properties: dict[str, str | int | bool] = field(default_factory=dict)
    flink_properties: dict[str, str | int | bool] = field(default_factory=dict)

    def problem(self) -> str | None:
        if self.password and not (self.user and self.security_protocol.startswith("SASL")):
            return "a password needs a user, and a security_protocol with SASL"
        if bool(self.certificate_file) != bool(self.key):
            return "give both certificate_file and key, or neither"
        return None


@dataclass(frozen=True, config=_STRICT)
class OwnRegistry(Section):
    """A schema registry with Confluent's interface. There is no local one."""

    url: WebAddress = ""
    internal_url: WebAddress = ""
    user: Name = ""
    password: Secret = ""
    ca_file: str = ""
    certificate_file: str = ""
    key: Secret = ""

    def problem(self) -> str | None:
        if bool(self.user) != bool(self.password):
            return "give both user and password, or neither"
        if bool(self.certificate_file) != bool(self.key):
            return "give both certificate_file and key, or neither"
        return None


@dataclass(frozen=True, config=_STRICT)
class OwnS3(Section):
    endpoint: WebAddress = ""
    internal_endpoint: WebAddress = ""
    bucket: Annotated[str, _matching(r"[a-z0-9.-]{3,63}", "use a bucket's name alone")] = "hexlake"
    region: Name = "us-east-1"
    path_style: bool = True
    access_key: Secret = "env:AWS_ACCESS_KEY_ID"
    secret_key: Secret = "env:AWS_SECRET_ACCESS_KEY"

    #: In place of those two, each process asks its AWS SDK for keys, which may be temporary.
    sdk_credentials: bool = False

    def problem(self) -> str | None:
        has_keys = (self.access_key, self.secret_key) != (OwnS3.access_key, OwnS3.secret_key)
        if self.sdk_credentials and has_keys:
            return "give either sdk_credentials, or access_key and secret_key"
        is_whole = self.bucket and self.region and self.access_key and self.secret_key
        return None if is_whole else "give a bucket, a region and both keys"


@dataclass(frozen=True, config=_STRICT)
class OwnCatalog(Section):
    uri: Annotated[str, _url("jdbc:postgresql", "http", "https")] = ""
    warehouse: Annotated[str, _matching(r"[^\s\\]+", "use no spaces or backslashes")] = ""
    user: Name = "hexlake"
    password: Secret = ""
    token: Secret = ""
    credential: Secret = ""

    @property
    def is_rest(self) -> bool:
        return self.uri.startswith("http")

    def problem(self) -> str | None:
        if self.is_rest and (self.password or (self.token and self.credential)):
            return "a REST catalog takes either a token or a credential"
        if not self.is_rest and (self.token or self.credential):
            return "a JDBC catalog takes a user and a password"
        return None


@dataclass(frozen=True, config=_STRICT)
class OwnFlink(Section):
    gateway: WebAddress = ""
    jobmanager: WebAddress = ""
    ca_file: str = ""

    def problem(self) -> str | None:
        return None if self.jobmanager else "give jobmanager too, the address of Flink's web UI"


@dataclass(frozen=True, config=_STRICT)
class OwnTrino(Section):
    url: WebAddress = ""
    user: Name = "hexlake"
    password: Secret = ""
    ca_file: str = ""

    def problem(self) -> str | None:
        is_exposed = self.password and not self.url.startswith("https")
        return "a password needs a url with https" if is_exposed else None


@dataclass(frozen=True, config=_STRICT)
class OwnOnline(Section):
    uri: Database = ""
    internal_uri: Database = ""
    user: Name = "publisher"
    password: Secret = ""


SECTIONS: dict[str, type[Section]] = {
    "kafka": OwnKafka,
    "schema_registry": OwnRegistry,
    "s3": OwnS3,
    "catalog": OwnCatalog,
    "flink": OwnFlink,
    "trino": OwnTrino,
    "online": OwnOnline,
}
