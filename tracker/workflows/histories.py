"""Passes uploaded histories through the detector, and keeps what it finds on the record."""

import math
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from sqlalchemy.orm import Session

from tracker import wording
from tracker.schema.config import Config
from tracker.stats.changes import Change, detect
from tracker.store import changes, projects
from tracker.store import unread as backlog
from tracker.store.changes import Point
from tracker.store.database import Database
from tracker.store.models import ChangeRow, CommitRow, ProjectRow, RunRow, SeriesRow, Standing
from tracker.workflows import ranges, suspects

REACH = 200
"""Runs that wait within this many commits share one pass."""
CONTEXT = 300
"""The measured commits that the detector sees on each side of them."""
EDGE = 150
"""Near a cut the detector sees too little, so what is on the record there stays as it is."""
FEWEST = 3
"""The detector finds nothing in a history of fewer points."""
MAX_VERSIONS = 10
_SERIES_PER_TRANSACTION = 50
_PAUSE = 3.0
_resumes = 0.0


@contextmanager
def giving_way() -> Iterator[None]:
    """Let a large import go first. Its next batch would only make the detector do its work again."""
    global _resumes
    _resumes = math.inf
    try:
        yield
    finally:
        _resumes = time.monotonic() + _PAUSE


def catch_up(database: Database) -> None:
    """Read every run that waits. The detector runs outside transactions, so it holds up no upload."""
    while True:
        with database.read() as session:
            unread = backlog.unread(session, REACH, FEWEST)
        if unread is None:
            return
        for start in range(0, len(unread.series_ids), _SERIES_PER_TRANSACTION):
            while time.monotonic() < _resumes:
                time.sleep(0.1)
            with database.read() as session:
                batch = backlog.series(session, unread.series_ids[start : start + _SERIES_PER_TRANSACTION])
                found = [(series.id, _examine(session, series, unread.position)) for series in batch]
            with database.write() as session:
                project = projects.locked(session, unread.project_id)
                config = Config.model_validate(project.config or {})
                for series_id, seen in found:
                    # A rename may have merged it into another since.
                    if series := session.get(SeriesRow, series_id):
                        _reconcile(session, project, config, series, *seen)
        with database.write() as session:
            backlog.mark_read(session, unread.run_ids)


def _examine(session: Session, series: SeriesRow, position: int) -> tuple[list[Point], range, list[Change]]:
    """The points around a position, the indices among them that can be judged, and the changes there."""
    before, after = changes.points(session, series, position, CONTEXT, REACH + CONTEXT)
    points = before + after
    judged = range(EDGE * (len(before) == CONTEXT), len(points) - EDGE * (len(after) == REACH + CONTEXT))
    return points, judged, detect([point.values for point in points], series.lower_is_better)


def _reconcile(
    session: Session,
    project: ProjectRow,
    config: Config,
    series: SeriesRow,
    points: list[Point],
    judged: range,
    found: list[Change],
) -> None:
    indices = {point.commit_id: index for index, point in enumerate(points)}
    stored = [row for row in changes.of_series(session, series.id) if row.kind == "step" or not row.paired]
    unmatched = [row for row in stored if row.commit_id in indices]
    touched = []
    for change in found:
        if row := _match(unmatched, change, indices):
            unmatched.remove(row)
        if change.index in judged and not (row and row.paired):
            touched.append(
                _update(session, row or ChangeRow(series=series, kind=change.kind), change, points)
            )
    for row in unmatched:
        if indices[row.commit_id] not in judged or row.paired or row.standing is Standing.WITHDRAWN:
            continue
        if row.kind == "step":
            row.standing, row.decision = Standing.WITHDRAWN, _why_gone(indices[row.commit_id], found, points)
            touched.append(row)
        else:
            session.delete(row)
    steps = [row for row in touched if row.kind == "step" and (row.alert or _is_alerting(config, row))]
    for row in steps:
        suspects.file(session, project, row)
    if steps:
        ranges.follow(session, series.id)


def _is_alerting(config: Config, step: ChangeRow) -> bool:
    """As in a comparison, a step under half of the sensitivity is no alert."""
    series = step.series
    treatment = config.treatment(series.case, series.metric)
    sensitivity = treatment.sensitivity or config.on(series.testbed.name).sensitivity or 0
    small = step.ratio and max(step.ratio, 1 / step.ratio) < 1 + sensitivity / 200
    return series.gates and not treatment.muted and not small


def _match(rows: Sequence[ChangeRow], change: Change, indices: dict[int, int]) -> ChangeRow | None:
    """The stored change that this is a newer view of."""
    alike = [
        row
        for row in rows
        if (row.kind, row.worse) == (change.kind, change.worse)
        and indices.get(row.base_id, -1) < change.last_suspect
        and indices.get(row.last_id, len(indices)) >= change.first_suspect
    ]
    return min(alike, key=lambda row: abs(indices[row.commit_id] - change.index), default=None)


def _update(session: Session, row: ChangeRow, change: Change, points: list[Point]) -> ChangeRow:
    base, last = points[max(change.first_suspect - 1, 0)], points[change.last_suspect]
    row.base, row.commit, row.last = (
        session.get_one(CommitRow, point.commit_id) for point in (base, points[change.index], last)
    )
    for name in ("before", "after", "ratio", "low", "high", "worse"):
        setattr(row, name, getattr(change, name))
    row.versions = _versions(*(session.get_one(RunRow, point.run_id) for point in (base, last)))
    standing = Standing.CONFIRMED if change.confirmed else Standing.SUSPECT
    if row.standing is not standing:
        held = f"Confirmed by later points: it held for {len(points) - change.index:,} measured commits."
        row.standing, row.decision = standing, held if change.confirmed and change.kind == "step" else ""
    session.add(row)
    session.flush()
    return row


def _why_gone(index: int, found: list[Change], points: list[Point]) -> str:
    if any(each.kind == "drift" and each.first_suspect <= index <= each.last_suspect for each in found):
        return "Withdrawn by later points: it is part of a drift."
    since = wording.counted(len(points) - index, "measured commit")
    return f"Withdrawn by later points: with {since} from there on, the history shows no step."


def _versions(before: RunRow, after: RunRow) -> list[str]:
    """Only what both runs record can be said to have changed."""
    old, new = before.header["environment"], after.header["environment"]
    moved = [
        f"{name} {old[name]} → {new[name]}" for name in sorted(old.keys() & new) if old[name] != new[name]
    ]
    more = len(moved) - MAX_VERSIONS
    return moved[:MAX_VERSIONS] + [f"{more:,} more"] * (more > 0)
