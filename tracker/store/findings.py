"""Queries for a commit's findings."""

from typing import NamedTuple

from sqlalchemy.orm import Session

from tracker.schema.findings import Finding
from tracker.store import comparisons, jobs, runs
from tracker.store.models import CommitRow


class Found(NamedTuple):
    testbed: str
    finding: Finding


def of_commit(session: Session, commit: CommitRow) -> list[Found]:
    """New ones first. Of several runs with the same finding on a testbed, the latest speaks."""
    sources = [(run.testbed.name, run.findings) for run in runs.uploaded(session, [commit.id])[::-1]]
    for row in comparisons.of_jobs(session, jobs.of_commits(session, [commit.id])).values():
        sources.append((row.job.testbed.name, row.header["findings"]))
    found = {(testbed, each["key"]): each for testbed, stored in sources for each in stored}
    listed = [Found(testbed, Finding(**each)) for (testbed, _), each in found.items()]
    return sorted(listed, key=lambda each: not each.finding.new)
