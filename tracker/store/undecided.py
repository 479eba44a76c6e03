"""Queries for recent commits whose comparisons were inconclusive, and so raised no alert."""

from collections.abc import Sequence

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from tracker.schema.comparisons import Verdict
from tracker.store import jobs
from tracker.store.limits import constant
from tracker.store.models import CommitRow, ComparisonRow, JobRow, OutcomeRow

RECENT_COMMITS = 100


def recent(session: Session, project_id: int, limit: int) -> Sequence[ComparisonRow]:
    """Among the branch's newest commits, the largest estimated slowdown first."""
    newest = select(CommitRow.id).filter_by(project_id=project_id).where(CommitRow.position.is_not(None))
    newest = newest.order_by(CommitRow.position.desc()).limit(constant(RECENT_COMMITS))
    worst = select(func.max(OutcomeRow.ratio)).where(OutcomeRow.comparison_id == ComparisonRow.id)
    worst = worst.where(OutcomeRow.gates, OutcomeRow.verdict == Verdict.INCONCLUSIVE)
    query = select(ComparisonRow).filter_by(verdict=Verdict.INCONCLUSIVE).join(JobRow)
    query = query.where(JobRow.head_id.in_(newest), jobs.MEASURES_BRANCH)
    # With no estimate at all, anything may have happened.
    order = (worst.scalar_subquery().desc().nulls_first(), ComparisonRow.id.desc())
    return session.scalars(query.order_by(*order).limit(limit)).all()


def outcomes(session: Session, comparisons: Sequence[ComparisonRow]) -> Sequence[OutcomeRow]:
    """Their undecided series that gate."""
    query = select(OutcomeRow).filter_by(gates=True, verdict=Verdict.INCONCLUSIVE)
    return session.scalars(query.where(OutcomeRow.comparison_id.in_([row.id for row in comparisons]))).all()


def requests(session: Session, comparisons: Sequence[ComparisonRow]) -> Sequence[JobRow]:
    """The jobs that people asked for with the same heads, oldest first."""
    query = select(JobRow).where(JobRow.head_id.in_([row.job.head_id for row in comparisons]))
    return session.scalars(query.where(JobRow.purpose.startswith(jobs.REQUEST)).order_by(JobRow.id)).all()
