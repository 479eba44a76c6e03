"""Queries that find what a project has already of a ledger's entries."""

from collections.abc import Mapping, Sequence

from sqlalchemy import select, update
from sqlalchemy.orm import Session

from tracker.store.ledger import RESTORED
from tracker.store.models import AlertKind, AlertRow, ChangeRow, CommitRow, ComparisonRow, JobRow, OutcomeRow


def add_authors(session: Session, authors: Mapping[int, str]) -> None:
    """By commit id, where none is known."""
    bare = session.scalars(select(CommitRow.id).filter_by(author="").where(CommitRow.id.in_(authors)))
    if rows := [{"id": each, "author": authors[each]} for each in bare]:
        session.execute(update(CommitRow), rows)


def job(session: Session, testbed_id: int, head: CommitRow, purpose: str) -> JobRow | None:
    query = select(JobRow).filter_by(testbed_id=testbed_id, head_id=head.id)
    return session.scalar(
        query.where(JobRow.purpose.in_([purpose, purpose + RESTORED])).with_for_update(of=JobRow)
    )


def comparison(session: Session, job: JobRow) -> ComparisonRow | None:
    return session.scalar(select(ComparisonRow).filter_by(job_id=job.id))


def outcome(session: Session, comparison: ComparisonRow, series_id: int) -> OutcomeRow | None:
    return session.get(OutcomeRow, (comparison.id, series_id))


def alerts(session: Session, commit: CommitRow, kind: AlertKind) -> Sequence[AlertRow]:
    return session.scalars(select(AlertRow).filter_by(commit_id=commit.id, kind=kind)).all()


def change(session: Session, series_id: int, kind: str, commit: CommitRow) -> ChangeRow | None:
    return session.scalar(select(ChangeRow).filter_by(series_id=series_id, kind=kind, commit_id=commit.id))
