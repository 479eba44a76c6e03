"""Queries for charts. They read bare columns, since a history can have 10,000 points."""

from collections.abc import Collection, Sequence
from operator import itemgetter
from typing import Any, NamedTuple

from sqlalchemy import bindparam, func, select, union
from sqlalchemy.orm import Session

from tracker.store import bulk
from tracker.store.models import CommitRow, ResultRow, RunRow, SeriesRow, TestbedRow


class Points(NamedTuple):
    """Columns, with one entry for each run, in ancestry order."""

    positions: Sequence[int]
    commits: Sequence[str]
    values: Sequence[float]
    runs: Sequence[int]
    environments: Sequence[int]
    more: bool  # Earlier runs were left out.


_OF_SERIES = ResultRow.series_id == bindparam("series")
_COUNT = select(func.count()).select_from(
    select(ResultRow.run_id).where(_OF_SERIES).limit(bindparam("limit")).subquery()
)
_RUNS = (
    select(CommitRow.position, ResultRow.run_id, CommitRow.sha, ResultRow.value, ResultRow.environment_sum)
    .join_from(ResultRow, CommitRow, CommitRow.id == ResultRow.commit_id)
    .where(_OF_SERIES, CommitRow.position.is_not(None))
    .execution_options(binary=True)
)
# This order lets PostgreSQL merge two indexes, in two thirds of the time that hashing all commits takes.
_BY_ARRIVAL = _RUNS.order_by(ResultRow.commit_id)
_NEWEST = _RUNS.order_by(CommitRow.position.desc(), ResultRow.run_id.desc()).limit(bindparam("limit"))
_BEFORE = _NEWEST.where(CommitRow.position < bindparam("before"))
_PROJECT = select(TestbedRow.project_id).join(SeriesRow).where(SeriesRow.id == bindparam("series"))
_NEAR = (
    CommitRow.project_id == _PROJECT.scalar_subquery(),
    CommitRow.position >= bindparam("first"),
    CommitRow.position < bindparam("before"),
)
# The index of results knows commits only by their ids. The sum keeps a planner from walking all of those.
_LOWEST, _HIGHEST = (
    select(end).where(*_NEAR).correlate(None).scalar_subquery()
    for end in (func.min(CommitRow.id + 0), func.max(CommitRow.id + 0))
)
_JUST_BEFORE = _NEWEST.where(*_NEAR, ResultRow.commit_id.between(_LOWEST, _HIGHEST))
_TESTBEDS = select(TestbedRow.id).filter_by(project_id=bindparam("project"))
_OF_CASE = select(SeriesRow.id).filter_by(testbed_id=bindparam("testbed_id"), case=bindparam("case"))
_ALIKE = select(SeriesRow.id).filter_by(digest=bindparam("digest"), unit=bindparam("unit"))
_RELATED = select(SeriesRow).where(
    SeriesRow.id.in_(union(_OF_CASE, _ALIKE.where(SeriesRow.testbed_id.in_(_TESTBEDS)))),
    SeriesRow.id != bindparam("id"),
)


def _newest(session: Session, series_id: int, before: int | None, limit: int) -> list[Any]:
    """Newest first."""
    given = {"series": series_id, "before": before, "limit": limit}
    if before is not None:
        # An alert's short chart is nearly always within twice as many commits, which spares reading the rest.
        rows = bulk.plain(session, _JUST_BEFORE, given | {"first": before - 2 * limit})
        return rows if len(rows) == limit or before <= 2 * limit else bulk.plain(session, _BEFORE, given)
    # Runs arrive nearly in order, which Python's sort gains from and a database's does not. That pays for
    # reading up to half as many again as are wanted.
    most = limit + limit // 2
    if session.execute(_COUNT, given | {"limit": most}).scalar_one() < most:
        return sorted(bulk.plain(session, _BY_ARRIVAL, given), reverse=True)[:limit]
    return bulk.plain(session, _NEWEST, given)


def points(session: Session, series_id: int, before: int | None, limit: int) -> Points:
    """The newest runs on the branch, or the newest before a position."""
    rows = _newest(session, series_id, before, limit + 1)
    if more := len(rows) > limit:
        # Some of a commit's runs would give it another value than all of them do.
        cut = rows.pop()[0]
        while rows[-1][0] == cut != rows[0][0]:
            rows.pop()
    rows.reverse()
    positions, runs, commits, values, sums = (tuple(map(itemgetter(at), rows)) for at in range(5))
    return Points(positions, commits, values, runs, sums, more)


def environments(session: Session, run_ids: Collection[int]) -> dict[int, dict[str, Any]]:
    query = select(RunRow.id, RunRow.header["environment"]).where(RunRow.id.in_(run_ids))
    return dict(session.execute(query).all())


def titles(session: Session, project_id: int, positions: range) -> dict[int | None, tuple[str, str]]:
    """The title and author of the commit at each position."""
    query = select(CommitRow.position, CommitRow.title, CommitRow.author).filter_by(project_id=project_id)
    query = query.where(CommitRow.position.between(positions.start, positions.stop - 1))
    return {position: (title, author) for position, title, author in session.execute(query)}


def related(session: Session, series: SeriesRow) -> Sequence[SeriesRow]:
    """The case's other metrics and versions, and then the same series on the project's other testbeds."""
    given = {name: getattr(series, name) for name in ("id", "testbed_id", "case", "digest", "unit")}
    found = session.scalars(_RELATED, given | {"project": series.testbed.project_id})
    return sorted(found, key=lambda each: (each.testbed_id != series.testbed_id, each.id))
