"""Queries that store many commits and runs at once."""

from collections import Counter
from collections.abc import Collection, Sequence
from datetime import datetime
from typing import Any

from sqlalchemy import ColumnElement, func, insert, select, update
from sqlalchemy.orm import QueryableAttribute, Session

from tracker.schema.readings import Stamp
from tracker.store.columns import now
from tracker.store.commits import SHORTEST_SHA
from tracker.store.models import CommitRow, ResultRow, RunRow
from tracker.store.runs import environment_sum


def _starts_like(column: QueryableAttribute[Any], shas: Sequence[str]) -> ColumnElement[bool]:
    return func.substr(column, 1, SHORTEST_SHA).in_({sha[:SHORTEST_SHA] for sha in shas})


def commits_near(session: Session, project_id: int, shas: Sequence[str]) -> dict[str, tuple[int, bool]]:
    """The id of each commit that one of these names could mean, and whether it is on the branch."""
    query = select(CommitRow.sha, CommitRow.id, CommitRow.position).filter_by(project_id=project_id)
    rows = session.execute(query.where(_starts_like(CommitRow.sha, shas)))
    return {sha: (commit_id, position is not None) for sha, commit_id, position in rows}


def parents_near(session: Session, project_id: int, shas: Sequence[str]) -> list[str]:
    """Stored commits' first parents that could be among these."""
    query = select(CommitRow.parent).filter_by(project_id=project_id)
    return list(filter(None, session.scalars(query.where(_starts_like(CommitRow.parent, shas)))))


def next_date(session: Session, commit: CommitRow) -> datetime | None:
    """Of the first commit after this one that has a date."""
    query = select(CommitRow.date).filter_by(project_id=commit.project_id).where(CommitRow.date.is_not(None))
    return session.scalar(
        query.where(CommitRow.position > commit.position).order_by(CommitRow.position).limit(1)
    )


def add_commits(
    session: Session, project_id: int, stamps: Sequence[tuple[str, Stamp]], position: int | None
) -> dict[str, tuple[int, bool]]:
    """Insert them into the branch at a position, or with None, off it."""
    if not stamps:
        return {}
    if position is not None:
        later = update(CommitRow).filter_by(project_id=project_id).where(CommitRow.position >= position)
        session.execute(later.values(position=CommitRow.position + len(stamps)))
    rows = [
        {
            "project_id": project_id,
            "sha": sha,
            "parent": stamp.parents[0] if stamp.parents else None,
            "position": None if position is None else position + index,
            "title": stamp.title or "",
            "date": stamp.date,
        }
        for index, (sha, stamp) in enumerate(stamps)
    ]
    added = session.connection().execute(insert(CommitRow).returning(CommitRow.sha, CommitRow.id), rows)
    return {sha: (commit_id, position is not None) for sha, commit_id in added}


def stored_samples(
    session: Session, commit_ids: Collection[int], series_ids: Collection[int]
) -> Counter[tuple[int, int, tuple[float, ...]]]:
    """How often each commit has each series with each list of samples."""
    if not series_ids:
        return Counter()
    query = select(RunRow.commit_id, ResultRow.series_id, ResultRow.samples).join_from(RunRow, ResultRow)
    # The sum keeps a planner from probing every pairing of a run and a series, or whole histories.
    few_commits = len(commit_ids) < len(series_ids) / 100
    series_id = ResultRow.series_id if few_commits else ResultRow.series_id + 0
    query = query.where(RunRow.commit_id.in_(commit_ids), series_id.in_(series_ids))
    return Counter((commit, owner, tuple(samples)) for commit, owner, samples in session.execute(query))


def taken_names(session: Session, project_id: int, names: Collection[str]) -> set[str]:
    query = select(RunRow.name).filter_by(project_id=project_id).where(RunRow.name.in_(names))
    return set(session.scalars(query))


def add_runs(session: Session, project_id: int, runs: Sequence[tuple[str, int, int, Stamp]]) -> list[int]:
    """Each has a name and the ids of its commit and its testbed. Return their ids, in order."""
    shared = {"project_id": project_id, "digest": "", "uploaded": True, "unread": True, "created_at": now()}
    rows = [
        {
            **shared,
            "name": name,
            "commit_id": commit_id,
            "testbed_id": testbed_id,
            "environment_sum": environment_sum(stamp.environment),
            "header": stamp.header(),
            "findings": [],
        }
        for name, commit_id, testbed_id, stamp in runs
    ]
    if not rows:
        return []
    ids = dict(session.connection().execute(insert(RunRow).returning(RunRow.name, RunRow.id), rows).all())
    return [ids[name] for name, *_ in runs]
