"""Answers lookups over HTTP, and shows the live map."""

from collections.abc import Callable
from concurrent.futures import Future
from functools import partial
from threading import Thread

from hexlake.config.endpoints import ONLINE
from hexlake.config.own_services import read_secret
from hexlake.map.live import LiveMap
from hexlake.map.routes import map_routes
from hexlake.online import Client
from hexlake.services.online_addresses import reader_address
from hexlake.services.ports import choose_port
from hexlake.services.stack import Stack
from hexlake.serving.api import server
from hexlake.serving.api.app import build_app
from hexlake.stream.health import feed_troubles

_USUAL_PORT = 8000
_CONNECTIONS = 8
_TIMEOUT_SECONDS = 2


def serve(stack: Stack, host: str, port: int, on_listening: Callable[[str], None]) -> None:
    """Until the process is told to end. While the store is down or empty, requests get 503."""
    settings = stack.project.settings
    token = read_secret(settings.serve_token).strip()
    server.check_exposure(host, token)
    if not stack.endpoints.is_own(ONLINE):
        stack.up({ONLINE})
    connect = partial(
        Client,
        reader_address(stack),
        settings.schema,
        connections=_CONNECTIONS,
        timeout=_TIMEOUT_SECONDS,
    )
    routes = map_routes(LiveMap(stack.project, feed_troubles))
    server.run(build_app(connect, token, routes), host, port, on_listening)


def serve_beside(stack: Stack) -> str:
    """On loopback, until this process ends. Returns the address once it listens."""
    listening: Future[str] = Future()

    def run() -> None:
        try:
            serve(stack, "127.0.0.1", choose_port(_USUAL_PORT, []), listening.set_result)
        except BaseException as error:  # whatever it is, or the caller would wait for ever
            listening.set_exception(error)

    Thread(target=run, daemon=True).start()
    return listening.result()
