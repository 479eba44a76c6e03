"""A run that was measured elsewhere arrives."""

from datetime import MAXYEAR, MINYEAR

from sqlalchemy.orm import Session

from tracker.errors import InputError
from tracker.schema.results import Run
from tracker.store import commits, projects, runs
from tracker.store.database import Database
from tracker.store.models import CommitRow, ProjectRow
from tracker.workflows import findings
from tracker.workflows.errors import Conflict


def receive(database: Database, project_id: int, name: str, run: Run) -> bool:
    """Store a run; return False if it was there already."""
    if run.date and not MINYEAR < run.date.year < MAXYEAR:
        raise InputError(f"date: the year {run.date.year} is out of range")
    with database.write() as session:
        project = projects.locked(session, project_id)
        if stored := runs.named(session, project_id, name):
            if stored.digest != runs.content_digest(run):
                raise Conflict(f"the run {name!r} is stored with other content; pick another id")
            return False
        testbed = projects.ensure_testbed(session, project_id, run.testbed)
        commit = _commit(session, project, run)
        row = runs.add(session, name, commit, testbed.id, run)
        row.uploaded = row.unread = True
        findings.record(session, project, commit, row, run)
        return True


def _commit(session: Session, project: ProjectRow, run: Run) -> CommitRow:
    found = commits.matching(session, project.id, run.commit)
    if len(found) > 1:
        raise InputError(f"commit: {run.commit} could mean {len(found)} commits; give more of it")
    commit = found[0] if found else CommitRow(project_id=project.id, sha=run.commit)
    session.add(commit)
    if project.repo and commit.position is not None:
        return commit
    commit.sha = max(commit.sha, run.commit, key=len)
    commit.parent = commit.parent or next(iter(run.parents or []), None)
    commit.title = commit.title or run.title or ""
    commit.date = commit.date or run.date
    session.flush()
    # With a repository, git alone says what is on the branch.
    if not project.repo:
        project.branch = project.branch or run.branch
        if run.branch == project.branch and commit.position is None:
            _place(session, commit)
    return commit


def _place(session: Session, commit: CommitRow) -> None:
    """Order a commit by its parent or its child, failing those by its date, failing that by arrival."""
    parents = commits.matching(session, commit.project_id, commit.parent) if commit.parent else []
    child = commits.child(session, commit)
    if parents and parents[0].position is not None:
        position: int | None = parents[0].position + 1
    elif child:
        position = child.position
    else:
        position = commits.first_later(session, commit.project_id, commit.date) if commit.date else None
    commits.insert_at(
        session, commit, commits.end(session, commit.project_id) if position is None else position
    )
    # This commit may be the link between two stretches that arrived the wrong way round.
    moved = {commit.id}
    while child and child.id not in moved and (child.position or 0) < (commit.position or 0):
        commits.insert_at(session, child, (commit.position or 0) + 1)
        moved.add(child.id)
        commit, child = child, commits.child(session, child)
