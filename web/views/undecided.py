"""Recent commits that were left undecided. They raise no alert, so the inbox lists them."""

from pydantic import Field
from sqlalchemy.orm import Session

from tracker import wording
from tracker.schema.comparisons import Verdict
from tracker.store import comparisons, undecided
from tracker.store.models import JobState, ProjectRow
from web.views.basics import Commit, Document
from web.views.jobs import Job, described

MAX_READ = 30
MAX_LISTED = 10


class Undecided(Document):
    commit: Commit
    base: str
    testbed: str
    sentence: str = Field(description="Of the series with the worst estimate.")
    advice: str
    cases: list[str]
    again: Job | None = Field(description="The latest job that measures these cases again.")


def listed(session: Session, project: ProjectRow) -> list[Undecided]:
    """One leaves the list when measuring again clears it. A slowdown has no alert then, so it stays."""
    if not (rows := undecided.recent(session, project.id, MAX_READ)):
        return []
    outcomes, asked = undecided.outcomes(session, rows), described(session, undecided.requests(session, rows))
    found = []
    for row in rows:
        job, comparison = row.job, comparisons.header(row)
        comparison.results = [
            comparisons.as_outcome(each) for each in outcomes if each.comparison_id == row.id
        ]
        cases = sorted({each.case for each in comparison.results})
        repeats = [
            each
            for each in asked
            if (each.base, each.head, each.testbed) == (job.base, job.head.sha, job.testbed.name)
            and each.state is not JobState.CANCELLED
            and set(cases) <= set(each.cases or cases)
        ]
        if not repeats or repeats[-1].verdict not in (Verdict.SAME, Verdict.FASTER):
            found.append(
                Undecided(
                    commit=Commit.of(job.head),
                    base=job.base,
                    testbed=job.testbed.name,
                    sentence=wording.sentence(max(comparison.results, key=lambda each: each.ratio or 0)),
                    advice=wording.advice(comparison),
                    cases=cases,
                    again=repeats[-1] if repeats else None,
                )
            )
    return found[:MAX_LISTED]
