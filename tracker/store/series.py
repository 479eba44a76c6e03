"""Queries for series and their histories."""

import json
from collections.abc import Sequence
from typing import Any, NamedTuple

from sqlalchemy import select
from sqlalchemy.orm import Session

from tracker.errors import InputError
from tracker.schema.results import Series
from tracker.store.models import CommitRow, ResultRow, RunRow, SeriesRow, TestbedRow
from tracker.store.projects import digest

_BATCH = 500


class Point(NamedTuple):
    position: int
    sha: str
    title: str
    value: float


def _describe(series: Series | SeriesRow) -> str:
    return f"{series.unit} ({'lower' if series.lower_is_better else 'higher'} is better)"


def ensure(session: Session, testbed_id: int, wanted: Sequence[Series], version: str = "") -> list[SeriesRow]:
    """Find or add each series, in order. `version` is for those that give none."""
    digests = [digest(json.dumps([each.case, each.metric, each.version or version]))[:32] for each in wanted]
    known: dict[str, SeriesRow] = {}
    for start in range(0, len(digests), _BATCH):
        batch = SeriesRow.digest.in_(digests[start : start + _BATCH])
        found = session.scalars(select(SeriesRow).filter_by(testbed_id=testbed_id).where(batch))
        known |= {row.digest: row for row in found}
    rows: dict[str, SeriesRow] = {}
    for key, each in zip(digests, wanted, strict=True):
        if key in rows:
            raise InputError(f"results: {each.metric} of {each.case} is there twice")
        if (row := known.get(key)) is None:
            columns = each.model_dump(include={*Series.model_fields, "case"} - {"work", "version"})
            row = SeriesRow(testbed_id=testbed_id, digest=key, version=each.version or version, **columns)
            session.add(row)
        if (row.unit, row.lower_is_better) != (each.unit, each.lower_is_better):
            raise InputError(
                f"unit: {each.metric} of {each.case} is in {_describe(row)}, not {_describe(each)}; "
                "give a new version to start a new series"
            )
        row.gates = each.gates
        rows[key] = row
    session.flush()
    return list(rows.values())


def fields(row: SeriesRow) -> dict[str, Any]:
    """What a result or an outcome says of its series."""
    names = ("benchmark", "params", "metric", "unit", "lower_is_better", "version")
    return {name: getattr(row, name) for name in names}


def get(session: Session, project_id: int, series_id: int) -> SeriesRow | None:
    row = session.get(SeriesRow, series_id)
    return row if row and row.testbed.project_id == project_id else None


def listed(session: Session, project_id: int, containing: str, limit: int) -> Sequence[SeriesRow]:
    query = select(SeriesRow).join(TestbedRow).where(TestbedRow.project_id == project_id)
    query = query.where(SeriesRow.case.icontains(containing, autoescape=True))
    order = (SeriesRow.gates.desc(), SeriesRow.benchmark, SeriesRow.id)
    return session.scalars(query.order_by(*order).limit(limit)).all()


def of_case(session: Session, series: SeriesRow) -> Sequence[SeriesRow]:
    """Every metric and version of a series' case, on its testbed."""
    query = select(SeriesRow).filter_by(testbed_id=series.testbed_id, case=series.case)
    return session.scalars(query.order_by(SeriesRow.id)).all()


def history(session: Session, series_id: int, limit: int) -> list[Point]:
    """The newest points on the branch, in ancestry order. A commit has one for each of its runs."""
    query = (
        select(CommitRow.position, CommitRow.sha, CommitRow.title, ResultRow.value)
        .select_from(ResultRow)
        .join(RunRow)
        .join(CommitRow)
        .where(ResultRow.series_id == series_id, CommitRow.position.is_not(None))
        .order_by(CommitRow.position.desc(), RunRow.id.desc())
    )
    return [Point._make(row) for row in reversed(session.execute(query.limit(limit)).all())]


def latest(session: Session, series_ids: Sequence[int]) -> dict[int, float | None]:
    """The value that arrived last for each series, among commits on the branch."""
    newest = select(ResultRow.value).join(RunRow).join(CommitRow).where(CommitRow.position.is_not(None))
    newest = newest.where(ResultRow.series_id == SeriesRow.id).order_by(ResultRow.run_id.desc()).limit(1)
    query = select(SeriesRow.id, newest.scalar_subquery()).where(SeriesRow.id.in_(series_ids))
    return dict(session.execute(query).all())
