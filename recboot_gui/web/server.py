"""The FastAPI app: its routes, and error responses that name the cause of a bad request."""

import gzip
import zlib
from typing import Annotated, Any

from fastapi import FastAPI, HTTPException, Query, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.middleware.cors import CORSMiddleware
from fastapi.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from recboot_gui.core.errors import DataError
from recboot_gui.core.version import __version__
from recboot_gui.interview.model import Model
from recboot_gui.kiosk.blind_test import Rival
from recboot_gui.kiosk.settings import KioskSettings
from recboot_gui.web.contents import contents_of
from recboot_gui.web.limits import MAX_BODY_BYTES, MAX_LISTED, MAX_QUERY_LENGTH
from recboot_gui.web.messages import (
    About,
    Health,
    Item,
    Next,
    Problem,
    SoFar,
)
from recboot_gui.web.page import served_page
from recboot_gui.web.service import Service
from recboot_gui.web.visit_log import VisitLog
from recboot_gui.web.visit_routes import visit_routes

_MAX_ERROR_LENGTH = 1000
_ERRORS: dict[int | str, dict[str, Any]] = {
    422: {"model": Problem, "description": "A wrong type, or a value past a limit."}
}
_BODY_ERRORS = _ERRORS | {
    400: {"model": Problem, "description": "The body is not JSON."},
    413: {"model": Problem, "description": f"The body is over {MAX_BODY_BYTES:,} bytes."},
    415: {"model": Problem, "description": "The Content-Type is not application/json."},
}


def create_app(
    model: Model,
    kiosk: KioskSettings | None = None,
    origin: str | None = None,
    log: VisitLog | None = None,
    rival: Rival | None = None,
) -> FastAPI:
    """Build the app. `origin` is allowed by CORS, and hears from the page if it embeds it.

    With a `log`, the page sends it each step. With a `rival` too, it holds a blind test.
    """
    service, kiosk = Service(model), kiosk or KioskSettings()
    contents = contents_of(service.prepared, kiosk, service.described)
    if log:
        contents["visits"] = {"kept": log.kept, "staged": log.to_stage, "blindTest": bool(rival)}
    page = served_page(contents, kiosk, origin)
    compressed = gzip.compress(page, 6, mtime=0)

    # The interactive docs would load their scripts from another host.
    app = FastAPI(title="RecBoot", version=__version__, docs_url=None, redoc_url=None)
    if log:
        app.include_router(visit_routes(service, log, rival))
    app.add_middleware(_limit_body)
    if origin:
        app.add_middleware(CORSMiddleware, allow_origins=[origin], allow_methods=["GET", "POST"])
    app.exception_handler(RequestValidationError)(_handle_validation_error)
    app.exception_handler(DataError)(_handle_data_error)

    # The routes are async to avoid FastAPI's thread pool: their work is short and CPU-bound.
    @app.post("/interview", responses=_BODY_ERRORS)
    async def interview(said: SoFar) -> Next:
        """Replay the answers so far, and return the next page and the list."""
        return service.next(said)

    @app.get("/search", responses=_ERRORS)
    async def search(
        q: Annotated[str, Query(max_length=MAX_QUERY_LENGTH)],
        count: Annotated[int, Query(ge=0, le=MAX_LISTED)] = 10,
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

    @app.get("/picture", response_class=Response, responses={404: {"model": Problem}})
    async def picture(item: str, request: Request) -> Response:
        """An item's picture, as it was read."""
        if not (content := service.picture(item)):
            raise HTTPException(404, "That item has no picture.")
        # A browser tells an image's real format from its bytes, but must not take it for a page.
        return _revalidated(request, content, "image/png", {"X-Content-Type-Options": "nosniff"})

    @app.api_route("/", methods=["GET", "HEAD"], include_in_schema=False)
    async def home(request: Request) -> Response:
        headers = {"Vary": "Accept-Encoding"}
        if "gzip" in request.headers.get("accept-encoding", ""):
            return _revalidated(
                request, compressed, "text/html", headers | {"Content-Encoding": "gzip"}
            )
        return _revalidated(request, page, "text/html", headers)

    return app


def _revalidated(request: Request, content: bytes, kind: str, headers: dict[str, str]) -> Response:
    """Return the content with an ETag, or 304 if the browser has it already."""
    tag = f'"{zlib.crc32(content):08x}-{len(content):x}"'
    headers = headers | {"ETag": tag, "Cache-Control": "no-cache"}
    if tag in request.headers.get("if-none-match", ""):
        return Response(status_code=304, headers=headers)
    return Response(content, headers=headers, media_type=kind)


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
            if size > MAX_BODY_BYTES:
                raise HTTPException(413, f"The body is larger than {MAX_BODY_BYTES:,} bytes.")
            return message

        await app(scope, counted, send)

    return limited


async def _handle_validation_error(_: Request, error: RequestValidationError) -> Response:
    first = error.errors()[0]
    if isinstance(error.body, bytes):
        return _error_response(415, "Send the body with Content-Type: application/json.")
    if first["type"] == "json_invalid":
        cause = f"{first['ctx']['error']} at character {first['loc'][-1]}"
        return _error_response(400, f"The body is not JSON: {cause}.")
    field = ".".join(map(str, first["loc"][1:] or first["loc"]))
    return _error_response(422, f"{field:.100}: {first['msg'].removeprefix('Value error, ')}.")


async def _handle_data_error(_: Request, error: DataError) -> Response:
    return _error_response(422, str(error))


def _error_response(status: int, cause: str) -> Response:
    # The message may quote a lone surrogate from the request, which UTF-8 cannot encode.
    detail = cause[:_MAX_ERROR_LENGTH].encode(errors="replace").decode()
    return JSONResponse({"detail": detail}, status)
