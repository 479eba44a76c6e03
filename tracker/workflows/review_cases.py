"""Which cases a review runs on each testbed. An empty list means those that run on every commit."""

from collections.abc import Sequence

from sqlalchemy.orm import Session

from tracker import wording
from tracker.errors import InputError
from tracker.schema.benchmarks import matches
from tracker.schema.config import Config
from tracker.schema.results import case_name
from tracker.store import reviews
from tracker.store.models import TestbedRow
from tracker.workflows import queue


def select(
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


def unusual(config: Config, testbed: TestbedRow, cases: Sequence[str]) -> list[str]:
    """Those that a run of the whole workload leaves out."""
    own = config.on(testbed.name)

    def is_usual(case: str) -> bool:
        whens = [each.when or own.when for each in own.benchmark if case == each.name or each.may_yield(case)]
        return "commit" in (whens or [own.when])

    return [case for case in cases if not is_usual(case)]
