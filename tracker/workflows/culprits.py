"""A finished bisection's steps as commits of the branch, with their stored outcomes and their alerts."""

from collections.abc import Sequence
from typing import NamedTuple

from sqlalchemy.orm import Session

from tracker import wording
from tracker.bisecting import reports, sentences
from tracker.bisecting.descent import Descent
from tracker.bisecting.spans import Span, short
from tracker.schema.comparisons import Outcome, Verdict
from tracker.stats.bisect_stretch import Found
from tracker.store import commits
from tracker.store.models import AlertRow, CommitRow, OutcomeRow
from tracker.store.models.bisections import BisectionRow
from tracker.workflows import alerts


class Culprit(NamedTuple):
    """A step on the branch, the confirming probes' outcomes, and a note on how it was found."""

    first: CommitRow
    last: CommitRow
    moved: list[OutcomeRow]
    note: str

    @property
    def improves(self) -> bool:
        return all(each.verdict is Verdict.FASTER for each in self.moved)


def raise_for(session: Session, culprit: Culprit) -> AlertRow:
    if culprit.first is culprit.last:
        alert = alerts.for_commit(session, culprit.last, culprit.moved)
    else:
        alert = alerts.for_range(session, culprit.first, culprit.last, culprit.moved)
    alert.note = culprit.note
    return alert


def of_bisection(
    session: Session,
    row: BisectionRow,
    span: Span,
    descent: Descent,
    measured: Sequence[Sequence[OutcomeRow]],
) -> list[Culprit]:
    """The steps of the range's own line, worst first. Alerts stay on the branch, so at a merge."""

    def stored(probe: int, outcome: Outcome) -> OutcomeRow:
        key = outcome.case, outcome.metric
        return next(each for each in measured[probe] if (each.series.case, each.series.metric) == key)

    steps = {id(outcome): step for step in descent.search.found for _, outcome in step.moved}
    ordered = wording.worst_first(outcome for step in descent.search.found for _, outcome in step.moved)
    culprits = []
    for step in {id(steps[id(each)]): steps[id(each)] for each in ordered}.values():
        first, last = (commits.placed(session, row.testbed.project_id, step.candidates[at]) for at in (0, -1))
        if first and last:
            moved = [stored(*each) for each in step.moved]
            note = f"{_note(row, span, descent, step)} {sentences.unlocated(descent)}".rstrip()
            culprits.append(Culprit(first, last, moved, note))
    return culprits


def _note(row: BisectionRow, span: Span, descent: Descent, step: Found) -> str:
    note = f"Found by bisection {row.id} ({reports.percent(step.confidence)} sure)."
    if len(step.candidates) > 1:
        return f"{note} The commits that would narrow the range further could not be measured."
    verdicts = {each.verdict for _, each in step.moved}
    for inner, _ in descent.innermost(step):
        if inner is step or not any(each.verdict in verdicts for _, each in inner.moved):
            continue
        first, last = inner.candidates[0], inner.candidates[-1]
        if first == last:
            note += f" Within this merge it is {short(last)}, “{span.nodes[last].title}”."
        else:
            note += f" Within this merge it is one of {short(first)} to {short(last)}."
    return note
