"""Queries for the queue: jobs and their leases."""

from collections.abc import Iterable, Sequence

from sqlalchemy import ColumnElement, delete, func, select
from sqlalchemy.orm import Session, aliased

from tracker.store.columns import now
from tracker.store.models import (
    ChangeRow,
    CommitRow,
    JobRow,
    JobState,
    LeaseRow,
    LeaseState,
    Plan,
    TestbedRow,
)
from tracker.store.projects import digest

# The purpose of a job that compares a commit on the branch with its first parent.
LANDED = "landed"
# The purposes of a job that compares the tip with the anchor, and of one that decides suspects.
DRIFT = "drift"
SUSPECT = "suspect"


def _in_project(project_id: int) -> ColumnElement[bool]:
    return JobRow.testbed_id.in_(select(TestbedRow.id).filter_by(project_id=project_id))


def queue_commits(session: Session, testbed_id: int, commits: Iterable[CommitRow]) -> None:
    for commit in commits:
        identity = {"head_id": commit.id, "testbed_id": testbed_id, "purpose": LANDED}
        if session.scalar(select(JobRow.id).filter_by(**identity)) is None:
            session.add(JobRow(**identity, base=commit.parent or commit.sha))


def queue_suspect(session: Session, step: ChangeRow) -> JobRow:
    """Steps with the same range share a job, as long as it waits."""
    sides = {"testbed_id": step.series.testbed_id, "base": step.base.sha, "head_id": step.last.id}
    waiting = select(JobRow).filter_by(**sides, state=JobState.QUEUED, tries=0)
    job = session.scalar(waiting.where(JobRow.purpose.startswith(SUSPECT)))
    job = job or JobRow(**sides, purpose=f"{SUSPECT} {step.id}", cases=[])
    job.cases = sorted({*job.cases, step.series.case})
    session.add(job)
    return job


def backlog(session: Session, project_id: int) -> Sequence[CommitRow]:
    """What a new testbed starts with: the commits that no testbed has measured, and the newest one."""
    wanted = select(CommitRow).filter_by(project_id=project_id, plan=Plan.MEASURE)
    wanted = wanted.where(CommitRow.position.is_not(None))
    last = session.scalar(wanted.with_only_columns(func.max(CommitRow.position)))
    done = select(JobRow.id).where(JobRow.head_id == CommitRow.id, JobRow.state == JobState.DONE)
    done = done.where(JobRow.purpose == LANDED)
    return session.scalars(
        wanted.where(~done.exists() | (CommitRow.position == last)).order_by(CommitRow.position)
    ).all()


def withdraw_dropped(session: Session, project_id: int) -> None:
    """Forget the jobs that wait, or were set aside, for commits that have left the branch."""
    dropped = select(CommitRow.id).filter_by(project_id=project_id, position=None)
    idle = JobRow.state.in_([JobState.QUEUED, JobState.FAILED])
    session.execute(delete(JobRow).where(idle, JobRow.head_id.in_(dropped)))


def claim(session: Session, testbed_id: int) -> JobRow | None:
    """Lock the queued job with the oldest head."""
    query = select(JobRow).filter_by(testbed_id=testbed_id, state=JobState.QUEUED).join(CommitRow)
    # Drift is what the alerts in its range don't explain, so its job waits for theirs.
    other, head = aliased(JobRow), aliased(CommitRow)
    earlier = (
        select(other.id)
        .join(head, other.head_id == head.id)
        .where(
            other.testbed_id == testbed_id,
            other.state.in_([JobState.QUEUED, JobState.RUNNING]),
            other.purpose == LANDED,
            head.position <= CommitRow.position,
        )
    )
    query = query.where(CommitRow.position.is_not(None), (JobRow.purpose != DRIFT) | ~earlier.exists())
    query = query.order_by(CommitRow.position, JobRow.id).limit(1)
    return session.scalar(query.with_for_update(skip_locked=True, of=JobRow))


def locked(session: Session, project_id: int, job_id: int) -> JobRow | None:
    query = select(JobRow).where(JobRow.id == job_id, _in_project(project_id))
    return session.scalar(query.with_for_update(of=JobRow))


def lease_with_key(session: Session, job: JobRow, key: str) -> LeaseRow | None:
    return session.scalar(select(LeaseRow).filter_by(job_id=job.id, digest=digest(key)))


def is_latest(session: Session, lease: LeaseRow) -> bool:
    return session.scalar(select(func.max(LeaseRow.id)).filter_by(job_id=lease.job_id)) == lease.id


def overdue(session: Session) -> Sequence[LeaseRow]:
    query = select(LeaseRow).filter_by(state=LeaseState.HELD).where(LeaseRow.expires_at < now())
    return session.scalars(query.join(JobRow).with_for_update(skip_locked=True)).all()


def counts(session: Session, project_id: int) -> dict[JobState, int]:
    query = select(JobRow.state, func.count()).where(_in_project(project_id)).group_by(JobRow.state)
    return dict.fromkeys(JobState, 0) | dict(session.execute(query).all())


def in_state(session: Session, project_id: int, state: JobState, limit: int | None) -> Sequence[JobRow]:
    """Unfinished jobs in the order in which they run; finished ones, latest first."""
    finished = state in (JobState.DONE, JobState.FAILED)
    order = JobRow.changed_at.desc() if finished else CommitRow.position.asc()
    query = select(JobRow).join(CommitRow).where(_in_project(project_id), JobRow.state == state)
    return session.scalars(query.order_by(order, JobRow.id).limit(limit)).all()


def of_commits(session: Session, commit_ids: Sequence[int]) -> Sequence[JobRow]:
    query = select(JobRow).where(JobRow.head_id.in_(commit_ids), JobRow.purpose == LANDED)
    return session.scalars(query.order_by(JobRow.id)).all()
