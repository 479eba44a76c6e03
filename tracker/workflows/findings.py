"""Works out an uploaded run's findings. An agent's arrive with its answer."""

from collections.abc import Sequence

from sqlalchemy.orm import Session

from tracker.schema.config import Config
from tracker.schema.findings import Claims, Finding, Growth
from tracker.schema.readings import Measured
from tracker.schema.results import Result
from tracker.stats.findings import findings
from tracker.store import commits, runs
from tracker.store.models import CommitRow, ProjectRow, RunRow

# A commit's results may come in several runs. This many of a neighbour's are looked at.
MAX_RUNS = 5


def record(
    session: Session,
    project: ProjectRow,
    commit: CommitRow,
    row: RunRow,
    results: Sequence[Measured],
    claims: Claims,
) -> None:
    config = Config.model_validate(project.config or {})
    _store(session, commit, row, results, claims, config)
    if commit.position is None:
        return
    # A late arrival changes what is new in the commit after it.
    for later in runs.nearest(session, commit, row.testbed_id, commit.position + 1, MAX_RUNS, later=True):
        if later.findings:
            run = runs.load(session, later)
            _store(
                session, session.get_one(CommitRow, later.commit_id), later, run.results, run.claims, config
            )


def _store(
    session: Session,
    commit: CommitRow,
    row: RunRow,
    results: Sequence[Measured],
    claims: Claims,
    config: Config,
) -> None:
    found = search(results, claims, config)
    if found:
        found = search(results, claims, config, _before(session, commit, row.testbed_id))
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


def _before(session: Session, commit: CommitRow, testbed_id: int) -> list[Result]:
    """The results of the nearest ancestor that has uploaded any."""
    position = None if commit.position is None else commit.position - 1
    if position is None and commit.parent:
        position = next(
            (each.position for each in commits.matching(session, commit.project_id, commit.parent)), None
        )
    earlier = [] if position is None else runs.nearest(session, commit, testbed_id, position, MAX_RUNS)
    results = (result for row in reversed(earlier) for result in runs.load(session, row).results)
    return list({(result.case, result.metric): result for result in results}.values())
