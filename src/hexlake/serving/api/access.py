"""Who may ask: whoever has the token, or without one, whoever reaches the loopback address."""

from hmac import compare_digest
from ipaddress import ip_address

from starlette.datastructures import Headers
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Receive, Scope, Send

# A balancer asks for this, and has no token. The map's page holds no data, and asks for the token.
_OPEN_PATHS = {"/health", "/"}


def is_loopback(host: str) -> bool:
    try:
        return host.lower() == "localhost" or ip_address(host).is_loopback
    except ValueError:
        return False


class Guard:
    def __init__(self, app: ASGIApp, token: str) -> None:
        self._app, self._token = app, token.encode()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        refusal = None if scope["path"] in _OPEN_PATHS else self._refusal(Headers(scope=scope))
        await (refusal or self._app)(scope, receive, send)

    def _refusal(self, headers: Headers) -> JSONResponse | None:
        if self._token:
            scheme, _, given = headers.get("authorization", "").partition(" ")
            if scheme.lower() == "bearer" and compare_digest(given.strip().encode(), self._token):
                return None
            advice = "The token is wrong." if given else "Send `Authorization: Bearer TOKEN`."
            return JSONResponse({"error": advice}, 401, {"WWW-Authenticate": "Bearer"})
        # A web page could have a name of its own resolve to this machine, and read the answers.
        if is_loopback(_without_port(headers.get("host", "localhost"))):
            return None
        advice = "Without a serve_token, this server answers only to localhost or its address."
        return JSONResponse({"error": advice}, 403)


def _without_port(host: str) -> str:
    return host[1:].partition("]")[0] if host.startswith("[") else host.partition(":")[0]
