"""Which token may do what. Each dependency yields the token's project."""

from collections.abc import Callable
from typing import Annotated

from fastapi import Depends, HTTPException, Request
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer

from tracker.store import projects
from tracker.store.models import ProjectRow, Scope
from web.context import Db

Bearer = Annotated[HTTPAuthorizationCredentials | None, Depends(HTTPBearer(auto_error=False))]


def _allowing(*scopes: Scope) -> Callable[..., ProjectRow]:
    def check(request: Request, database: Db, bearer: Bearer) -> ProjectRow:
        with database.read() as session:
            token = projects.find_token(session, bearer.credentials) if bearer else None
        if token is None:
            detail = "the token is unknown" if bearer else "send a token as Authorization: Bearer TOKEN"
            raise HTTPException(401, detail, {"WWW-Authenticate": "Bearer"})
        if request.path_params.get("project", token.project.name) != token.project.name:
            raise HTTPException(403, f"the token is for the project {token.project.name!r}")
        if token.scope not in (*scopes, Scope.ADMIN):
            raise HTTPException(403, f"this needs a token with scope {scopes[0]}, not {token.scope}")
        return token.project

    return check


Readable = Annotated[ProjectRow, Depends(_allowing(Scope.READ, Scope.WRITE))]
Writable = Annotated[ProjectRow, Depends(_allowing(Scope.WRITE))]
Served = Annotated[ProjectRow, Depends(_allowing(Scope.AGENT))]
