"""Queries across many series: a search, their latest values, and their values at one commit."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from sqlalchemy import func, or_, select, union
from sqlalchemy.orm import Session, aliased

from tracker.store.bulk import among
from tracker.store.models import (
    CommitRow,
    ComparisonRow,
    OutcomeRow,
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


class Value(NamedTuple):
    series: Described
    value: float


def search(
    session: Session, project_id: int, text: str, testbed: str, offset: int, limit: int
) -> tuple[Sequence[SeriesRow], int]:
    """A page of the series that have every word in their case, metric or testbed, and how many do."""
    query = select(SeriesRow).join(TestbedRow).where(TestbedRow.project_id == project_id)
    if testbed:
        query = query.where(TestbedRow.name == testbed)
    for word in text.split():
        columns = (SeriesRow.case, SeriesRow.metric, TestbedRow.name)
        query = query.where(or_(*(column.icontains(word, autoescape=True) for column in columns)))
    total = session.execute(query.with_only_columns(func.count(SeriesRow.id))).scalar_one()
    query = query.order_by(SeriesRow.gates.desc(), SeriesRow.benchmark, SeriesRow.id)
    return session.scalars(query.offset(offset).limit(limit)).all(), total


def recent(
    session: Session, project_id: int, series_ids: Sequence[int], count: int
) -> dict[int, list[float]]:
    """Each series' latest values on the branch, in ancestry order, without sorting its whole history.

    They are at the commits that arrived last, or, after old runs were imported, at the newest ones.
    """
    own = aliased(ResultRow)
    nth = select(own.commit_id).where(own.series_id == SeriesRow.id).order_by(own.commit_id.desc())
    since = func.coalesce(nth.offset(count - 1).limit(1).scalar_subquery(), 0).label("since")
    starts = select(SeriesRow.id, since).where(among(SeriesRow.id, series_ids))
    start = starts.cte().prefix_with("MATERIALIZED")
    keys = select(ResultRow.series_id, ResultRow.commit_id, ResultRow.run_id, ResultRow.value)
    arrived = keys.join(start, (start.c.id == ResultRow.series_id) & (ResultRow.commit_id >= start.c.since))
    tip = select(CommitRow.id).filter_by(project_id=project_id).where(CommitRow.position.is_not(None))
    at_tip = ResultRow.commit_id.in_(tip.order_by(CommitRow.position.desc()).limit(count))
    both = union(arrived, keys.where(among(ResultRow.series_id, series_ids), at_tip)).subquery()
    query = select(both.c.series_id, both.c.value).join(CommitRow, CommitRow.id == both.c.commit_id)
    query = query.where(CommitRow.position.is_not(None)).order_by(CommitRow.position, both.c.run_id)
    found: dict[int, list[float]] = {series_id: [] for series_id in series_ids}
    for series_id, value in session.execute(query):
        found[series_id].append(value)
    return {series_id: values[-count:] for series_id, values in found.items()}


def values_at(session: Session, commit_id: int, testbed: TestbedRow) -> dict[int, Value]:
    """By series. Where a commit ran more than once, its latest run speaks."""
    runs = select(RunRow.id).filter_by(commit_id=commit_id).where(RunRow.testbed_id + 0 == testbed.id)
    query = select(ResultRow.series_id, ResultRow.value).where(ResultRow.run_id.in_(runs))
    values = dict(session.connection().execute(query.order_by(ResultRow.run_id, ResultRow.ordinal)).all())
    # A view's two commits mostly have the same series.
    known: dict[int, Described] = session.info.setdefault(Described, {})
    described = select(*(getattr(SeriesRow, name) for name in Described._fields[1:]))
    described = described.where(among(SeriesRow.id, values.keys() - known.keys()))
    rows: Sequence[Any] = session.connection().execute(described).all()
    for row in rows:
        known[row[0]] = Described(testbed, *row)
    return {series_id: Value(known[series_id], value) for series_id, value in values.items()}


def outcomes(session: Session, comparisons: Sequence[ComparisonRow]) -> dict[int, list[OutcomeRow]]:
    """By comparison."""
    found: dict[int, list[OutcomeRow]] = {row.id: [] for row in comparisons}
    query = select(OutcomeRow).where(OutcomeRow.comparison_id.in_(found)).order_by(OutcomeRow.ordinal)
    for outcome in session.scalars(query):
        found[outcome.comparison_id].append(outcome)
    return found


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
    return session.scalar(query.order_by(CommitRow.position.desc()).limit(1))


def latest_on(session: Session, project_id: int, branch: str) -> CommitRow | None:
    """The commit of the latest run that names a branch."""
    latest = select(RunRow.id).filter_by(project_id=project_id).order_by(RunRow.id.desc()).limit(BRANCH_RUNS)
    query = select(CommitRow).join(RunRow).where(RunRow.id.in_(latest))
    query = query.where(RunRow.header["branch"].as_string() == branch)
    return session.scalar(query.order_by(RunRow.id.desc()).limit(1))
