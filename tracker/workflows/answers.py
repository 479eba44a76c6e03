"""An agent's answer arrives: its comparison, the head's run and the alert are stored in one transaction."""

from sqlalchemy.orm import Session

from tracker import wording
from tracker.errors import InputError
from tracker.schema.comparisons import Comparison, Outcome, Verdict
from tracker.schema.jobs import Answer
from tracker.schema.results import MAX_RESULTS, Result, Run, Series
from tracker.store import aliases, comparisons, jobs, leases, projects, runs, traces
from tracker.store.database import Database
from tracker.store.models import ComparisonRow, JobState, LeaseRow, LeaseState, ProjectRow, TokenRow
from tracker.workflows import alerts, drift, fixes, leasing, probing, queue, suspects, testbeds
from tracker.workflows.errors import Conflict


def receive(database: Database, token: TokenRow, job_id: int, answer: Answer) -> None:
    with database.write() as session:
        project = projects.locked(session, token.project_id)
        lease = leasing.find_lease(session, token, job_id, answer.key)
        if lease.state is LeaseState.ANSWERED:
            return
        # An answer that comes late is still good as long as nobody else has taken the job.
        if lease.state is not LeaseState.HELD and not leases.is_latest(session, lease):
            raise Conflict(f"the lease of job {job_id} expired, and the job was given away")
        leases.mark_seen(session, lease.agent)
        lease.state, error = LeaseState.ANSWERED, answer.error or ""
        if answer.comparison:
            traces.add(session, _store(session, project, lease, answer.comparison), answer.traces)
        elif lease.job.kind == jobs.SUSPECT and error.startswith(suspects.NO_SUCH_CASES):
            lease.job.log = error
            queue.enter(lease.job, JobState.DONE)
            suspects.decide(session, lease.job, [])
        else:
            queue.give_back(lease.job, error)
        probing.job_ended(session, lease.job)


def _check(session: Session, lease: LeaseRow, comparison: Comparison) -> None:
    job = lease.job
    testbed = aliases.present_name(session, job.testbed.project_id, "testbed", comparison.testbed.name)
    for field, given, expected in (
        ("base.commit", comparison.base.commit, job.base),
        ("head.commit", comparison.head.commit, job.head.sha),
        ("testbed.name", testbed, job.testbed.name),
    ):
        if given != expected:
            raise InputError(f"comparison.{field}: the job is for {expected}, not {given}")
    if any(side.variant or side.uncommitted for side in (comparison.base, comparison.head)):
        raise InputError("comparison: the job is for plain commits, without a variant or uncommitted changes")
    if len(comparison.results) + len(comparison.informing) > MAX_RESULTS:
        raise InputError(f"comparison: more than {MAX_RESULTS:,} outcomes")
    testbeds.hold(job.testbed, comparison.testbed.hardware, "comparison.testbed.hardware")


def _store(session: Session, project: ProjectRow, lease: LeaseRow, comparison: Comparison) -> ComparisonRow:
    _check(session, lease, comparison)
    job = lease.job
    outcomes = [each.model_copy(update={"gates": True}) for each in comparison.results]
    outcomes += [each.model_copy(update={"gates": False}) for each in comparison.informing]
    row = ComparisonRow(
        job=job,
        verdict=comparison.verdict,
        sentence=wording.headline(comparison.results),
        header=comparison.model_dump(mode="json", exclude={"results", "informing"}),
    )
    stored = comparisons.add_outcomes(session, row, outcomes)
    aside = job.kind in (jobs.PULL, jobs.REQUEST) or (job.kind == jobs.PROBE and job.head.position is None)
    if not aside and (results := _results(outcomes)):
        run = Run(
            commit=job.head.sha,
            branch=(project.branch or "")[:200],
            testbed=job.testbed.name,
            environment=comparison.head.environment,
            results=results,
        )
        # The suffix keeps the name clear of those that clients pick.
        row.run_id = runs.add(session, f"job-{job.id}-{lease.digest[:12]}", job.head, job.testbed_id, run).id
    job.log = ""
    queue.enter(job, JobState.DONE)
    if job.kind == jobs.SUSPECT:
        suspects.decide(session, job, outcomes)
    elif job.kind == jobs.DRIFT:
        drift.judge(session, job, stored)
    elif job.kind in (jobs.LANDED, jobs.SCHEDULED):
        alerts.raise_for(session, job.head, stored)
        if job.head.position is not None:
            fixes.review(session, project.id, job.head.position, stored)
    return row


def _results(outcomes: list[Outcome]) -> list[Result]:
    """The head's samples. No metric of a wrong or failed case belongs in the history."""
    broken = {each.case for each in outcomes if each.verdict in (Verdict.WRONG, Verdict.FAILED)}
    return [
        Result(
            **each.model_dump(include=set(Series.model_fields)), samples=each.head_samples, independent=True
        )
        for each in outcomes
        if each.head_samples and each.case not in broken
    ]
