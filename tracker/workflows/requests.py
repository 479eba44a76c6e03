"""Comparisons that a person asks for: of any two commits, or of an alert's once more."""

from collections.abc import Sequence
from pathlib import Path

from sqlalchemy.orm import Session

from tracker import wording
from tracker.errors import InputError
from tracker.store import activity, alerts, changes, commits, jobs, projects
from tracker.store import triage as record
from tracker.store.database import Database
from tracker.store.models import AlertRow, CommitRow, JobRow, ProjectRow
from tracker.store.models.triage import Action
from tracker.workflows import revisions, triage
from tracker.workflows.errors import Conflict

# For each testbed. They go before landed commits, which more of them would starve.
MAX_WAITING = 20


def _served(session: Session, project: ProjectRow) -> dict[str, int]:
    """The ids of the testbeds that have agents, by name."""
    found = {agent.testbed.name: agent.testbed_id for agent in projects.agents(session, project.id)}
    if not found:
        raise Conflict(f"{project.name} has no agent to measure with; start `laptime agent` first")
    return found


def _queue(session: Session, testbed_id: int, base: str, head: CommitRow, cases: Sequence[str]) -> JobRow:
    """A second click finds the job of the first."""
    waiting, wanted = activity.unfinished_requests(session, testbed_id), sorted(set(cases))
    for job in waiting:
        if (job.base, job.head_id, job.cases) == (base, head.id, wanted):
            return job
    if len(waiting) >= MAX_WAITING:
        raise Conflict(f"{MAX_WAITING} requests wait for this testbed already; let one finish, or cancel it")
    return jobs.queue(
        session, testbed_id, jobs.unique(_kind(session, testbed_id, base, head)), base, head, wanted
    )


def _kind(session: Session, testbed_id: int, base: str, head: CommitRow) -> str:
    """Both sides run, and one that is not on the branch may be anyone's, even a fork's."""
    if head.position is not None and commits.placed(session, head.project_id, base):
        return jobs.REQUEST
    agents = projects.agents(session, head.project_id)
    if not any(each.pull_requests for each in agents if each.testbed_id == testbed_id):
        outside = head.sha if head.position is None else base
        raise Conflict(
            f"{outside[:7]} is not on the followed branch, and this testbed's agents take no such code"
        )
    return jobs.UNMERGED_REQUEST


def compare(
    database: Database,
    cache: Path,
    project: ProjectRow,
    base: str,
    head: str,
    testbed: str | None,
    cases: list[str],
) -> int:
    """Queue a comparison of two revisions, and return its job's id."""
    with database.read() as session:
        served = _served(session, project)
    if testbed is None and len(served) == 1:
        (testbed,) = served
    if testbed not in served:
        raise InputError(f"testbed: name one that has an agent: {wording.listed(sorted(served))}")
    found = revisions.resolve(cache, project, base, head)
    with database.write() as session:
        projects.locked(session, project.id)
        before, after = (commits.ensure(session, project.id, commit) for commit in found)
        return _queue(session, served[testbed], before.sha, after, cases).id


def measure_again(session: Session, alert: AlertRow, user: str) -> list[JobRow]:
    """Repeat what an alert rests on, for its cases alone, on each of its testbeds that has an agent."""
    served = _served(session, projects.locked(session, alert.project_id)).values()
    wanted: dict[tuple[int, str, CommitRow], list[str]] = {}
    for move in alerts.moves(session, alert):
        key = (move.outcome.series.testbed_id, move.outcome.base, alert.last or alert.commit)
        wanted.setdefault(key, []).append(move.outcome.series.case)
    for change in [] if wanted else changes.of_alert(session, alert):
        key = (change.series.testbed_id, change.base.sha, change.last)
        wanted.setdefault(key, []).append(change.series.case)
    queued = [_queue(session, *key, cases) for key, cases in wanted.items() if key[0] in served]
    if not queued:
        raise Conflict("none of this alert's testbeds has an agent; start `laptime agent` on one")
    recorded = {entry.job_id for entry in record.of_alert(session, alert)}
    for job in queued:
        if job.id not in recorded:
            triage.record(session, alert, Action.MEASURE, user).job = job
    return queued
