"""Which commits a testbed measures: a backlog is merged, and some benchmarks run only now and then."""

from collections.abc import Sequence

from sqlalchemy.orm import Session

from tracker.schema.config import Config
from tracker.store import checks, commits, jobs, schedules
from tracker.store.columns import now
from tracker.store.models import CommitRow, JobState, Priority, ProjectRow, TestbedRow
from tracker.workflows import queue

_PASSED_OVER = "The agents were behind, so this commit was passed over and a later one's job covers it."


def plan(
    session: Session, project: ProjectRow, config: Config, testbed: TestbedRow, new: Sequence[CommitRow]
) -> None:
    if queue.runs_every_commit(config, testbed):
        # A force push may have taken the commit whose job covered them.
        for job in schedules.cancelled_at_end(session, testbed.id):
            if job.log == _PASSED_OVER:
                job.log = ""
                queue.retry_job(job)
        jobs.queue_commits(session, testbed.id, new)
        _merge_backlog(session, project, testbed, config.backlog)
    for when, names in config.on(testbed.name).schedule().items():
        for name in names if when not in ("commit", "request") else ():
            _queue_if_due(session, project, testbed, name, when)


def _merge_backlog(session: Session, project: ProjectRow, testbed: TestbedRow, most: int) -> None:
    """The newest commit's job takes over the oldest base. If it finds a change, that is bisected."""
    waiting = schedules.mergeable(session, testbed.id, project.backfill_end)
    if not most or len(waiting) <= most:
        return
    # That need not be the first job's: one that was passed over and retried waits before the merged one.
    waiting[-1].base = schedules.oldest_base(session, waiting[0])
    for job in waiting[:-1]:
        job.log = _PASSED_OVER
        queue.cancel(job)


def _queue_if_due(
    session: Session, project: ProjectRow, testbed: TestbedRow, name: str, when: int | str
) -> None:
    purpose = f"{jobs.SCHEDULED} {name}"
    earlier = schedules.earlier(session, testbed.id, purpose, limit=1)
    previous = earlier[0] if earlier else None
    if previous and previous.state in (JobState.QUEUED, JobState.RUNNING):
        return
    since = checks.measured_after(session, project.id, (previous.head.position or 0) if previous else -1)
    if previous and (
        len(since) < when if isinstance(when, int) else previous.created_at.date() >= now().date()
    ):
        return
    if since and (head := commits.first_from(session, project.id, since[-1])):
        base = head.parent or head.sha
        if previous:
            base = previous.head.sha if previous.state is JobState.DONE else previous.base
        jobs.queue(session, testbed.id, purpose, base, head, [name], Priority.LANDED)
