"""One alert, with its evidence and what people did about it."""

import shlex
from collections.abc import Sequence
from datetime import datetime
from typing import cast

from pydantic import Field
from sqlalchemy.orm import Session

from tracker import affected, wording
from tracker.causes import version_changes
from tracker.schema.bisections import State
from tracker.schema.comparisons import Verdict
from tracker.schema.explanations import Explanation, VersionChange
from tracker.store import activity, alerts, bisections, changes, comparisons, inbox, triage
from tracker.store.models import AlertRow, ProjectRow
from tracker.store.models.bisections import BisectionRow
from tracker.store.models.triage import Action
from tracker.workflows.errors import NotFound
from web.views import comparisons as stored
from web.views import history, jobs
from web.views.basics import Commit, Document
from web.views.inbox import Alert, alert


class Move(stored.StoredOutcome):
    fixed_by: str | None
    remaining: float | None = Field(description="The ratio that a partial fix has left.")


class Evidence(Document):
    """From one of the comparisons that the alert rests on."""

    job: int
    testbed: str
    base: str
    affected: str
    explanations: list[Explanation]
    traces: list[stored.Trace]
    versions: list[VersionChange]


class Entry(Document):
    action: Action
    user: str
    note: str
    link: str
    job: jobs.Job | None = Field(description="The one that `measure` queued.")
    created_at: datetime


class Search(Document):
    id: int
    state: State
    sentence: str


class AlertDetail(Alert):
    commits: dict[str, Commit] = Field(
        description="Those that `commit`, `first`, `last` and `fixed_by` name."
    )
    affected: str = Field(
        description="Which settings are hit and which are spared; empty if there is no telling."
    )
    reproduce: str | None
    moves: list[Move] = Field(description="The series that comparisons saw move, worst first.")
    changes: list[history.Change] = Field(description="Those that moved in a history, worst first.")
    evidence: list[Evidence]
    bisections: list[Search] = Field(description="Newest first.")
    triage: list[Entry] = Field(description=f"The latest {triage.MAX_SHOWN}, oldest first.")


def existing(session: Session, project: ProjectRow, alert_id: int) -> AlertRow:
    if (row := alerts.get(session, project.id, alert_id)) is None:
        raise NotFound(f"{project.name} has no alert {alert_id}")
    return row


def _moves(session: Session, row: AlertRow) -> list[Move]:
    found = [
        Move.model_construct(
            **vars(stored.outcome(move.outcome)),
            fixed_by=move.fixed_by.sha if move.fixed_by else None,
            remaining=move.remaining,
        )
        for move in alerts.moves(session, row)
    ]
    return cast(list[Move], wording.worst_first(found))


def _entries(session: Session, row: AlertRow) -> list[Entry]:
    entries = triage.of_alert(session, row)
    queued = {job.id: job for job in jobs.described(session, [each.job for each in entries if each.job])}
    return [Entry.of(each, job=queued.get(each.job_id or 0)) for each in entries]


def _affected(session: Session, searches: Sequence[BisectionRow], probe: stored.StoredComparison) -> str:
    """A probe has only the cases that moved. The comparison of the whole range shows those that didn't."""
    if not searches or (whole := activity.of_whole_range(session, searches[0])) is None:
        return ""
    probed = {each.case for each in probe.results}
    others = [comparisons.as_outcome(each) for each in comparisons.outcomes(session, whole) if each.gates]
    spared = [each for each in others if each.case not in probed and each.verdict is Verdict.SAME]
    return affected.sentence([*probe.results, *spared]) if spared else ""


def detail(session: Session, project: ProjectRow, alert_id: int) -> AlertDetail:
    row = existing(session, project, alert_id)
    moves, steps = _moves(session, row), list(map(history.change, changes.of_alert(session, row)))
    compared = stored.stored(session, comparisons.of_alert(session, row))
    # The comparison that has the worst series speaks for the alert.
    compared.sort(key=lambda each: not any(one.series == moves[0].series for one in each.results))
    reproduce = None
    if compared:
        lead = moves[0]
        alike = [each for each in moves if (each.testbed, each.verdict) == (lead.testbed, lead.verdict)]
        reproduce = wording.reproduce(compared[0], alike)
    elif steps and project.repo:
        reproduce = shlex.join(
            ["laptime", "compare", steps[0].base[:12], steps[0].last[:12], "--only", steps[0].case]
        )
    searches = bisections.of_alert(session, row)
    named = (row.commit, row.first, row.last, row.fixed_by)
    return AlertDetail(
        **dict(alert(row, inbox.state(session, row))),
        commits={each.sha: Commit.of(each) for each in named if each},
        affected=(compared[0].affected or _affected(session, searches, compared[0])) if compared else "",
        reproduce=reproduce,
        moves=moves,
        changes=steps,
        evidence=[
            Evidence.of(
                each,
                testbed=each.testbed.name,
                base=each.base.commit,
                versions=version_changes(each.base.environment, each.head.environment),
            )
            for each in compared
        ],
        bisections=[Search.of(each) for each in searches],
        triage=_entries(session, row),
    )
