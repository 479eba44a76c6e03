"""Inserts many rows at once. SQLAlchemy's own way spends more on each row than the database does."""

import itertools
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from sqlalchemy import bindparam, insert
from sqlalchemy.orm import Session

from tracker.store.columns import Row


def insert_all(session: Session, kind: type[Row], columns: Mapping[str, Sequence[Any]], **same: Any) -> None:
    """`columns` has each row's value, and `same` what all rows share. Defaults are not applied."""
    if not (count := len(next(iter(columns.values())))):
        return
    connection, table = session.connection(), Row.metadata.tables[kind.__tablename__]
    dialect = connection.dialect
    values: dict[str, Iterable[Any]] = {}
    for name in (*columns, *same):
        convert = table.c[name].type.dialect_impl(dialect).bind_processor(dialect)
        if name in same:
            values[name] = itertools.repeat(convert(same[name]) if convert else same[name], count)
        else:
            values[name] = map(convert, columns[name]) if convert else columns[name]
    statement = (
        insert(table).inline().values({name: bindparam(name) for name in values}).compile(dialect=dialect)
    )
    order = statement.positiontup or list(values)
    rows = list(zip(*(values[name] for name in order), strict=True))
    named = rows if dialect.positional else [dict(zip(order, row, strict=True)) for row in rows]
    connection.exec_driver_sql(str(statement), named)
