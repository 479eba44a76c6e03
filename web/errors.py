"""Turns refusals into responses: JSON with a `detail` for the API, a page for people."""

import logging

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from starlette.exceptions import HTTPException

from tracker.errors import InputError
from tracker.git import without_credentials
from tracker.store.outages import Outage
from tracker.workflows.errors import Conflict, NotFound
from web.pages.rendering import render

MAX_DETAIL = 2000


def _invalid(request: Request, error: RequestValidationError) -> str:
    """Name the first bad field. FastAPI's own answer echoes the input, which may be huge, or NaN."""
    first, *others = error.errors()
    if first["type"] == "json_invalid":
        return f"the body is not valid JSON: {first['ctx']['error']} at character {first['loc'][1]}"
    if first["loc"] == ("body",) and "json" not in request.headers.get("content-type", ""):
        return "send a JSON body, with Content-Type: application/json"
    place = ".".join(map(str, first["loc"][1:])) or "body"
    more = f" (and {len(others):,} more)" if others else ""
    return f"{place}: {first['msg'].removeprefix('Value error, ')}{more}"


def _respond(request: Request, error: Exception) -> Response:
    headers = None
    match error:
        case HTTPException():
            status, detail, headers = error.status_code, error.detail, error.headers
        case RequestValidationError():
            status, detail = 422, _invalid(request, error)
        case InputError():
            status, detail = {NotFound: 404, Conflict: 409}.get(type(error), 422), str(error)
        case Outage():
            logging.getLogger("laptime").warning("%s", error)
            status, detail, headers = 507 if error.full else 503, error.advice, {"Retry-After": "2"}
        case _:
            status, detail = 500, "the server failed; its log has the details"
    detail = without_credentials(detail)[:MAX_DETAIL].encode(errors="replace").decode()
    if request.method != "GET" or request.url.path.startswith(("/api/", "/healthz", "/readyz", "/metrics")):
        return JSONResponse({"detail": detail}, status, headers)
    if status == 401:
        page = render(request, "sign_in.html", status, next="", needed=True)
    else:
        page = render(request, "error.html", status, detail=detail)
    page.headers.update(headers or {})
    return page


def install(app: FastAPI) -> None:
    for kind in (HTTPException, RequestValidationError, InputError, Outage, Exception):
        app.add_exception_handler(kind, _respond)
