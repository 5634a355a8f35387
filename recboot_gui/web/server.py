"""The routes, and a refusal that names its cause for every bad request."""

import gzip
from typing import Annotated, Any

from fastapi import FastAPI, HTTPException, Query, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.middleware.cors import CORSMiddleware
from fastapi.responses import HTMLResponse, JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from recboot_gui.core.errors import DataError
from recboot_gui.core.version import __version__
from recboot_gui.interview.model import Model
from recboot_gui.web.messages import (
    LONGEST_SEARCH,
    MOST_BYTES,
    MOST_LISTED,
    About,
    Health,
    Item,
    Next,
    Problem,
    SoFar,
)
from recboot_gui.web.service import Service

_LONGEST_PROBLEM = 1000
_REFUSALS: dict[int | str, dict[str, Any]] = {
    422: {"model": Problem, "description": "An unknown id, a wrong type or a value past a limit."}
}
_BODY_REFUSALS = _REFUSALS | {
    400: {"model": Problem, "description": "The body is not JSON."},
    413: {"model": Problem, "description": f"The body is over {MOST_BYTES:,} bytes."},
    415: {"model": Problem, "description": "The Content-Type is not application/json."},
}


def create_app(model: Model, page: bytes, origin: str | None = None) -> FastAPI:
    """`page` is the HTML for `/`. Scripts of `origin` may call the server from a browser."""
    service, packed = Service(model), gzip.compress(page, 6)
    # The interactive docs would load their scripts from another host.
    app = FastAPI(title="RecBoot", version=__version__, docs_url=None, redoc_url=None)
    app.add_middleware(_limit_body)
    if origin:
        app.add_middleware(CORSMiddleware, allow_origins=[origin], allow_methods=["GET", "POST"])
    app.exception_handler(RequestValidationError)(_refuse_shape)
    app.exception_handler(DataError)(_refuse_content)

    # The work is short and all computing, so threads would only add to it.
    @app.post("/interview", responses=_BODY_REFUSALS)
    async def interview(said: SoFar) -> Next:
        """Replay the answers so far, and return the next page and the list."""
        return service.next(said)

    @app.get("/search", responses=_REFUSALS)
    async def search(
        q: Annotated[str, Query(max_length=LONGEST_SEARCH)],
        count: Annotated[int, Query(ge=0, le=MOST_LISTED)] = 10,
    ) -> list[Item]:
        """Find items by title, creator, topic or id."""
        return service.search(q, count)

    @app.get("/model")
    async def about() -> About:
        """What the interview takes: topics, attributes and the rating scale."""
        return service.about()

    @app.get("/health")
    async def health() -> Health:
        return Health(status="ok", version=__version__)

    @app.api_route("/", methods=["GET", "HEAD"], include_in_schema=False)
    async def home(request: Request) -> Response:
        headers = {"Vary": "Accept-Encoding"}
        if "gzip" in request.headers.get("accept-encoding", ""):
            return HTMLResponse(packed, headers=headers | {"Content-Encoding": "gzip"})
        return HTMLResponse(page, headers=headers)

    return app


def _limit_body(app: ASGIApp) -> ASGIApp:
    """Middleware that refuses a request once its body passes the size limit.

    Starlette's own limit answers in plain text, and does not say what the limit is.
    """

    async def limited(scope: Scope, receive: Receive, send: Send) -> None:
        size = 0

        async def counted() -> Message:
            nonlocal size
            message = await receive()
            size += len(message.get("body", b""))
            if size > MOST_BYTES:
                raise HTTPException(413, f"The body is larger than {MOST_BYTES:,} bytes.")
            return message

        await app(scope, counted, send)

    return limited


async def _refuse_shape(_: Request, error: RequestValidationError) -> Response:
    first = error.errors()[0]
    if isinstance(error.body, bytes):
        return _problem(415, "Send the body with Content-Type: application/json.")
    if first["type"] == "json_invalid":
        cause = f"{first['ctx']['error']} at character {first['loc'][-1]}"
        return _problem(400, f"The body is not JSON: {cause}.")
    field = ".".join(map(str, first["loc"][1:] or first["loc"]))
    return _problem(422, f"{field:.100}: {first['msg'].removeprefix('Value error, ')}.")


async def _refuse_content(_: Request, error: DataError) -> Response:
    return _problem(422, str(error))


def _problem(status: int, cause: str) -> Response:
    # It may quote the request, and JSON can spell half a character, which UTF-8 cannot.
    detail = cause[:_LONGEST_PROBLEM].encode(errors="replace").decode()
    return JSONResponse({"detail": detail}, status)
