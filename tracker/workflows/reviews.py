"""Starting a review's jobs, and giving up on them. The caller holds the project's lock, and reports."""

from collections.abc import Iterable, Sequence

from sqlalchemy.orm import Session

from tracker import git, wording
from tracker.errors import InputError
from tracker.forges.bases import Sides
from tracker.schema.benchmarks import matches
from tracker.schema.comparisons import Verdict
from tracker.schema.config import Config
from tracker.schema.results import case_name
from tracker.schema.reviews import Stage
from tracker.store import commits, comparisons, jobs, projects, reviews
from tracker.store.models import CommitRow, JobRow, Priority, ProjectRow, TestbedRow
from tracker.store.models.forges import Occasion, PartRow, PullRow, ReviewRow
from tracker.workflows import queue, reporting, standing


def config_of(project: ProjectRow) -> Config:
    return Config.model_validate(project.config or {})


def add(
    session: Session,
    project_id: int,
    occasion: Occasion,
    head: str,
    sides: Sides | None,
    pull: PullRow | None,
) -> ReviewRow:
    row = ReviewRow(project_id=project_id, occasion=occasion, head=head, pull=pull)
    if sides:
        row.base, row.changed_workload = sides.base, sides.changed_workload
    session.add(row)
    session.flush()
    return row


def hold(row: ReviewRow, stage: Stage, reason: str) -> None:
    row.stage, row.reason = stage, reason


def start(
    session: Session, row: ReviewRow, head: git.Commit, globs: Sequence[str] = (), again: bool = False
) -> None:
    """Queue what has no job yet, or whose job failed; with `again`, also what has a result."""
    project = session.get_one(ProjectRow, row.project_id)
    if problem := project.config_problem:
        return hold(row, Stage.FAILED, f"on {project.branch}, {problem}.")
    config, commit = config_of(project), commits.ensure(session, project.id, head)
    base = commits.placed(session, project.id, row.base or "")
    landed = row.occasion is Occasion.COMMIT and commit.position is not None and base is not None
    testbeds = {each.testbed for each in projects.agents(session, project.id) if landed or each.pull_requests}
    if not testbeds:
        takes = "has registered" if landed else "takes code from outside the branch"
        return hold(row, Stage.FAILED, f"no agent {takes}; start one with laptime agent.")
    wanted = _cases(session, config, sorted(testbeds, key=lambda each: each.name), globs)
    if not wanted:
        return hold(row, Stage.SKIPPED, "no benchmark runs on every commit.")
    hold(row, Stage.STARTED, "")
    for testbed, cases in wanted.items():
        if not _has(session, standing.in_effect(row).get(testbed.name, []), cases, again):
            session.add(PartRow(review=row, job=_job(session, row, commit, testbed, cases, landed)))
    return None


def _cases(
    session: Session, config: Config, testbeds: Sequence[TestbedRow], globs: Sequence[str]
) -> dict[TestbedRow, list[str]]:
    """Agents take exact names, so globs are held against laptime.toml and against what each has measured."""
    if not globs:
        return {each: [] for each in testbeds if queue.runs_every_commit(config, each)}
    known = {}
    for testbed in testbeds:
        own = config.on(testbed.name)
        names = {*own.names, *filter(own.may_yield, reviews.known_cases(session, testbed.id))}
        grids = (
            case_name(each.name, row) for each in own.benchmark if not each.command for row in each.grid()
        )
        known[testbed] = sorted(names.union(grids))
    for glob in globs:
        if not any(matches(name, glob) for names in known.values() for name in names):
            raise InputError(
                f"no case matches {glob!r}; the benchmarks are {wording.listed(config.names[:10])}"
            )
    chosen = {
        testbed: [name for name in names if any(matches(name, glob) for glob in globs)]
        for testbed, names in known.items()
    }
    return {testbed: names for testbed, names in chosen.items() if names}


def _has(session: Session, parts: Sequence[PartRow], cases: list[str], again: bool) -> bool:
    alike = [part for part in parts if part.job.cases == cases]
    results = {} if again else comparisons.of_jobs(session, [part.job for part in alike])
    return any(map(standing.is_pending, alike)) or any(
        each.verdict is not Verdict.FAILED for each in results.values()
    )


def _job(
    session: Session, row: ReviewRow, head: CommitRow, testbed: TestbedRow, cases: list[str], landed: bool
) -> JobRow:
    if landed and row.base == head.parent and not cases:
        shared = reviews.landed_job(session, testbed.id, head)
        if shared and all(part.job is not shared for part in row.parts):
            return shared
    kind = jobs.REQUEST if landed else jobs.PULL
    priority = Priority.REQUEST if row.occasion is Occasion.COMMIT else Priority.PULL
    return jobs.queue(session, testbed.id, jobs.unique(kind), row.base or "", head, cases, priority)


def give_up(parts: Iterable[PartRow], problem: str) -> None:
    """The branch's own jobs go on, whoever stops waiting for them."""
    for part in filter(standing.is_pending, parts):
        part.problem = problem
        if part.job.kind != jobs.LANDED:
            queue.cancel(part.job)


def withdraw(session: Session, row: ReviewRow, reason: str) -> None:
    """A status that is final stays; one that is pending ends as cancelled."""
    if row.waiting:
        give_up(row.parts, f"was stopped, since {reason}")
        if row.state == "pending":
            hold(row, Stage.CANCELLED, reason)
        reporting.report(session, row)
