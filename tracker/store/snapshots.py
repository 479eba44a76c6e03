"""Queries for what is stored at one commit, and for finding a commit that has something."""

from collections.abc import Collection, Sequence
from typing import Any, NamedTuple

from sqlalchemy import bindparam, select
from sqlalchemy.orm import Session

from tracker.store.bulk import among, plain
from tracker.store.limits import constant
from tracker.store.models import (
    CommitRow,
    ResultRow,
    RunRow,
    SeriesRow,
    TestbedRow,
)

# A branch that runs name, but that the project doesn't follow, is looked for among this many of the latest.
BRANCH_RUNS = 1000


class Described(NamedTuple):
    """What a SeriesRow says, at a tenth of the cost of loading one."""

    testbed: TestbedRow
    id: int
    case: str
    benchmark: str
    params: dict[str, Any]
    metric: str
    version: str
    unit: str
    lower_is_better: bool
    gates: bool


_RUNS_AT = select(RunRow.id).filter_by(commit_id=bindparam("commit"))
_VALUES_AT = (
    select(ResultRow.series_id, ResultRow.value)
    .where(ResultRow.run_id.in_(_RUNS_AT.where(RunRow.testbed_id + 0 == bindparam("testbed"))))
    .order_by(ResultRow.run_id, ResultRow.ordinal)
)
_DESCRIBED = select(*(getattr(SeriesRow, name) for name in Described._fields[1:]))


def values_at(session: Session, commit_id: int, testbed: TestbedRow) -> dict[int, float]:
    """By series. Where a commit ran more than once, its latest run speaks."""
    return dict(plain(session, _VALUES_AT, {"commit": commit_id, "testbed": testbed.id}))


def described(session: Session, testbed: TestbedRow, series_ids: Collection[int]) -> dict[int, Described]:
    # A view's two commits mostly have the same series.
    known: dict[int, Described] = session.info.setdefault(Described, {})
    if missing := [series_id for series_id in series_ids if series_id not in known]:
        rows: Sequence[Any] = (
            session.connection().execute(_DESCRIBED.where(among(SeriesRow.id, missing))).all()
        )
        known.update((row[0], Described(testbed, *row)) for row in rows)
    return {series_id: known[series_id] for series_id in series_ids}


def measured(session: Session, testbed: TestbedRow, commit: CommitRow | None) -> CommitRow | None:
    """The commit if it has a run on the testbed, or else its nearest ancestor on the branch that has."""
    has_run = select(RunRow.id).where(RunRow.commit_id == CommitRow.id, RunRow.testbed_id + 0 == testbed.id)
    query = select(CommitRow).filter_by(project_id=testbed.project_id).where(has_run.exists())
    if commit is None:
        query = query.where(CommitRow.position.is_not(None))
    elif commit.position is None:
        query = query.where(CommitRow.id == commit.id)
    else:
        query = query.where(CommitRow.position <= commit.position)
    return session.scalar(query.order_by(CommitRow.position.desc()).limit(constant(1)))


def latest_on(session: Session, project_id: int, branch: str) -> CommitRow | None:
    """The commit of the latest run that names a branch."""
    latest = (
        select(RunRow.id)
        .filter_by(project_id=project_id)
        .order_by(RunRow.id.desc())
        .limit(constant(BRANCH_RUNS))
    )
    query = select(CommitRow).join(RunRow).where(RunRow.id.in_(latest))
    query = query.where(RunRow.header["branch"].as_string() == branch)
    return session.scalar(query.order_by(RunRow.id.desc()).limit(1))


def with_uploads(session: Session, commit_ids: Sequence[int]) -> set[int]:
    """Those of these commits that have a run which was measured elsewhere."""
    run = select(RunRow.id).where(RunRow.commit_id == CommitRow.id, RunRow.uploaded).limit(constant(1))
    query = select(CommitRow.id).where(among(CommitRow.id, commit_ids), run.scalar_subquery().is_not(None))
    return set(session.scalars(query))


def uploads(session: Session, commit: CommitRow, limit: int) -> Sequence[RunRow]:
    """Its newest runs that were measured elsewhere."""
    # The sum keeps a planner from walking all runs from the newest back.
    query = select(RunRow).filter_by(commit_id=commit.id, uploaded=True).order_by((RunRow.id + 0).desc())
    return session.scalars(query.limit(limit)).all()
