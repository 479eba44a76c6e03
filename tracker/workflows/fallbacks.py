"""Chooses the commits that an agent tries for a case that is wrong or failed at a job's base."""

from sqlalchemy.orm import Session

from tracker.store import baselines, commits, comparisons, jobs, schedules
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
    line = baselines.line(session, job, position, SEARCHED)
    if not line:
        return []
    # The base itself, or the commit that it measures the same as because nothing watched has changed since.
    base, *ancestors = line
    # A commit inside a backlog's range is no baseline: a change before it would go unseen.
    ancestors = [commit for commit in ancestors if not commit.passed_over]
    broken = baselines.broken_cases(session, job.testbed_id, line)
    # While the base's own answer is outstanding, the nearest one is the best guess at it.
    suspect = next((broken[commit.id] for commit in line if commit.id in broken), set())
    hopeful = [commit for commit in ancestors if not (suspect and suspect <= broken.get(commit.id, set()))]
    chosen = {commit.sha: commit.position for commit in hopeful[:NEAREST]}
    for sha in comparisons.last_good(session, job.testbed_id, suspect, position) if suspect else ():
        if good := commits.placed(session, project_id, sha):
            chosen[good.sha] = good.position or 0
    return sorted(chosen.keys() - {base.sha, job.base}, key=chosen.__getitem__, reverse=True)
