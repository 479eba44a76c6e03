"""Queries that lend jobs to agents, and find the leases that have run out."""

from collections.abc import Sequence
from datetime import datetime

from sqlalchemy import ColumnElement, Select, func, select, update
from sqlalchemy.orm import QueryableAttribute, Session, aliased

from tracker.store.columns import now
from tracker.store.jobs import DRIFT, FOLLOWS_BRANCH, LANDED, ORDER, PULL, in_project
from tracker.store.models import AgentRow, CommitRow, JobRow, JobState, LeaseRow, LeaseState, TestbedRow
from tracker.store.projects import digest


def claim(session: Session, agent: AgentRow, present_since: datetime) -> JobRow | None:
    """Lock the most urgent job: on the branch the one with the oldest head, else the first to be queued."""
    query = select(JobRow).filter_by(testbed_id=agent.testbed_id, state=JobState.QUEUED).join(CommitRow)
    # Drift is what the alerts in its range don't explain, so its job waits for theirs.
    other, head = aliased(JobRow), aliased(CommitRow)
    earlier = (
        select(other.id)
        .join(head, other.head_id == head.id)
        .where(
            other.testbed_id == agent.testbed_id,
            other.state.in_([JobState.QUEUED, JobState.RUNNING]),
            other.purpose == LANDED,
            head.position <= CommitRow.position,
        )
    )
    query = query.where(CommitRow.position.is_not(None) | ~FOLLOWS_BRANCH)
    query = query.where((JobRow.purpose != DRIFT) | ~earlier.exists())
    if not agent.pull_requests:
        query = query.where(~JobRow.purpose.startswith(PULL))
    # One sick machine would otherwise use up the tries of every job, faster than the others can measure.
    query = query.where((JobRow.tries == 0) | ~_tried_by(agent.id) | ~_untried_peer(agent, present_since))
    return session.scalar(query.order_by(*ORDER).limit(1).with_for_update(skip_locked=True, of=JobRow))


def _tried_by(agent_id: int | QueryableAttribute[int]) -> ColumnElement[bool]:
    tries = select(LeaseRow.id).where(LeaseRow.job_id == JobRow.id, LeaseRow.agent_id == agent_id)
    tries = tries.where(LeaseRow.state.in_([LeaseState.ANSWERED, LeaseState.EXPIRED]))
    return tries.correlate_except(LeaseRow).exists()


def _untried_peer(agent: AgentRow, present_since: datetime) -> ColumnElement[bool]:
    peers = select(AgentRow.id).filter_by(testbed_id=agent.testbed_id).where(AgentRow.seen_at > present_since)
    peers = peers.where(AgentRow.pull_requests | ~JobRow.purpose.startswith(PULL), ~_tried_by(AgentRow.id))
    return peers.correlate_except(AgentRow).exists()


def mark_seen(session: Session, agent: AgentRow) -> None:
    """It never waits, so an agent's row has no place in the order of locks. Whoever has it marks it too."""
    free = select(AgentRow.id).filter_by(id=agent.id).with_for_update(skip_locked=True, key_share=True)
    if session.scalar(free) is not None:
        agent.seen_at = now()


def with_key(session: Session, job: JobRow, key: str) -> LeaseRow | None:
    return session.scalar(select(LeaseRow).filter_by(job_id=job.id, digest=digest(key)))


def is_latest(session: Session, lease: LeaseRow) -> bool:
    return session.scalar(select(func.max(LeaseRow.id)).filter_by(job_id=lease.job_id)) == lease.id


def cancel(session: Session, job: JobRow) -> None:
    session.execute(update(LeaseRow).filter_by(job_id=job.id).values(state=LeaseState.CANCELLED))


def _overdue() -> Select[LeaseRow]:
    return select(LeaseRow).filter_by(state=LeaseState.HELD).where(LeaseRow.expires_at < now()).join(JobRow)


def projects_overdue(session: Session) -> Sequence[int]:
    query = select(TestbedRow.project_id).where(
        TestbedRow.id.in_(_overdue().with_only_columns(JobRow.testbed_id))
    )
    return session.scalars(query.distinct().order_by(TestbedRow.project_id)).all()


def overdue(session: Session, project_id: int) -> Sequence[LeaseRow]:
    return session.scalars(_overdue().where(in_project(project_id)).with_for_update(skip_locked=True)).all()
