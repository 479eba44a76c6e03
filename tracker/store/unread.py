"""Queries for the uploaded runs that the detector has yet to see."""

from collections.abc import Sequence
from typing import NamedTuple

from sqlalchemy import select, update
from sqlalchemy.orm import Session, aliased

from tracker.store.models import CommitRow, ResultRow, RunRow, SeriesRow


class Unread(NamedTuple):
    """Runs of one testbed, from a position on, and their series."""

    project_id: int
    position: int
    run_ids: list[int]
    series_ids: Sequence[int]


def unread(session: Session, reach: int, fewest: int) -> Unread | None:
    """The run that has waited longest, and those of its testbed up to `reach` commits later.

    Series with under `fewest` results are left out.
    """
    waiting = select(RunRow.id, RunRow.project_id, RunRow.testbed_id, CommitRow.position).join(CommitRow)
    waiting = waiting.where(RunRow.unread.is_(True), CommitRow.position.is_not(None)).order_by(RunRow.id)
    if (first := session.execute(waiting.limit(1)).first()) is None:
        return None
    near = CommitRow.position.between(first.position, first.position + reach - 1)
    run_ids = list(session.scalars(waiting.where(RunRow.testbed_id == first.testbed_id, near).limit(reach)))
    other = aliased(ResultRow)
    enough = select(other.run_id).where(other.series_id == ResultRow.series_id).offset(fewest - 1).limit(1)
    touched = select(ResultRow.series_id).where(ResultRow.run_id.in_(run_ids)).distinct()
    series_ids = session.scalars(touched.where(enough.scalar_subquery().is_not(None))).all()
    return Unread(first.project_id, first.position, run_ids, sorted(series_ids))


def series(session: Session, series_ids: Sequence[int]) -> Sequence[SeriesRow]:
    return session.scalars(select(SeriesRow).where(SeriesRow.id.in_(series_ids)).order_by(SeriesRow.id)).all()


def mark_read(session: Session, run_ids: Sequence[int]) -> None:
    session.execute(update(RunRow).where(RunRow.id.in_(run_ids)).values(unread=False))
