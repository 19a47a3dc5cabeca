"""Listens on an address, and runs the routes until the process is told to end."""

import gc
from collections.abc import Callable

import uvicorn
from starlette.types import ASGIApp
from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol

from hexlake.base.errors import UsageError
from hexlake.base.listening import listen
from hexlake.serving.api.access import is_loopback

_SHORTEST_TOKEN = 16
_MOST_HEAD_BYTES = 16 << 10
_MOST_CONNECTIONS = 1000

# Longer than balancers usually keep an idle connection, so that none is closed as they use it.
_IDLE_SECONDS = 75
_SECONDS_TO_FINISH = 5


class _BoundedHead(HttpToolsProtocol):
    """Uvicorn's quicker parser has no limit on a request's line and headers."""

    #: None while a body is being read.
    _head_bytes: int | None = 0

    def data_received(self, data: bytes) -> None:
        if self._head_bytes is not None:
            self._head_bytes += len(data)
        super().data_received(data)
        if (self._head_bytes or 0) > _MOST_HEAD_BYTES and not self.transport.is_closing():
            self.send_400_response("The request's line and headers are too long.")

    def on_headers_complete(self) -> None:
        self._head_bytes = None
        super().on_headers_complete()

    def on_message_complete(self) -> None:
        self._head_bytes = 0
        super().on_message_complete()


def check_exposure(host: str, token: str) -> None:
    if not token and not is_loopback(host):
        raise UsageError(
            f"Other machines can reach '{host}', so it needs a bearer token. Set "
            'HEXLAKE_SERVE_TOKEN, or serve_token = "file:PATH" in hexlake.toml.'
        )
    if token and not (len(token) >= _SHORTEST_TOKEN and all("!" <= each <= "~" for each in token)):
        raise UsageError(
            f"The serve_token must have at least {_SHORTEST_TOKEN} ASCII characters, and no space. "
            "`openssl rand -hex 20` makes one."
        )


def run(app: ASGIApp, host: str, port: int, on_listening: Callable[[str], None]) -> None:
    """`on_listening` is given the address. Port 0 stands for any free one."""
    listener = listen(host, port, "--host and --port")
    config = uvicorn.Config(
        app,
        http=_BoundedHead,
        ws="none",
        lifespan="off",
        limit_concurrency=_MOST_CONNECTIONS,
        timeout_keep_alive=_IDLE_SECONDS,
        timeout_graceful_shutdown=_SECONDS_TO_FINISH,
        log_level="warning",
        access_log=False,
        proxy_headers=False,
        server_header=False,
    )
    with listener:
        on_listening(f"http://{f'[{host}]' if ':' in host else host}:{listener.getsockname()[1]}")
        gc.freeze()  # a full collection of all that was imported would stall every request
        uvicorn.Server(config).run([listener])
