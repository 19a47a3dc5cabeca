"""Asks a schema registry whether it answers. Flink's readers fetch the schemas themselves."""

import ssl
import tempfile

import httpx

from hexlake.base.errors import HexlakeError, UsageError
from hexlake.config.own_services import OwnRegistry, read_certificates, read_secret

_SECONDS_TO_ANSWER = 10


class RegistryDownError(HexlakeError):
    """Unlike a refusal, this may pass by itself."""


def schema_types(registry: OwnRegistry) -> list[str]:
    """Those that the registry takes, such as AVRO."""
    login = (registry.user, read_secret(registry.password)) if registry.user else None
    name = f"The schema registry at {registry.url}"
    try:
        response = httpx.get(
            f"{registry.url}/schemas/types",
            auth=login,
            verify=_tls(registry),
            timeout=_SECONDS_TO_ANSWER,
            trust_env=False,
        )
    except httpx.HTTPError as error:
        if "SSL" in str(error):
            raise HexlakeError(f"{name} cannot be reached with TLS: {error}") from error
        raise RegistryDownError(f"{name} does not answer: {error}.") from error
    answer = f"{name} answers {response.status_code} {response.reason_phrase}"
    if response.is_server_error or response.status_code == httpx.codes.TOO_MANY_REQUESTS:
        raise RegistryDownError(f"{answer}.")
    if not response.is_success or "json" not in response.headers.get("content-type", ""):
        raise HexlakeError(f"{answer}. Check the url, user and password of [schema_registry].")
    return list(response.json())


def _tls(registry: OwnRegistry) -> ssl.SSLContext:
    try:
        authorities = read_certificates(registry.ca_file) if registry.ca_file else None
        context = ssl.create_default_context(cadata=authorities)
        if registry.key:
            # Python reads a key only from a file. Only its owner can read this one.
            with tempfile.NamedTemporaryFile("w") as file:
                chain = read_certificates(registry.certificate_file)
                print(chain, read_secret(registry.key), sep="\n", file=file, flush=True)
                context.load_cert_chain(file.name, password="")
    except ssl.SSLError as error:
        raise UsageError(
            f"A certificate or key of [schema_registry] is unusable: {error}"
        ) from error
    return context
