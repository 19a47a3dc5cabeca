"""Answers lookups over HTTP."""

from collections.abc import Callable
from functools import partial

from hexlake.config.endpoints import ONLINE
from hexlake.config.own_services import read_secret
from hexlake.online import Client
from hexlake.services.online_addresses import reader_address
from hexlake.services.stack import Stack
from hexlake.serving.api import server
from hexlake.serving.api.app import build_app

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
    server.run(build_app(connect, token), host, port, on_listening)
