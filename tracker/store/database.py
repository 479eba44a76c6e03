"""Opens the database, migrates it, and lends transactions."""

import sqlite3
from contextlib import AbstractContextManager
from pathlib import Path

from alembic import command
from alembic.config import Config
from alembic.util import CommandError
from sqlalchemy import URL, Connection, Engine, create_engine, event, func, make_url, select
from sqlalchemy.exc import ArgumentError, DBAPIError
from sqlalchemy.orm import Session, sessionmaker
from tenacity import retry, retry_if_exception, stop_after_delay, wait_random

from tracker.errors import InputError
from tracker.shipped import shipped

BUSY_SECONDS = 30
# The key of the advisory lock under which one process at a time migrates.
_MIGRATING = 0x6C617074


class Database:
    """A database at the newest schema."""

    def __init__(self, url: str) -> None:
        self.engine = _engine(url)
        writer = self.engine.execution_options(writes=True)
        self._readers = sessionmaker(self.engine, expire_on_commit=False)
        self._writers = sessionmaker(writer, expire_on_commit=False)
        try:
            with writer.begin() as connection:
                _migrate(connection)
        except DBAPIError as error:
            raise InputError(f"cannot open the database {self}: {cause(error)}") from None
        except CommandError as error:
            raise InputError(f"the database {self} is from a newer Laptime ({error})") from None

    def __str__(self) -> str:
        """The URL without a password, which may also stand in its query."""
        return str(self.engine.url.set(query={}))

    def read(self) -> AbstractContextManager[Session]:
        return self._readers()

    def write(self) -> AbstractContextManager[Session]:
        """A transaction that commits when its block ends, and rolls back on an exception."""
        return self._writers.begin()


def cause(error: DBAPIError) -> str:
    """The driver's own first line, without the statement and its values."""
    return str(error.orig).strip().partition("\n")[0]


def _migrate(connection: Connection) -> None:
    if connection.dialect.name == "postgresql":
        connection.execute(select(func.pg_advisory_xact_lock(_MIGRATING)))
        # A migration that waits for a table would hold up every query behind it.
        connection.exec_driver_sql(f"SET LOCAL lock_timeout = '{BUSY_SECONDS}s'")
    command.upgrade(alembic_config(connection), "head")


def alembic_config(connection: Connection) -> Config:
    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(shipped("migrations")).replace("%", "%%"))
    return config


def _engine(text: str) -> Engine:
    try:
        url = make_url(text)
        if url.get_backend_name() in ("postgres", "postgresql"):
            return _postgresql(url)
        if url.get_backend_name() != "sqlite":
            raise InputError("the database URL is not valid: it must start with sqlite:// or postgresql://")
        if not url.database or url.database == ":memory:":
            raise InputError("the database must be a file, such as sqlite:///laptime.db")
        file = Path(url.database).expanduser()
        file.parent.mkdir(parents=True, exist_ok=True)
        # With a bounded pool, requests that wait for a connection can starve its holders of threads.
        engine = create_engine(
            url.set(database=str(file)), connect_args={"timeout": BUSY_SECONDS}, max_overflow=-1
        )
    except (ArgumentError, ValueError):
        raise InputError("the database URL is not valid; write it like sqlite:///laptime.db") from None
    except OSError as error:
        raise InputError(f"cannot create the database's folder: {error}") from None
    event.listen(engine, "connect", _prepare_sqlite)
    event.listen(engine, "begin", _begin_sqlite)
    return engine


def _postgresql(url: URL) -> Engine:
    url = url.set(drivername="postgresql+psycopg", query={"connect_timeout": "10", **url.query})
    return create_engine(url, pool_pre_ping=True, max_overflow=-1)


# The switch to WAL ignores the busy time-out when two processes create the file at once.
@retry(
    retry=retry_if_exception(lambda error: getattr(error, "sqlite_errorcode", 0) == sqlite3.SQLITE_BUSY),
    stop=stop_after_delay(BUSY_SECONDS),
    wait=wait_random(0, 0.1),
    reraise=True,
)
def _prepare_sqlite(connection: sqlite3.Connection, _record: object) -> None:
    connection.isolation_level = None
    for pragma in ("journal_mode = WAL", "synchronous = FULL", "foreign_keys = ON"):
        connection.execute(f"PRAGMA {pragma}")


def _begin_sqlite(connection: Connection) -> None:
    # A writer that began as a reader would fail, not wait, when another got in first.
    writes = connection.get_execution_options().get("writes")
    connection.exec_driver_sql("BEGIN IMMEDIATE" if writes else "BEGIN")
