"""JSON over HTTP, as Flink's cluster and gateway speak it."""

import re
import ssl
from typing import Any

import httpx

from hexlake.base import fence
from hexlake.base.errors import HexlakeError
from hexlake.config.endpoints import Endpoints
from hexlake.config.own_services import read_file

_CAUSE = re.compile(
    r"^(?:Caused by: )?(?:[\w$]+\.)+([\w$]+)(?:: (.*?))?(?=\n\s+at |\n\s+\.\.\. \d|\Z)",
    re.MULTILINE | re.DOTALL,
)

_NO_SLOTS = (
    "too few slots are free, because other jobs hold them or a TaskManager is gone. Try again once "
    "those jobs have ended, or add workers with `hexlake up --task-managers N`."
)


class FlinkError(HexlakeError):
    """A request that Flink refused. The message is the innermost cause in its stack trace."""

    def __init__(self, trace: str) -> None:
        self.lacks_slots = "NoResourceAvailableException" in trace
        causes = [message.strip() or kind for kind, message in _CAUSE.findall(trace)]
        # Of a setting that does not parse, only an outer cause has the name.
        causes += [each for each in causes if each.startswith("Could not parse value")]
        cause = causes[-1] if causes else trace.strip()
        super().__init__(_NO_SLOTS if self.lacks_slots else cause, details=trace)


class Rest:
    def __init__(self, endpoints: Endpoints, service: str) -> None:
        is_own, ca_file = endpoints.is_own(service), endpoints.settings.flink.ca_file
        url = endpoints.url(service)
        self._failure = (
            f"Flink's {service} did not answer at {url}: {{}}. {endpoints.advice(service)}"
        )
        authorities = read_file(ca_file) if is_own and ca_file else None
        self._http = httpx.Client(
            base_url=url,
            timeout=httpx.Timeout(120, connect=15),
            trust_env=False,
            verify=url.startswith("https") and ssl.create_default_context(cadata=authorities),
        )

    def call(self, method: str, path: str, body: object = None, **query: str) -> Any:
        fence.confirm()
        try:
            response = self._http.request(method, path, json=body, params=query or None)
            content = response.json()
        except (httpx.HTTPError, ValueError) as error:
            cause = "its answer is not JSON" if isinstance(error, ValueError) else error
            raise HexlakeError(self._failure.replace("{}", str(cause)), repr(error)) from error
        if response.is_error:
            raise FlinkError("\n".join(content.get("errors", [])))
        return content
