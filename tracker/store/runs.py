"""Queries for runs and their raw samples."""

import json
import statistics
import zlib
from collections.abc import Mapping, Sequence
from typing import Any

from sqlalchemy import select
from sqlalchemy.orm import Session

from tracker.schema.readings import Measured
from tracker.schema.results import Result, Run, Work
from tracker.store import bulk, series
from tracker.store.models import CommitRow, ResultRow, RunRow
from tracker.store.projects import digest


def content_digest(run: Run) -> str:
    """Ignores the order of keys and results, and defaults, so that a new optional field changes nothing."""
    ordered = sorted(run.results, key=lambda result: (result.case, result.metric, result.version))
    content = run.model_copy(update={"results": ordered}).model_dump(mode="json", exclude_defaults=True)
    return digest(json.dumps(content, sort_keys=True))


def named(session: Session, project_id: int, name: str) -> RunRow | None:
    return session.scalar(select(RunRow).filter_by(project_id=project_id, name=name))


def add(session: Session, name: str, commit: CommitRow, testbed_id: int, run: Run) -> RunRow:
    row = RunRow(
        project_id=commit.project_id,
        name=name,
        commit_id=commit.id,
        testbed_id=testbed_id,
        digest=content_digest(run),
        environment_sum=environment_sum(run.environment),
        header=run.model_dump(mode="json", exclude={"results"}),
    )
    session.add(row)
    session.flush()
    owners = series.exactly(session, testbed_id, run.results, run.version)
    add_results(session, {row.id: list(zip(owners, run.results, strict=True))})
    return row


def environment_sum(environment: dict[str, str]) -> int:
    return zlib.crc32(json.dumps(environment, sort_keys=True).encode()) >> 1 if environment else 0


def add_results(session: Session, by_run: Mapping[int, Sequence[tuple[int, Measured]]]) -> None:
    """Each run's results, with the ids of their series."""
    found = [result for own in by_run.values() for _, result in own]
    columns: dict[str, list[Any]] = {
        "series_id": [series_id for own in by_run.values() for series_id, _ in own],
        "run_id": [run_id for run_id, own in by_run.items() for _ in own],
        "ordinal": [ordinal for own in by_run.values() for ordinal in range(len(own))],
        "value": [statistics.median(each.samples) for each in found],
        "samples": [each.samples for each in found],
        "gates": [each.gates for each in found],
        "independent": [each.independent for each in found],
        "work_bytes": [each.work and each.work.bytes for each in found],
        "work_flops": [each.work and each.work.flops for each in found],
    }
    bulk.insert_all(session, ResultRow, columns)


def results(session: Session, run: RunRow, limit: int | None = None) -> Sequence[ResultRow]:
    query = select(ResultRow).filter_by(run_id=run.id).order_by(ResultRow.ordinal)
    return session.scalars(query.limit(limit)).all()


def as_result(row: ResultRow, run_version: str) -> Result:
    fields = series.fields(row.series)
    if fields["version"] == run_version:
        del fields["version"]
    if row.work_bytes is not None and row.work_flops is not None:
        fields["work"] = Work(bytes=row.work_bytes, flops=row.work_flops)
    return Result(**fields, gates=row.gates, samples=row.samples, independent=row.independent)


def load(session: Session, run: RunRow) -> Run:
    found = [as_result(row, run.header["version"]) for row in results(session, run)]
    return Run(**run.header | {"testbed": run.testbed.name}, results=found)


def uploaded(session: Session, commit_ids: Sequence[int]) -> Sequence[RunRow]:
    """The runs of these commits that were measured elsewhere, newest first."""
    query = select(RunRow).where(RunRow.commit_id.in_(commit_ids), RunRow.uploaded)
    return session.scalars(query.order_by(RunRow.id.desc())).all()


def nearest(
    session: Session, commit: CommitRow, testbed_id: int, position: int, limit: int, later: bool = False
) -> Sequence[RunRow]:
    """A testbed's uploaded runs, newest first, of the nearest commit up to a position, or from it on."""
    own = select(RunRow).filter_by(testbed_id=testbed_id, uploaded=True)
    query = select(CommitRow.id).filter_by(project_id=commit.project_id)
    query = query.where(own.where(RunRow.commit_id == CommitRow.id).exists())
    query = query.where(CommitRow.position >= position if later else CommitRow.position <= position)
    found = session.scalar(
        query.order_by(CommitRow.position if later else CommitRow.position.desc()).limit(1)
    )
    return session.scalars(own.filter_by(commit_id=found).order_by(RunRow.id.desc()).limit(limit)).all()
