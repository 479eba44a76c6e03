"""Works out an uploaded run's findings. An agent's arrive with its answer."""

from collections.abc import Sequence

from sqlalchemy.orm import Session

from tracker.schema.config import Config
from tracker.schema.findings import Claims, Finding, Growth
from tracker.schema.readings import Measured
from tracker.schema.results import Result
from tracker.stats.findings import findings
from tracker.store import commits, runs
from tracker.store import findings as stored
from tracker.store.models import CommitRow, ProjectRow, RunRow

# A commit's results may come in several runs. A late arrival revises the findings of this many.
MAX_RUNS = 5


def record(
    session: Session,
    project: ProjectRow,
    commit: CommitRow,
    row: RunRow,
    results: Sequence[Measured],
    claims: Claims,
) -> None:
    # laptime.toml's claims are all about several results.
    if len(results) > 1 or claims.ceiling:
        _store(session, project, commit, row, results, claims)
    if commit.position is None:
        return
    # A late arrival changes what is new in the commit after it.
    for later in stored.runs_after(session, commit, row.testbed_id, MAX_RUNS):
        run = runs.load(session, later)
        _store(session, project, session.get_one(CommitRow, later.commit_id), later, run.results, run.claims)


def _store(
    session: Session,
    project: ProjectRow,
    commit: CommitRow,
    row: RunRow,
    results: Sequence[Measured],
    claims: Claims,
) -> None:
    config = Config.model_validate(project.config or {})
    found = search(results, claims, config)
    if found:
        found = search(results, claims, config, _before(session, commit, row.testbed_id, results))
    row.findings = [each.model_dump(mode="json") for each in found]


def search(
    results: Sequence[Measured], own: Claims, config: Config, before: Sequence[Result] = ()
) -> list[Finding]:
    """Holds a run to its own claims and to laptime.toml's. Muted series have no findings."""
    if config.case:
        results = [each for each in results if not config.treatment(each.case, each.metric).muted]
    orders = [
        Growth(benchmark=benchmark.name, param=param, order=order)
        for benchmark in config.benchmark
        for param, order in benchmark.order.items()
    ]
    # Each source keeps to the limits of size; together they need not.
    if orders or config.expectation:
        own = Claims.model_construct(
            growth=[*own.growth, *orders],
            expectations=[*own.expectations, *config.expectation],
            ceiling=own.ceiling,
        )
    return findings(results, own, before)


def _before(session: Session, commit: CommitRow, testbed_id: int, like: Sequence[Measured]) -> list[Result]:
    """These benchmarks' results at the nearest ancestor that has uploaded any."""
    position = None if commit.position is None else commit.position - 1
    if position is None and commit.parent:
        position = next(
            (each.position for each in commits.matching(session, commit.project_id, commit.parent)), None
        )
    if position is None:
        return []
    if (earlier := stored.measured_up_to(session, commit.project_id, testbed_id, position)) is None:
        return []
    results = runs.uploaded_results(session, earlier, testbed_id, {each.benchmark for each in like})
    return list({(result.case, result.metric): result for result in results}.values())
