"""Many rows or keys in one statement. SQLAlchemy's own way spends more on each than the database does."""

import functools
import itertools
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from sqlalchemy import ARRAY, JSON, Connection, Dialect, Executable, Table, bindparam
from sqlalchemy.exc import DBAPIError
from sqlalchemy.ext.compiler import compiles
from sqlalchemy.orm import QueryableAttribute, Session
from sqlalchemy.sql.compiler import SQLCompiler
from sqlalchemy.sql.functions import FunctionElement

from tracker.store.columns import Row

_ROWS_AT_ONCE = 2000


class _Among(FunctionElement[bool]):
    inherit_cache = True


@compiles(_Among, "postgresql")
def _in_array(among: _Among, compiler: SQLCompiler, **options: Any) -> str:
    return "{} = ANY({})".format(*(compiler.process(each, **options) for each in among.clauses))


@compiles(_Among)
def _in_json(among: _Among, compiler: SQLCompiler, **options: Any) -> str:
    parts = (compiler.process(each, **options) for each in among.clauses)
    return "{} IN (SELECT value FROM json_each({}))".format(*parts)


def among(column: QueryableAttribute[Any], values: Iterable[Any] | str) -> _Among:
    """`IN`, for any number of values of an indexed column. A text names the parameter that will give them."""
    kind = JSON().with_variant(ARRAY(column.type), "postgresql")
    if isinstance(values, str):
        return _Among(column, bindparam(values, type_=kind))
    return _Among(column, bindparam(None, list(values), kind))


def plain(session: Session, query: Executable, given: Mapping[str, Any] | None = None) -> list[Any]:
    """The driver's own tuples, for many rows of numbers and text."""
    with session.connection().execute(query, given) as result:
        return list(result.cursor.fetchall())


def insert_all(session: Session, kind: type[Row], columns: Mapping[str, Sequence[Any]], **same: Any) -> None:
    """`columns` has each row's value, and `same` what all rows share. Defaults are not applied."""
    if not (count := len(next(iter(columns.values())))):
        return
    connection, table = session.connection(), Row.metadata.tables[kind.__tablename__]
    target, converters = _target(connection.dialect, table, (*columns, *same))
    values: list[Iterable[Any]] = []
    for name, convert in converters.items():
        if name in same:
            values.append(itertools.repeat(convert(same[name]) if convert else same[name], count))
        else:
            values.append(map(convert, columns[name]) if convert else columns[name])
    rows = zip(*values, strict=True)
    if connection.dialect.name == "postgresql":
        _copy(connection, f"COPY {target} FROM STDIN", rows)
        return
    while part := list(itertools.islice(rows, _ROWS_AT_ONCE)):
        connection.exec_driver_sql(f"INSERT INTO {target} VALUES ({', '.join('?' * len(values))})", part)


@functools.lru_cache(32)
def _target(dialect: Dialect, table: Table, names: tuple[str, ...]) -> tuple[str, dict[str, Any]]:
    """The table and its columns in SQL, and what turns each column's values into the driver's."""
    quoted = ", ".join(map(dialect.identifier_preparer.quote, names))
    converters = {name: table.c[name].type.dialect_impl(dialect).bind_processor(dialect) for name in names}
    return f"{table.name} ({quoted})", converters


def _copy(connection: Connection, statement: str, rows: Iterable[tuple[Any, ...]]) -> None:
    driver: Any = connection.connection.driver_connection
    failure = connection.dialect.loaded_dbapi.Error
    try:
        with driver.cursor() as cursor, cursor.copy(statement) as copy:
            for row in rows:
                copy.write_row(row)
    except failure as error:
        # SQLAlchemy does this for the statements that go through it.
        if driver.broken:
            connection.invalidate(error)
        raise DBAPIError.instance(
            statement, None, error, failure, connection_invalidated=driver.broken
        ) from error
