"""A script's valid upload is authorised, read and stored in one visit to a thread.

FastAPI's dependencies and their visits would be a third of what a small upload costs. Whatever is
refused, or comes from a browser, goes the usual way, and so gets the usual answer.
"""

from collections.abc import Callable, Coroutine
from typing import Any

from fastapi import HTTPException, Request, Response
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import JSONResponse
from fastapi.routing import APIRoute
from pydantic import TypeAdapter
from pydantic_core import from_json
from starlette.requests import ClientDisconnect

from tracker.schema.basics import Name
from tracker.schema.results import Run
from tracker.store.models import Scope
from tracker.workflows import uploads
from web.api.access import script
from web.context import database_of

_NAME = TypeAdapter(Name)


class UploadRoute(APIRoute):
    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        usual = super().get_route_handler()

        async def handle(request: Request) -> Response:
            scheme, _, secret = request.headers.get("authorization", "").partition(" ")
            if scheme == "Bearer" and request.headers.get("content-type") == "application/json":
                try:
                    body = await request.body()
                except ClientDisconnect:
                    raise HTTPException(400, "the body was cut short") from None
                if response := await run_in_threadpool(_stored, request, secret, body):
                    return response
            return await usual(request)

        return handle


def _stored(request: Request, secret: str, body: bytes) -> Response | None:
    database, path = database_of(request), request.path_params
    try:
        token = script(database, secret).require(path["project"], Scope.WRITE)
        name, run = _NAME.validate_python(path["id"]), Run.model_validate(from_json(body))
    except (HTTPException, ValueError):
        return None
    return JSONResponse({"id": name}, 201 if uploads.receive(database, token.project_id, name, run) else 200)
