"""Prepares outcomes for a table: their order, their intervals as bars, and how to reproduce them."""

import glob
import math
import shlex
from collections.abc import Sequence
from dataclasses import dataclass

from tracker import wording
from tracker.schema.comparisons import Comparison, Outcome
from tracker.store import comparisons
from tracker.store.models import OutcomeRow, SeriesRow

MAX_ROWS = 500


@dataclass(frozen=True)
class Bar:
    """Places on a log scale, in percent of its width. No change is at 50."""

    low: float
    ratio: float
    high: float
    band: float


@dataclass(frozen=True)
class Line:
    outcome: Outcome
    series: SeriesRow
    bar: Bar | None


@dataclass(frozen=True)
class Table:
    lines: list[Line]
    total: int

    @property
    def has_work(self) -> bool:
        return any(line.outcome.work for line in self.lines)

    @property
    def troubles(self) -> list[list[Outcome]]:
        """Outcomes grouped by their trouble: a commit that doesn't import has one log for every case."""
        groups: dict[str, list[Outcome]] = {}
        for outcome in (line.outcome for line in self.lines):
            if outcome.trouble:
                groups.setdefault(outcome.verdict + outcome.trouble.model_dump_json(), []).append(outcome)
        return list(groups.values())


def _bar(outcome: Outcome, reach: float) -> Bar | None:
    if not (outcome.low and outcome.ratio and outcome.high):
        return None
    low, ratio, high, band = (
        round(50 + 46 * max(-1, min(1, math.log(value) / reach)), 1)
        for value in (outcome.low, outcome.ratio, outcome.high, 1 + outcome.sensitivity / 100)
    )
    return Bar(low, ratio, high, band)


def table(rows: Sequence[OutcomeRow]) -> Table:
    """Worst first, with all bars on one scale."""
    outcomes = [comparisons.as_outcome(row) for row in rows]
    series = {id(outcome): row.series for outcome, row in zip(outcomes, rows, strict=True)}
    shown = wording.worst_first(outcomes)[:MAX_ROWS]
    reach = max([0.25, *(1.15 * abs(math.log(each.ratio)) for each in shown if each.ratio)])
    lines = [Line(each, series[id(each)], _bar(each, reach)) for each in shown]
    return Table(lines, len(rows))


def command(outcome: Outcome, head: str) -> str:
    return shlex.join(
        ["laptime", "compare", outcome.base[:12], head[:12], "--only", glob.escape(outcome.case)]
    )


def changed_versions(comparison: Comparison) -> list[tuple[str, str | None, str | None]]:
    base, head = comparison.base.environment, comparison.head.environment
    return [
        (name, base.get(name), head.get(name))
        for name in sorted(base | head)
        if base.get(name) != head.get(name)
    ]
