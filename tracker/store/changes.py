"""Queries for changes in histories, and for the uploaded points that they are found in."""

from collections.abc import Sequence
from typing import NamedTuple

from sqlalchemy import select
from sqlalchemy.orm import Session

from tracker.store.models import AlertRow, ChangeRow, CommitRow, JobRow, ResultRow, RunRow, SeriesRow

_ON_BRANCH = CommitRow.position.is_not(None)


class Point(NamedTuple):
    """A commit's uploaded values, and its latest run."""

    position: int
    commit_id: int
    run_id: int
    values: list[float]


def points(
    session: Session, series: SeriesRow, position: int, before: int, after: int
) -> tuple[list[Point], list[Point]]:
    """Up to so many measured commits before a position, and from it on, in ancestry order."""
    uploaded = select(RunRow.id, ResultRow.value).select_from(RunRow).join(ResultRow)
    uploaded = uploaded.where(ResultRow.series_id == series.id, RunRow.uploaded)
    # A result that did not gate, such as that of a serving run that lost requests, may look too fast.
    uploaded = uploaded.where(ResultRow.gates) if series.gates else uploaded
    measured = select(CommitRow.id, CommitRow.position).filter_by(project_id=series.testbed.project_id)
    measured = measured.where(uploaded.where(RunRow.commit_id == CommitRow.id).exists())

    def side(later: bool) -> list[Point]:
        query = measured.where(CommitRow.position >= position if later else CommitRow.position < position)
        query = query.order_by(CommitRow.position if later else CommitRow.position.desc())
        places = dict(session.execute(query.limit(after if later else before)).all())
        rows = uploaded.add_columns(RunRow.commit_id).where(RunRow.commit_id.in_(places)).order_by(RunRow.id)
        found: dict[int, Point] = {}
        for run_id, value, commit_id in session.execute(rows):
            repeats = found[commit_id].values if commit_id in found else []
            found[commit_id] = Point(places[commit_id] or 0, commit_id, run_id, [*repeats, value])
        return sorted(found.values())

    return side(later=False), side(later=True)


def of_series(session: Session, series_id: int, limit: int | None = None) -> Sequence[ChangeRow]:
    """The newest changes on the branch, in ancestry order."""
    query = select(ChangeRow).filter_by(series_id=series_id).join(ChangeRow.commit).where(_ON_BRANCH)
    return session.scalars(query.order_by(CommitRow.position.desc(), ChangeRow.id).limit(limit)).all()[::-1]


def of_alert(session: Session, alert: AlertRow) -> list[ChangeRow]:
    """Worst first."""
    found = session.scalars(select(ChangeRow).filter_by(alert_id=alert.id).order_by(ChangeRow.id))
    return sorted(found, key=lambda row: (not row.worse, (row.ratio or 0) * (-1 if row.worse else 1)))


def of_job(session: Session, job: JobRow) -> Sequence[ChangeRow]:
    return session.scalars(select(ChangeRow).filter_by(job_id=job.id)).all()
