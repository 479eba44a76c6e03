"""Marks alerts fixed. Each is worked out afresh from stored outcomes, so answers may come in any order."""

from collections.abc import Sequence

from sqlalchemy.orm import Session

from tracker import units
from tracker.schema.comparisons import Verdict
from tracker.store import alerts, commits, comparisons
from tracker.store.models import AlertRow, CommitRow, MoveRow, OutcomeRow
from tracker.workflows.restoring import Change, fate


def review(
    session: Session, project_id: int, position: int, news: Sequence[OutcomeRow] | None = None
) -> None:
    """Look again at what an answer's outcomes at a position bear on; without them, at all from there on."""
    moves = alerts.unsettled_moves(session, project_id, position)
    if news is not None:
        changed = {_case(each) for each in news if each.verdict in (Verdict.SLOWER, Verdict.FASTER)}
        present = set(map(_case, news))
        moves = [
            each for each in moves if _case(each.outcome) in (present if each.outcome.broken else changed)
        ]
    for move in moves:
        _follow(session, move)
    for alert in {move.alert for move in moves}:
        _settle(alert, alerts.moves(session, alert))


def _case(outcome: OutcomeRow) -> tuple[int, str]:
    return outcome.series.testbed_id, outcome.series.case


def _change(session: Session, outcome: OutcomeRow, commit: CommitRow) -> Change:
    head = commit.position or 0
    placed = commits.placed(session, commit.project_id, outcome.base)
    base = (placed.position or 0) if placed else head - 1
    # A count can start from zero or fall to it, which leaves no finite ratio.
    ratio = outcome.ratio or (1e9 if outcome.verdict is Verdict.SLOWER else 1e-9)
    return Change(base, head, ratio, outcome.low or ratio)


def _follow(session: Session, move: MoveRow) -> None:
    outcome, culprit = move.outcome, move.alert.commit
    if outcome.broken:
        move.fixed_by = comparisons.next_measured(session, outcome.series, culprit.position or 0)
        return
    later = comparisons.later_changes(session, outcome.series, culprit.position or 0)
    changes = [_change(session, *each) for each in later]
    restored_at, move.remaining = fate(_change(session, outcome, culprit), changes, outcome.sensitivity)
    move.fixed_by = {commit.position or 0: commit for _, commit in later}.get(restored_at or -1)


def _settle(alert: AlertRow, moves: Sequence[MoveRow]) -> None:
    bad = [move for move in moves if move.outcome.verdict is not Verdict.FASTER]
    fixers = [move.fixed_by for move in bad if move.fixed_by]
    if len(fixers) == len(bad):
        alert.fixed_by, alert.partial_fix = max(fixers, key=lambda commit: commit.position or 0), ""
        return
    parts = [f"{len(fixers):,} of {len(bad):,} series restored"] if fixers else []
    if left := max((move.remaining for move in bad if move.remaining), default=None):
        size = units.factor(left) if left >= units.FACTOR_FROM else units.percent(left)
        parts.append(f"later commits won some of it back, but {size} remains")
    alert.fixed_by, alert.partial_fix = None, f"Partly fixed: {'; '.join(parts)}." if parts else ""
