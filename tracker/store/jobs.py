"""Queries for the queue: jobs and their leases."""

import secrets
from collections.abc import Iterable, Sequence

from sqlalchemy import ColumnElement, Select, case, delete, func, select, update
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
    Priority,
    TestbedRow,
)
from tracker.store.projects import digest

# The purpose of a job that compares a commit on the branch with its first parent.
LANDED = "landed"
# The purposes of a job that compares the tip with the anchor, and of one that decides suspects.
DRIFT = "drift"
SUSPECT = "suspect"
# That of a job for a benchmark that does not run on every commit.
SCHEDULED = "scheduled"
# These compare any two commits. The probes of a pull request's bisection are of the kind `pull` too.
PULL = "pull"
REQUEST = "request"
PROBE = "probe"
# A request for a commit that is not on the branch is of the kind `pull`.
UNMERGED_REQUEST = f"{PULL} {REQUEST}"

# The jobs that speak for a commit of the branch, and have no use once it has left.
MEASURES_BRANCH = (JobRow.purpose == LANDED) | JobRow.purpose.startswith(SCHEDULED)
FOLLOWS_BRANCH = MEASURES_BRANCH | (JobRow.purpose == DRIFT) | JobRow.purpose.startswith(SUSPECT)
_ORDER = (JobRow.priority, case((FOLLOWS_BRANCH, CommitRow.position), else_=0), JobRow.id)


def _in_project(project_id: int) -> ColumnElement[bool]:
    return JobRow.testbed_id.in_(select(TestbedRow.id).filter_by(project_id=project_id))


def unique(kind: str) -> str:
    """A purpose that no other job has."""
    return f"{kind} {secrets.token_hex(8)}"


def queue(
    session: Session,
    testbed_id: int,
    purpose: str,
    base: str,
    head: CommitRow,
    cases: Sequence[str] = (),
    priority: int = Priority.REQUEST,
) -> JobRow:
    """Queue a job, or return the one that the head has for this purpose, whose first word is its kind."""
    identity = {"head": head, "testbed_id": testbed_id, "purpose": purpose}
    if (job := session.scalar(select(JobRow).filter_by(**identity))) is None:
        session.add(job := JobRow(**identity, base=base, cases=list(cases), priority=priority))
        session.flush()
    return job


def queue_commits(session: Session, testbed_id: int, commits: Iterable[CommitRow]) -> None:
    for commit in commits:
        queue(session, testbed_id, LANDED, commit.parent or commit.sha, commit, priority=Priority.LANDED)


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
    done = select(JobRow.id).where(JobRow.head_id == CommitRow.id, JobRow.purpose == LANDED)
    done = done.where(JobRow.state.in_([JobState.DONE, JobState.CANCELLED]))
    return session.scalars(
        wanted.where(~done.exists() | (CommitRow.position == last)).order_by(CommitRow.position)
    ).all()


def withdraw_dropped(session: Session, project_id: int) -> None:
    """Forget the jobs that wait, or were set aside, for commits that have left the branch."""
    dropped = select(CommitRow.id).filter_by(project_id=project_id, position=None)
    idle = JobRow.state.in_([JobState.QUEUED, JobState.FAILED, JobState.CANCELLED])
    session.execute(delete(JobRow).where(idle, FOLLOWS_BRANCH, JobRow.head_id.in_(dropped)))


def claim(session: Session, testbed_id: int, pull_requests: bool) -> JobRow | None:
    """Lock the most urgent job: on the branch the one with the oldest head, else the first to be queued."""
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
    query = query.where(CommitRow.position.is_not(None) | ~FOLLOWS_BRANCH)
    query = query.where((JobRow.purpose != DRIFT) | ~earlier.exists())
    if not pull_requests:
        query = query.where(~JobRow.purpose.startswith(PULL))
    query = query.order_by(*_ORDER).limit(1)
    return session.scalar(query.with_for_update(skip_locked=True, of=JobRow))


def locked(session: Session, project_id: int, job_id: int) -> JobRow | None:
    query = select(JobRow).where(JobRow.id == job_id, _in_project(project_id))
    return session.scalar(query.with_for_update(of=JobRow))


def lease_with_key(session: Session, job: JobRow, key: str) -> LeaseRow | None:
    return session.scalar(select(LeaseRow).filter_by(job_id=job.id, digest=digest(key)))


def is_latest(session: Session, lease: LeaseRow) -> bool:
    return session.scalar(select(func.max(LeaseRow.id)).filter_by(job_id=lease.job_id)) == lease.id


def cancel_leases(session: Session, job: JobRow) -> None:
    session.execute(update(LeaseRow).filter_by(job_id=job.id).values(state=LeaseState.CANCELLED))


def _overdue() -> Select[LeaseRow]:
    return select(LeaseRow).filter_by(state=LeaseState.HELD).where(LeaseRow.expires_at < now()).join(JobRow)


def projects_overdue(session: Session) -> Sequence[int]:
    query = select(TestbedRow.project_id).where(
        TestbedRow.id.in_(_overdue().with_only_columns(JobRow.testbed_id))
    )
    return session.scalars(query.distinct().order_by(TestbedRow.project_id)).all()


def overdue(session: Session, project_id: int) -> Sequence[LeaseRow]:
    return session.scalars(_overdue().where(_in_project(project_id)).with_for_update(skip_locked=True)).all()


def counts(session: Session, project_id: int) -> dict[JobState, int]:
    query = select(JobRow.state, func.count()).where(_in_project(project_id)).group_by(JobRow.state)
    return dict.fromkeys(JobState, 0) | dict(session.execute(query).all())


def in_state(session: Session, project_id: int, state: JobState, limit: int | None) -> Sequence[JobRow]:
    """Unfinished jobs in the order in which they run; finished ones, latest first."""
    finished = state in (JobState.DONE, JobState.FAILED, JobState.CANCELLED)
    order = (JobRow.changed_at.desc(), JobRow.id) if finished else _ORDER
    query = select(JobRow).join(CommitRow).where(_in_project(project_id), JobRow.state == state)
    return session.scalars(query.order_by(*order).limit(limit)).all()


def of_commits(session: Session, commit_ids: Sequence[int]) -> Sequence[JobRow]:
    query = select(JobRow).where(JobRow.head_id.in_(commit_ids), MEASURES_BRANCH)
    return session.scalars(query.order_by(JobRow.id)).all()
