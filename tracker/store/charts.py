"""Queries for charts. They read bare columns, since a history can have 10,000 points."""

from collections.abc import Collection, Sequence
from typing import Any, NamedTuple

from sqlalchemy import select
from sqlalchemy.orm import Session

from tracker.store import bulk
from tracker.store.models import CommitRow, ResultRow, RunRow, SeriesRow, TestbedRow


class Points(NamedTuple):
    """Columns, with one entry for each run, in ancestry order."""

    positions: Sequence[int] = ()
    commits: Sequence[str] = ()
    values: Sequence[float] = ()
    runs: Sequence[int] = ()
    environments: Sequence[int] = ()


def points(session: Session, series_id: int, before: int | None, limit: int) -> Points:
    """The newest on the branch, or the newest before a position."""
    query = (
        select(
            CommitRow.position, CommitRow.sha, ResultRow.value, ResultRow.run_id, ResultRow.environment_sum
        )
        .join_from(ResultRow, CommitRow, CommitRow.id == ResultRow.commit_id)
        .where(ResultRow.series_id == series_id)
        .where(CommitRow.position.is_not(None) if before is None else CommitRow.position < before)
        .order_by(CommitRow.position.desc(), ResultRow.run_id.desc())
    )
    rows: list[Any] = []
    # An alert's short chart is nearly always within twice as many commits, which spares reading the rest.
    if before is not None and before > 2 * limit:
        rows = bulk.plain(session, query.where(CommitRow.position >= before - 2 * limit).limit(limit))
    if len(rows) < limit:
        rows = bulk.plain(session, query.limit(limit))
    return Points(*zip(*rows[::-1], strict=True))


def environments(session: Session, run_ids: Collection[int]) -> dict[int, dict[str, Any]]:
    query = select(RunRow.id, RunRow.header["environment"]).where(RunRow.id.in_(run_ids))
    return dict(session.execute(query).all())


def titles(session: Session, project_id: int, positions: range) -> dict[int | None, tuple[str, str]]:
    """The title and author of the commit at each position."""
    query = select(CommitRow.position, CommitRow.title, CommitRow.author).filter_by(project_id=project_id)
    query = query.where(CommitRow.position.between(positions.start, positions.stop - 1))
    return {position: (title, author) for position, title, author in session.execute(query)}


def elsewhere(session: Session, series: SeriesRow) -> Sequence[SeriesRow]:
    """The same series on the project's other testbeds."""
    others = select(TestbedRow.id).filter_by(project_id=series.testbed.project_id)
    query = select(SeriesRow).filter_by(digest=series.digest, unit=series.unit)
    query = query.where(SeriesRow.testbed_id.in_(others), SeriesRow.id != series.id)
    return session.scalars(query.order_by(SeriesRow.id)).all()
