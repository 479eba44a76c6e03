"""Raises a commit's one alert, or adds another testbed's series to it."""

from collections.abc import Sequence

from sqlalchemy.orm import Session

from tracker import wording
from tracker.schema.comparisons import Verdict
from tracker.store import alerts, comparisons
from tracker.store.models import AlertKind, AlertRow, CommitRow, MoveRow, OutcomeRow, Standing
from tracker.workflows import events


def _moved(outcome: OutcomeRow) -> bool:
    """Whether the commit itself did something to a series that gates."""
    if outcome.broken:
        return outcome.gates and not (outcome.trouble or {}).get("inherited")
    return outcome.gates and outcome.verdict in (Verdict.SLOWER, Verdict.FASTER)


def _adopt(session: Session, commit: CommitRow, moved: Sequence[OutcomeRow]) -> AlertRow | None:
    """Where uploaded histories raised the alert first, it becomes the commit's own, with their steps."""
    if commit.position is None:
        return None
    for alert in alerts.overlapping(session, commit.project_id, range(commit.position, commit.position + 1)):
        alike = {each.series.case for each in moved if each.verdict is alert.verdict}
        if alike and (alert.first is alert.last or alike & set(alert.cases)):
            alert.kind, alert.commit, alert.standing = AlertKind.COMMIT, commit, Standing.CONFIRMED
            alert.first = alert.last = alert.fixed_by = None
            alert.note = alert.partial_fix = ""
            return alert
    return None


def raise_for(session: Session, commit: CommitRow, outcomes: Sequence[OutcomeRow]) -> None:
    moved = list(filter(_moved, outcomes))
    if not moved:
        return
    alert = alerts.of_commits(session, [commit.id]).get(commit.id) or _adopt(session, commit, moved)
    if alert is None:
        alert = AlertRow(project_id=commit.project_id, commit=commit, verdict=moved[0].verdict)
    session.add_all(
        MoveRow(alert=alert, series_id=each.series_id, comparison_id=each.comparison_id) for each in moved
    )
    session.flush()
    everything = wording.worst_first(
        comparisons.as_outcome(move.outcome) for move in alerts.moves(session, alert)
    )
    first = everything[0]
    alert.verdict, alert.sentence = first.verdict, wording.headline(everything)
    alert.ratio, alert.low, alert.high = first.ratio, first.low, first.high
    alert.cases = list(dict.fromkeys(each.case for each in everything if each.verdict is first.verdict))
    events.alert_changed(session, alert)
