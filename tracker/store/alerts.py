"""Queries for alerts and the series that they moved."""

from collections.abc import Sequence
from typing import Literal

from sqlalchemy import ColumnElement, func, select
from sqlalchemy.orm import Session, aliased

from tracker.schema.comparisons import Verdict
from tracker.store.models import AlertKind, AlertRow, ChangeRow, CommitRow, MoveRow, OutcomeRow, Standing

Tray = Literal["open", "fixed", "improvements", "withdrawn", "dropped"]

_ON_BRANCH = CommitRow.position.is_not(None)
_STANDS = _ON_BRANCH & (AlertRow.standing != Standing.WITHDRAWN)
_REGRESSION = AlertRow.verdict != Verdict.FASTER
_TRAYS: dict[Tray, ColumnElement[bool]] = {
    "open": _STANDS & _REGRESSION & AlertRow.fixed_by_id.is_(None),
    "fixed": _STANDS & AlertRow.fixed_by_id.is_not(None),
    "improvements": _STANDS & ~_REGRESSION,
    "withdrawn": _ON_BRANCH & (AlertRow.standing == Standing.WITHDRAWN),
    "dropped": ~_ON_BRANCH,
}
_WITH_COMMIT = select(AlertRow).join(CommitRow, AlertRow.commit_id == CommitRow.id)


def get(session: Session, project_id: int, alert_id: int) -> AlertRow | None:
    return session.scalar(select(AlertRow).filter_by(project_id=project_id, id=alert_id))


def of_commits(session: Session, commit_ids: Sequence[int]) -> dict[int, AlertRow]:
    query = select(AlertRow).filter_by(kind=AlertKind.COMMIT).where(AlertRow.commit_id.in_(commit_ids))
    return {alert.commit_id: alert for alert in session.scalars(query)}


def overlapping(session: Session, project_id: int, span: range) -> Sequence[AlertRow]:
    """The alerts, other than for drift, that stand and suspect a commit at these positions."""
    first, last = aliased(CommitRow), aliased(CommitRow)
    query = _WITH_COMMIT.outerjoin(first, AlertRow.first_id == first.id).outerjoin(
        last, AlertRow.last_id == last.id
    )
    query = query.where(
        AlertRow.project_id == project_id,
        AlertRow.kind != AlertKind.DRIFT,
        _STANDS,
        func.coalesce(first.position, CommitRow.position) < span.stop,
        func.coalesce(last.position, CommitRow.position) >= span.start,
    )
    return session.scalars(query.order_by(AlertRow.kind, AlertRow.id)).all()


def open_drift(session: Session, origin: CommitRow) -> AlertRow | None:
    """The open alert for the range after an anchor, even if a force push has taken the range's end."""
    query = select(AlertRow).filter_by(kind=AlertKind.DRIFT, fixed_by_id=None).join(ChangeRow)
    return session.scalar(query.where(ChangeRow.base_id == origin.id).limit(1))


def on_branch(session: Session, project_id: int, limit: int) -> Sequence[AlertRow]:
    """The newest alerts, in ancestry order."""
    query = _WITH_COMMIT.where(AlertRow.project_id == project_id, _ON_BRANCH)
    return session.scalars(query.order_by(CommitRow.position.desc()).limit(limit)).all()[::-1]


def in_tray(session: Session, project_id: int, tray: Tray, limit: int) -> Sequence[AlertRow]:
    query = _WITH_COMMIT.where(AlertRow.project_id == project_id, _TRAYS[tray])
    return session.scalars(query.order_by(CommitRow.position.desc(), AlertRow.id).limit(limit)).all()


def counts(session: Session, project_id: int) -> dict[Tray, int]:
    columns = [func.count().filter(condition) for condition in _TRAYS.values()]
    query = _WITH_COMMIT.where(AlertRow.project_id == project_id).with_only_columns(*columns)
    return dict(zip(_TRAYS, session.execute(query).one(), strict=True))


def moves(session: Session, alert: AlertRow) -> Sequence[MoveRow]:
    query = select(MoveRow).filter_by(alert_id=alert.id).order_by(MoveRow.series_id)
    return session.scalars(query).all()


def unsettled_moves(session: Session, project_id: int, position: int) -> Sequence[MoveRow]:
    """The regressions whose fate can change when the branch, or what is known of it, does from here on."""
    fixer = aliased(CommitRow)
    query = (
        select(MoveRow)
        .join(MoveRow.outcome)
        .join(MoveRow.alert)
        .join(AlertRow.commit)
        .outerjoin(fixer, MoveRow.fixed_by_id == fixer.id)
        .where(AlertRow.project_id == project_id, _ON_BRANCH, OutcomeRow.verdict != Verdict.FASTER)
        .where(fixer.position.is_(None) | (fixer.position >= position))
    )
    return session.scalars(query).all()
