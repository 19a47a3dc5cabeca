"""The live map's page, and the routes that it asks. Those are its own, and may change with it."""

import asyncio
from collections.abc import Awaitable, Callable
from functools import cache

from pydantic import BaseModel, ValidationError
from pydantic_core import to_json
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import HTMLResponse, Response
from starlette.routing import Route

from hexlake.base.background import in_background
from hexlake.base.errors import HexlakeError, UsageError
from hexlake.base.request_bodies import read_body
from hexlake.map import questions
from hexlake.map.live import LiveMap
from hexlake.map.page import render_page

# Threads of its own, so that no lookup waits behind the lake.
_THREADS = 3
_SECONDS_WITH_WAITING = 50


class _Nothing(BaseModel):
    pass


def map_routes(live: LiveMap) -> list[Route]:
    threads = asyncio.Semaphore(_THREADS)
    page = cache(lambda: render_page(None))

    async def in_thread(answer: Callable[[], Response]) -> Response:
        try:
            async with asyncio.timeout(_SECONDS_WITH_WAITING), threads:
                return await asyncio.wrap_future(in_background(answer))
        except UsageError as error:
            raise HTTPException(400, str(error)) from error
        except HexlakeError as error:
            raise HTTPException(503, f"The lake cannot be read. {error}") from error
        except TimeoutError:
            raise HTTPException(503, "The lake has not answered in time.") from None
        except asyncio.CancelledError:
            raise HTTPException(503, "The server is ending.") from None

    def answering(
        kind: type[BaseModel], answer: Callable[..., object]
    ) -> Callable[[Request], Awaitable[Response]]:
        async def endpoint(request: Request) -> Response:
            try:
                asked = kind.model_validate_json(await read_body(request, questions.MOST_BYTES))
            except ValidationError as error:
                problem = error.errors()[0]
                place = ".".join(map(str, problem["loc"])) or "The body"
                raise HTTPException(422, f"{place}: {problem['msg']}") from None
            return await in_thread(
                lambda: Response(to_json(answer(asked)), media_type="application/json")
            )

        return endpoint

    async def show_page(_: Request) -> Response:
        return await in_thread(lambda: HTMLResponse(page()))

    return [
        Route("/", show_page),
        Route("/map/news", answering(_Nothing, lambda _: live.news()), methods=["POST"]),
        Route("/map/frame", answering(questions.Frame, live.frame), methods=["POST"]),
        Route("/map/history", answering(questions.History, live.history), methods=["POST"]),
        Route("/map/outlines", answering(questions.Outlines, live.outlines), methods=["POST"]),
    ]
