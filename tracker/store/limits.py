"""Limits that a planner can see."""

from sqlalchemy import ColumnElement, Integer, literal_column


def constant(count: int) -> ColumnElement[int]:
    """Written into the statement. Given a parameter, a prepared plan expects a tenth of all rows."""
    return literal_column(f"{count:d}", Integer)
