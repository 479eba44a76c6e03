"""Moves a bisection on: works its state out from the stored probes, and queues the next one or ends it."""

from collections.abc import Sequence

from sqlalchemy.orm import Session

from tracker import wording
from tracker.bisecting import reports
from tracker.bisecting.descent import Descent, descend
from tracker.bisecting.spans import Node, Span, short
from tracker.schema.bisections import Probe, State
from tracker.schema.comparisons import Outcome, Verdict
from tracker.stats.bisect_line import Found
from tracker.store import bisections, commits, comparisons, jobs
from tracker.store.models import JobRow, JobState, OutcomeRow, Priority
from tracker.store.models.bisections import BisectionRow, ProbeRow
from tracker.workflows import events, narrowing, queue, suspect_ranges

# Improvements too: one of them may be the fix of an open alert.
_SOUGHT = (Verdict.WRONG, Verdict.SLOWER, Verdict.FAILED, Verdict.FASTER)


def job_ended(session: Session, job: JobRow) -> None:
    if probe := bisections.probe_of(session, job.id):
        advance(session, probe.bisection)


def advance(session: Session, row: BisectionRow) -> None:
    """Harmless at any time. The caller holds the project's lock."""
    stored = bisections.probes(session, row)
    states = {probe.job.state for probe in stored}
    if row.state is not State.RUNNING or states & {JobState.QUEUED, JobState.RUNNING}:
        return
    if JobState.CANCELLED in states:
        stop(session, row, "Cancelled, with its probe's job.")
        return
    span = Span(row.good, row.bad, {commit: Node(*node) for commit, *node in row.commits})
    outcomes = bisections.outcomes(session, row)
    measured = [outcomes.get(probe.job_id, []) for probe in stored]
    probes = [_probe(*each) for each in zip(stored, measured, strict=True)]
    descent = descend(span, probes, row.cases, _SOUGHT)
    report = reports.report(span, descent, probes)
    compared = comparisons.of_jobs(session, [stored[step.probe].job for step in report.steps])
    for step in report.steps:
        reports.complete(step, comparisons.header(compared[stored[step.probe].job_id]))
    if descent.wanted:
        report.probes[-1].job = _queue(session, row, span, descent.wanted).id
    row.state, row.sentence, row.report = report.state, report.sentence, report.model_dump(mode="json")
    if not descent.wanted:
        if row.alert:
            covered = suspect_ranges.of_alert(session, row.alert)
            exact = covered and covered.is_covered_exactly(row)
            culprits = _culprits(session, row, span, descent, measured)
            narrowing.narrow(session, row, culprits, descent.search.ends if exact else [])
        events.bisection_ended(session, row)


def stop(session: Session, row: BisectionRow, sentence: str) -> None:
    row.state, row.sentence = State.CANCELLED, sentence
    for probe in bisections.probes(session, row):
        if probe.job.state in (JobState.QUEUED, JobState.RUNNING):
            queue.cancel(probe.job)
    events.bisection_ended(session, row)


def _probe(row: ProbeRow, outcomes: Sequence[OutcomeRow]) -> Probe:
    job = row.job
    why = job.log.strip().rpartition("\n")[2][:200]
    return Probe.model_validate(
        {"purpose": row.purpose, "base": job.base, "head": job.head.sha, "cases": job.cases, "job": job.id}
        | {"results": [comparisons.as_outcome(each) for each in outcomes]}
        | {"sentence": f"No agent could measure it: {why}" if why else ""}
    )


def _queue(session: Session, row: BisectionRow, span: Span, probe: Probe) -> JobRow:
    node = span.nodes[probe.head]
    head = commits.named(session, row.testbed.project_id, probe.head, *node)
    purpose = jobs.unique(jobs.PULL if row.pull else jobs.PROBE)
    job = jobs.queue(session, row.testbed_id, purpose, probe.base, head, probe.cases, Priority.REQUEST)
    session.add(ProbeRow(job=job, bisection=row, purpose=probe.purpose))
    return job


def _culprits(
    session: Session,
    row: BisectionRow,
    span: Span,
    descent: Descent,
    measured: Sequence[Sequence[OutcomeRow]],
) -> list[narrowing.Culprit]:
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
            culprits.append(narrowing.Culprit(first, last, moved, _note(row, span, descent, step)))
    return culprits


def _note(row: BisectionRow, span: Span, descent: Descent, step: Found) -> str:
    note = f"Found by bisection {row.id} ({reports.percent(step.confidence)} sure)."
    if len(step.candidates) > 1:
        return f"{note} The commits that would narrow the range further could not be measured."
    for inner, _ in descent.innermost(step):
        first, last = inner.candidates[0], inner.candidates[-1]
        if inner is not step and first == last:
            note += f" Within this merge it is {short(last)}, “{span.nodes[last].title}”."
        elif inner is not step:
            note += f" Within this merge it is one of {short(first)} to {short(last)}."
    return note
