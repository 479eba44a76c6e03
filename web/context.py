"""What routes depend on: the database, the settings, and the types of path parameters."""

from collections.abc import Iterator
from typing import Annotated

from fastapi import Depends, Path, Request
from sqlalchemy.orm import Session

from tracker.settings import Settings
from tracker.store.database import Database


async def _database(request: Request) -> Database:
    database: Database = request.app.state.database
    return database


async def _settings(request: Request) -> Settings:
    settings: Settings = request.app.state.settings
    return settings


Db = Annotated[Database, Depends(_database)]
Configured = Annotated[Settings, Depends(_settings)]


def _reading(database: Db) -> Iterator[Session]:
    with database.read() as session:
        yield session


Reading = Annotated[Session, Depends(_reading)]
MAX_ID = 2**31 - 1
Id = Annotated[int, Path(ge=0, le=MAX_ID)]
ShaInPath = Annotated[str, Path(pattern="^[0-9a-fA-F]{7,64}$")]
