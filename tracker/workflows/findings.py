"""Works out an uploaded run's findings. An agent's arrive with its answer."""

from sqlalchemy.orm import Session

from tracker.schema.config import Config
from tracker.schema.findings import Claims, Growth
from tracker.schema.results import Result, Run
from tracker.stats.findings import findings
from tracker.store import commits, runs
from tracker.store.models import CommitRow, ProjectRow, RunRow

# A commit's results may come in several runs. This many of a neighbour's are looked at.
MAX_RUNS = 5


def record(session: Session, project: ProjectRow, commit: CommitRow, row: RunRow, run: Run) -> None:
    config = Config.model_validate(project.config or {})
    _store(row, run, config, _before(session, commit, row.testbed_id))
    if commit.position is None:
        return
    # A late arrival changes what is new in the commit after it.
    for later in runs.nearest(session, commit, row.testbed_id, commit.position + 1, MAX_RUNS, later=True):
        if later.findings:
            before = _before(session, session.get_one(CommitRow, later.commit_id), row.testbed_id)
            _store(later, runs.load(session, later), config, before)


def _store(row: RunRow, run: Run, config: Config, before: list[Result]) -> None:
    orders = [
        Growth(benchmark=benchmark.name, param=param, order=order)
        for benchmark in config.benchmark
        for param, order in benchmark.order.items()
    ]
    # Each source keeps to the limits of size; together they need not.
    claims = Claims.model_construct(
        growth=[*run.claims.growth, *orders],
        expectations=[*run.claims.expectations, *config.expectation],
        ceiling=run.claims.ceiling,
    )
    row.findings = [each.model_dump(mode="json") for each in findings(run.results, claims, before)]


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
