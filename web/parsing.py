"""Routes whose bodies are mostly numbers, which pydantic's parser reads in a third of the usual time."""

from collections.abc import Callable, Coroutine
from typing import Any

from fastapi import Request, Response
from fastapi.routing import APIRoute
from pydantic_core import from_json


class _Request(Request):
    async def json(self) -> Any:
        try:
            return from_json(await self.body())
        except ValueError:
            # So that what is refused, and in which words, is the same on every route.
            return await super().json()


class QuickRoute(APIRoute):
    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        handler = super().get_route_handler()

        async def handle(request: Request) -> Response:
            return await handler(_Request(request.scope, request.receive))

        return handle
