"""Chooses the commits that an agent tries for a case that is wrong or failed at a job's base."""

from sqlalchemy.orm import Session

from tracker.store import commits, comparisons, jobs, schedules
from tracker.store.models import JobRow

NEAREST = 5
SEARCHED = 50


def fallbacks(session: Session, job: JobRow) -> list[str]:
    """Ancestors of the base that may be good, newest first."""
    if job.kind == jobs.SCHEDULED:
        earlier = schedules.earlier(session, job.testbed_id, job.purpose, NEAREST + 1)
        return list(
            dict.fromkeys(each.base for each in earlier if each.id < job.id and each.base != job.base)
        )
    if job.kind != jobs.LANDED:
        return []
    project_id, position = job.head.project_id, job.head.position or 0
    if job.base != job.head.parent and (start := commits.placed(session, project_id, job.base)):
        position = min(position, (start.position or 0) + 1)
    line = commits.watched_before(session, project_id, position, SEARCHED)
    if not line:
        return []
    # The base itself, or the commit that it measures the same as because nothing watched has changed since.
    base, *ancestors = line
    # A commit inside a backlog's range is no baseline: a change before it would go unseen.
    passed_over = schedules.passed_over(session, job.testbed_id, ancestors)
    ancestors = [commit for commit in ancestors if commit.id not in passed_over]
    broken = comparisons.broken_cases(session, job.testbed_id, line)
    # While the base's own answer is outstanding, the nearest one is the best guess at it.
    suspect = next((broken[commit.id] for commit in line if commit.id in broken), set())
    hopeful = [commit for commit in ancestors if not (suspect and suspect <= broken.get(commit.id, set()))]
    chosen = {commit.sha: commit for commit in hopeful[:NEAREST]}
    for sha in comparisons.last_good(session, job.testbed_id, suspect, position) if suspect else ():
        chosen |= {commit.sha: commit for commit in commits.matching(session, project_id, sha)}
    older = [each for each in chosen.values() if each.position is not None and each is not base]
    older.sort(key=lambda commit: commit.position or 0, reverse=True)
    return [commit.sha for commit in older if commit.sha != job.base]
