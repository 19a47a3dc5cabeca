"""JSON over HTTP, as Flink's cluster and gateway speak it."""

import re
from typing import Any

import httpx

from hexlake.errors import HexlakeError

_CAUSE = re.compile(
    r"^(?:Caused by: )?(?:[\w$]+\.)+([\w$]+)(?:: (.*?))?(?=\n\s+at |\n\s+\.\.\. \d|\Z)",
    re.MULTILINE | re.DOTALL,
)


class FlinkError(HexlakeError):
    """A request that Flink refused. The message is the innermost cause in its stack trace."""

    def __init__(self, trace: str) -> None:
        causes = [message.strip() or kind for kind, message in _CAUSE.findall(trace)]
        super().__init__(causes[-1] if causes else trace.strip(), details=trace)


class Rest:
    def __init__(self, url: str, service: str) -> None:
        self._service = service
        self._http = httpx.Client(base_url=url, timeout=120, trust_env=False)

    def call(self, method: str, path: str, body: object = None, **query: str) -> Any:
        try:
            response = self._http.request(method, path, json=body, params=query or None)
            content = response.json()
        except (httpx.HTTPError, ValueError) as error:
            raise HexlakeError(
                f"Flink's {self._service} did not answer. "
                f"See `hexlake status` and `hexlake logs {self._service}`.",
                details=repr(error),
            ) from error
        if response.is_error:
            raise FlinkError("\n".join(content.get("errors", [])))
        return content
