"""The routes."""

import asyncio
from collections.abc import Callable, Sequence
from functools import cache
from typing import Any

from fastapi import FastAPI, Request, Response
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest
from pydantic import ValidationError
from pydantic_core import to_json
from starlette.exceptions import HTTPException
from starlette.routing import Route

from hexlake import __version__
from hexlake.base.request_bodies import read_body
from hexlake.online import Client, OnlineStoreError, Status
from hexlake.serving.api import messages
from hexlake.serving.api.access import Guard
from hexlake.serving.api.messages import (
    MOST_BODY_BYTES,
    MOST_PLACES,
    Answer,
    Answers,
    Failure,
    Health,
    Lookup,
    Lookups,
)
from hexlake.serving.api.metrics import Metrics, Stopwatch

_SECONDS_WITH_WAITING = 3

_FAILURES: dict[int | str, dict[str, Any]] = {
    code: {"model": Failure, "description": meaning}
    for code, meaning in {
        400: "The body is no JSON, or a cell is none of this resolution.",
        401: "The bearer token is missing or wrong.",
        403: "A server without a token was called by another name than localhost.",
        413: f"The body has more than {MOST_BODY_BYTES:,} bytes or {MOST_PLACES:,} places.",
        422: "A parameter is missing, unknown or out of range.",
        503: "The online store does not answer.",
    }.items()
}

# The routes read their requests themselves. One can then stop at the limit, and for the other,
# FastAPI would take longer than the lookup.
_DESCRIBED_QUERY = {
    "parameters": [
        {"name": name, "in": "query", "schema": schema}
        for name, schema in Lookup.model_json_schema()["properties"].items()
    ]
}
_BODY = Lookups.model_json_schema()
_BODY["properties"]["requests"]["items"] = _BODY.pop("$defs")["Lookup"]
_DESCRIBED_BODY = {
    "requestBody": {"required": True, "content": {"application/json": {"schema": _BODY}}}
}


def build_app(connect: Callable[[], Client], token: str, map_routes: Sequence[Route]) -> FastAPI:
    """It connects at the first request that finds the store, so it may start before that."""
    client = cache(connect)
    metrics = Metrics(lambda: client().served())
    # The pages that show the specification would load their scripts from other hosts.
    app = FastAPI(title="Hexlake", version=__version__, docs_url=None, redoc_url=None)
    app.add_middleware(Guard, token=token)
    app.add_middleware(Stopwatch, metrics=metrics)
    for kind in (HTTPException, ValidationError, OnlineStoreError):
        app.add_exception_handler(kind, _failure)

    def answers(lookups: Sequence[Lookup]) -> list[Answer]:
        places, products = [each.place for each in lookups], [each.product for each in lookups]
        try:
            found = client().lookup_many(places, products)
        except ValueError as error:
            raise HTTPException(400, str(error)) from error
        metrics.count(found)
        return list(map(messages.answer, found))

    @app.get(
        "/v1/features", response_model=Answer, responses=_FAILURES, openapi_extra=_DESCRIBED_QUERY
    )
    async def look_up(request: Request) -> Response:
        """The newest features of one place."""
        given = request.query_params
        if len(given.multi_items()) > len(given):
            raise HTTPException(422, "Give each parameter once. POST takes several places.")
        lookup = Lookup.model_validate(dict(given))
        return await _in_thread(lambda: _json(answers([lookup])[0]))

    @app.post(
        "/v1/features", response_model=Answers, responses=_FAILURES, openapi_extra=_DESCRIBED_BODY
    )
    async def look_up_many(request: Request) -> Response:
        """Those of several places, in their order and all of one minute."""
        if request.query_params:
            raise HTTPException(422, "POST takes no parameters. Give each request its product.")
        body = await read_body(request, MOST_BODY_BYTES)
        return await _in_thread(lambda: _json({"results": answers(_lookups_in(body))}))

    @app.get("/health", response_model=Health, responses={503: {"model": Health | Failure}})
    def health() -> Response:
        """Whether every side that has had events has a minute that has not expired."""
        served = client().served()
        is_fresh = bool(served) and all(s.status is not Status.EXPIRED for s in served.values())
        sides = {name: messages.served_minute(side) for name, side in served.items()}
        return _json(Health(is_fresh=is_fresh, sides=sides), 200 if is_fresh else 503)

    @app.get("/metrics", response_class=Response)
    def show_metrics() -> Response:
        """For Prometheus."""
        return Response(generate_latest(metrics.registry), media_type=CONTENT_TYPE_LATEST)

    app.router.routes.extend(map_routes)
    specification = app.openapi()
    specification["components"]["securitySchemes"] = {"token": {"type": "http", "scheme": "bearer"}}
    specification["security"] = [{"token": []}, *[{}] * (not token)]
    return app


async def _in_thread(answer: Callable[[], Response]) -> Response:
    """Requests must not pile up behind threads that wait for a store which hangs."""
    try:
        async with asyncio.timeout(_SECONDS_WITH_WAITING):
            return await asyncio.to_thread(answer)
    except TimeoutError:
        raise HTTPException(503, "The online store did not answer in time.") from None


def _lookups_in(body: bytes) -> list[Lookup]:
    try:
        return Lookups.model_validate_json(body, strict=True).requests
    except ValidationError as error:
        kinds = {problem["type"] for problem in error.errors()}
        if "too_long" in kinds:
            raise HTTPException(413, f"A request may have up to {MOST_PLACES:,} places.") from None
        code = 400 if "json_invalid" in kinds else 422
        raise HTTPException(code, messages.first_problem(error.errors(), Lookups)) from None


async def _failure(_: Request, error: Exception) -> Response:
    if isinstance(error, HTTPException):
        response = _json(Failure(error=error.detail), error.status_code)
        response.headers.update(error.headers or {})
        return response
    if isinstance(error, ValidationError):
        return _json(Failure(error=messages.first_problem(error.errors(), Lookup)), 422)
    return _json(Failure(error=str(error).replace("\n", " ")), 503)


def _json(content: object, code: int = 200) -> Response:
    """Without FastAPI's check of each value, which would take longer than the lookup."""
    return Response(to_json(content), code, media_type="application/json")
