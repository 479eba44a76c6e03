"""Reads many rows as columns. PostgreSQL packs each into one value, which is less work at both ends."""

from collections.abc import Mapping
from functools import cache
from operator import itemgetter
from typing import Any

import numpy as np
from sqlalchemy import Select, func, literal_column, select
from sqlalchemy.orm import Session

from tracker.store.bulk import plain

Query = Select[*tuple[Any, ...]]
# The function that gives a number's bytes, and their layout.
_NUMBERS: dict[type, tuple[Any, str]] = {int: (func.int4send, ">i4"), float: (func.float8send, ">f8")}


@cache
def _packing(query: Query) -> Query:
    packed = (
        func.string_agg(column, literal_column("' '"))
        if column.type.python_type is str
        else func.string_agg(_NUMBERS[column.type.python_type][0](column), literal_column("''"))
        for column in query.subquery().c
    )
    return select(*packed).execution_options(binary=True)


def _unpacked(packed: Any, kind: type) -> list[Any]:
    if packed is None:
        return []
    if kind is str:
        return str(packed).split(" ")
    numbers: list[Any] = np.frombuffer(packed, _NUMBERS[kind][1]).tolist()
    return numbers


def read(session: Session, query: Query, given: Mapping[str, Any]) -> list[list[Any]]:
    """For a query that is built once, of 32-bit integers, doubles and single words, none of them null."""
    kinds = [column.type.python_type for column in query.selected_columns]
    if session.get_bind().dialect.name == "postgresql":
        return list(map(_unpacked, plain(session, _packing(query), given)[0], kinds))
    rows = plain(session, query, given)
    return [list(map(itemgetter(at), rows)) for at in range(len(kinds))]
