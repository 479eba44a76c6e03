"""A step in an uploaded history joins an alert and, where an agent can run its case, becomes a job."""

from collections.abc import Sequence

from sqlalchemy.orm import Session

from tracker import wording
from tracker.schema.comparisons import Outcome, Verdict
from tracker.schema.config import Config
from tracker.store import alerts, changes, commits, jobs, projects
from tracker.store.models import AlertKind, AlertRow, ChangeRow, JobRow, ProjectRow, Standing, TestbedRow
from tracker.workflows import ranges

# How an agent's error begins when its suite lacks the cases. The server can't read the suite itself.
NO_SUCH_CASES = "laptime.toml has none of the job's cases"


def file(session: Session, project: ProjectRow, step: ChangeRow) -> None:
    former = step.alert
    if step.standing is not Standing.WITHDRAWN:
        if not (former and _fits(session, former, step)):
            near = alerts.overlapping(session, project.id, step.span)
            fitting = next((each for each in near if _fits(session, each, step)), None)
            step.alert = fitting or _new_alert(session, project, step)
        if step.job is None and can_run(session, step.series.testbed, [step.series.case]):
            step.job = jobs.queue_suspect(session, step)
    session.flush()
    for alert in {former, step.alert}:
        ranges.summarise(session, alert)


def _new_alert(session: Session, project: ProjectRow, step: ChangeRow) -> AlertRow:
    verdict = Verdict.SLOWER if step.worse else Verdict.FASTER
    alert = AlertRow(project_id=project.id, commit=step.commit, kind=AlertKind.STEP, verdict=verdict)
    session.add(alert)
    return alert


def _fits(session: Session, alert: AlertRow, step: ChangeRow) -> bool:
    """Whether one commit could have caused both."""
    alike = (alert.verdict is not Verdict.FASTER) == step.worse
    if alert.kind is AlertKind.COMMIT:
        named = alike and (step.series.case in alert.cases or len(step.span) == 1)
        return named and alert.commit.position in step.span
    others = [each for each in ranges.live(changes.of_alert(session, alert)) if each is not step]
    if not others:
        return step.alert is alert
    if any(each.series_id == step.series_id for each in others):
        return False
    return bool(ranges.shared([*others, step])) and (alike or alert.commit is step.commit)


def can_run(session: Session, testbed: TestbedRow, cases: Sequence[str]) -> bool:
    if not any(agent.testbed_id == testbed.id for agent in projects.agents(session, testbed.project_id)):
        return False
    config = Config.model_validate(session.get_one(ProjectRow, testbed.project_id).config or {})
    return any(map(config.on(testbed.name).may_yield, cases))


def decide(session: Session, job: JobRow, outcomes: Sequence[Outcome]) -> None:
    """A comparison overrules the points. One that says nothing leaves the decision to them."""
    measured = {(each.case, each.metric): each for each in outcomes}
    base = commits.matching(session, job.head.project_id, job.base)[0]
    # Later points may have moved a step out of the range that was compared.
    compared = range((base.position or 0) + 1, (job.head.position or 0) + 1)
    steps = [step for step in changes.of_job(session, job) if step.commit.position in compared]
    for step in steps:
        outcome = measured.get((step.series.case, step.series.metric))
        if outcome and (decided := standing(step, outcome)):
            step.standing, step.paired = decided, True
            sides = f"{job.head.sha[:7]} with {job.base[:7]}"
            step.decision = f"{decided.capitalize()} by comparing {sides}. {wording.sentence(outcome)}"
        elif step.standing is Standing.SUSPECT:
            why = wording.sentence(outcome) if outcome else "The agent does not measure this series."
            step.decision = f"{why} Later points will decide."
    for series_id in {step.series_id for step in steps}:
        ranges.follow(session, series_id)
    for alert in {step.alert for step in steps}:
        ranges.summarise(session, alert)


def standing(step: ChangeRow, outcome: Outcome) -> Standing | None:
    if outcome.verdict in (Verdict.SLOWER, Verdict.FASTER):
        agrees = (outcome.verdict is Verdict.SLOWER) == step.worse
        return Standing.CONFIRMED if agrees else Standing.WITHDRAWN
    # `same` rules out the sensitivity, which says nothing against a smaller step inside its interval.
    if outcome.verdict is Verdict.SAME and not (outcome.low or 1) <= (step.ratio or 0) <= (outcome.high or 1):
        return Standing.WITHDRAWN
    return None
