"""Alerts for a range of commits: each sums up its changes, and is fixed when they all are."""

from collections.abc import Sequence

from sqlalchemy.orm import Session

from tracker import wording
from tracker.schema.comparisons import Outcome, Verdict
from tracker.store import changes, commits, series
from tracker.store.models import AlertKind, AlertRow, ChangeRow, Standing
from tracker.workflows import events
from tracker.workflows.restoring import Change, fate

# In percent. Uploaded runs state none, so this is the default for a CPU.
SENSITIVITY = 5


def live(rows: Sequence[ChangeRow]) -> list[ChangeRow]:
    return [row for row in rows if row.standing is not Standing.WITHDRAWN]


def shared(rows: Sequence[ChangeRow]) -> range:
    """The positions that all of them suspect."""
    return range(max(row.span.start for row in rows), min(row.span.stop for row in rows))


def as_outcome(row: ChangeRow) -> Outcome:
    """A change in the shape that the wording of verdicts takes."""
    figures = {name: getattr(row, name) for name in ("ratio", "low", "high", "before", "after")}
    verdict = Verdict.SLOWER if row.worse else Verdict.FASTER
    return Outcome.model_construct(**series.fields(row.series), **figures, verdict=verdict)


def summarise(session: Session, alert: AlertRow | None) -> None:
    if alert is None or alert.kind is AlertKind.COMMIT:
        return
    everything = changes.of_alert(session, alert)
    if not everything:
        alert.standing, alert.note = Standing.WITHDRAWN, "Its series have moved to another alert."
        return
    known = (alert.standing, alert.first, alert.last)
    rows = live(everything) or everything
    rows = [row for row in rows if row.worse == rows[0].worse]
    fixers = [row.fixed_by for row in rows if row.fixed_by]
    rows = [row for row in rows if not row.fixed_by] or rows
    lead, outcomes = rows[0], [as_outcome(row) for row in rows]
    alert.verdict, alert.sentence = outcomes[0].verdict, wording.headline(outcomes)
    alert.ratio, alert.low, alert.high = lead.ratio, lead.low, lead.high
    alert.cases = list(dict.fromkeys(row.series.case for row in rows))
    decisive = next((row for row in rows if row.standing is Standing.CONFIRMED), lead)
    versions = f"It coincides with new versions: {', '.join(lead.versions)}." if lead.versions else ""
    alert.standing, alert.note = decisive.standing, f"{decisive.decision} {versions}".strip()
    alert.fixed_by = max(fixers, key=lambda commit: commit.position or 0) if lead.fixed_by else None
    partly = fixers and not lead.fixed_by
    alert.partial_fix = (
        f"Partly fixed: {len(fixers):,} of {len(fixers) + len(rows):,} series restored." * bool(partly)
    )
    if lead.commit.position is not None:
        span = (alert.kind is AlertKind.STEP and shared(rows)) or lead.span
        inside = [row.commit for row in rows if row.commit.position in span]
        alert.first = commits.first_from(session, alert.project_id, span.start)
        alert.last = commits.first_from(session, alert.project_id, span.stop - 1)
        alert.commit = inside[0] if inside else alert.last or lead.commit
    if known != (alert.standing, alert.first, alert.last):
        events.alert_changed(session, alert)


def follow(session: Session, series_id: int) -> None:
    for alert in mark_fixed(changes.of_series(session, series_id)):
        summarise(session, alert)


def mark_fixed(history: Sequence[ChangeRow]) -> set[AlertRow | None]:
    """Mark the steps that later confirmed ones have undone, by the rule for a commit's alert.

    Return the alerts that this changes.
    """
    steps, changed = [row for row in live(history) if row.kind == "step"], set()
    for index, step in enumerate(steps):
        later = {row.commit.position: row for row in steps[index + 1 :] if row.standing is Standing.CONFIRMED}
        restored_at = (
            fate(_link(step), map(_link, later.values()), SENSITIVITY).restored_at if step.worse else None
        )
        fixer = None if restored_at is None else later[restored_at].commit
        if step.fixed_by is not fixer:
            step.fixed_by = fixer
            changed.add(step.alert)
    return changed


def _link(step: ChangeRow) -> Change:
    position = step.commit.position or 0
    ratio = step.ratio or (1e9 if step.worse else 1e-9)
    return Change(position - 1, position, ratio, step.low or ratio)
