"""What has been measured of one case, and the outcomes that follow from it."""

import statistics
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from runners.pairs import BASE, HEAD
from runners.problems import Problem
from runners.suite.catalogue import Metric
from runners.tasks import Task
from tracker.schema.benchmarks import CaseTable, Treatment, treatment
from tracker.schema.comparisons import Advice, Outcome, Trouble, Verdict
from tracker.schema.results import Work
from tracker.stats import power
from tracker.stats.paired import Judgement, Pairs, judge
from tracker.stats.ranks import LOOKS


@dataclass(frozen=True)
class Rule:
    """`sensitivity` is in percent; `family` counts the gating series that share the false-alarm budget."""

    sensitivity: float
    family: int
    tables: Sequence[CaseTable] = ()


@dataclass
class Record:
    task: Task
    rule: Rule
    base_commit: str
    reports: list[dict[int, Any]] = field(default_factory=list)
    problems: dict[int, Problem] = field(default_factory=dict)
    costs: list[float] = field(default_factory=list)
    settled: bool = False
    treatments: dict[str, Treatment] = field(init=False)

    def __post_init__(self) -> None:
        name, tables = self.task.name, self.rule.tables
        self.treatments = {each.name: treatment(tables, name, each.name) for each in self.task.metrics}

    def add(self, reports: dict[int, Any], problems: dict[int, Problem], seconds: float) -> None:
        if problems:
            self.problems, self.settled = problems, True
            return
        self.reports.append(reports)
        self.costs.append(seconds)
        if len(self.reports) in LOOKS:
            self.settled = all(self.judge(metric).settled for metric in self.gating)

    @property
    def gating(self) -> list[Metric]:
        return [
            metric for metric in self.task.metrics if metric.gates and not self.treatments[metric.name].muted
        ]

    def sensitivity(self, metric: Metric) -> float:
        return self.treatments[metric.name].sensitivity or self.rule.sensitivity

    @property
    def cost(self) -> float:
        """The seconds that one more pair will take. The first pair also pays for plans and references."""
        return statistics.median(self.costs[1:] or self.costs or [0.0])

    @property
    def needs_another_base(self) -> bool:
        if set(self.problems) != {BASE}:
            return False
        return self.problems[BASE].unpublished or self.problems[BASE].verdict is not Verdict.SKIPPED

    def samples(self, metric: Metric, side: int) -> list[float]:
        return [report[side]["metrics"][metric.name] for report in self.reports]

    def pairs(self, metric: Metric) -> Pairs:
        return Pairs.of(self.samples(metric, BASE), self.samples(metric, HEAD), metric.lower_is_better)

    def judge(self, metric: Metric) -> Judgement:
        return judge(self.pairs(metric), self.sensitivity(metric), self.rule.family)

    def pairs_needed(self) -> int:
        """About how many pairs in all would decide the case."""
        undecided = [metric for metric in self.gating if not self.judge(metric).settled]
        needs = [
            power.pairs_needed(self.pairs(each), self.sensitivity(each), self.rule.family)
            for each in undecided
        ]
        return max(needs, default=len(self.reports))

    def looks_changed(self) -> bool:
        found = [(self.judge(each).ratio or 0, 1 + self.sensitivity(each) / 100) for each in self.gating]
        return any(not 1 / margin < ratio < margin for ratio, margin in found)

    def outcomes(self) -> list[Outcome]:
        """One for each metric; a case with a problem has one for each that gates, or would unmuted."""
        shown = [metric for metric in self.task.metrics if metric.gates or not self.problems]
        return [
            Outcome(
                **dict(self.task.case),
                metric=metric.name,
                unit=metric.unit,
                lower_is_better=metric.lower_is_better,
                gates=metric in self.gating,
                version=self.task.version,
                base=self.base_commit,
                sensitivity=self.sensitivity(metric),
                **(self._trouble() if self.problems else self._measured(metric)),
            )
            for metric in shown or self.task.metrics[:1]
        ]

    def _trouble(self) -> dict[str, Any]:
        base, head = self.problems.get(BASE), self.problems.get(HEAD)
        if head:
            inherited = base is not None and base.verdict is head.verdict
            trouble = Trouble(side="head", reason=head.reason, log=head.log, inherited=inherited)
            return {"verdict": head.verdict, "trouble": trouble}
        problem = self.problems[BASE]
        # A wrong base is not the head's fault, and one that lacks the code has nothing to compare with.
        skipped = problem.missing or problem.verdict is Verdict.SKIPPED
        reason = (
            f"its output is wrong: {problem.reason}" if problem.verdict is Verdict.WRONG else problem.reason
        )
        trouble = Trouble(side="base", reason=reason, log=problem.log)
        return {"verdict": Verdict.SKIPPED if skipped else Verdict.FAILED, "trouble": trouble}

    def _measured(self, metric: Metric) -> dict[str, Any]:
        judged, base, head = self.judge(metric), self.samples(metric, BASE), self.samples(metric, HEAD)
        before, after = statistics.median(base), statistics.median(head)
        if judged.ratio:
            after = before * judged.ratio if metric.lower_is_better else before / judged.ratio
        found: dict[str, Any] = {"before": before, "after": after, "base_samples": base, "head_samples": head}
        found |= {"verdict": judged.verdict, "ratio": judged.ratio, "low": judged.low, "high": judged.high}
        if metric.name == "latency" and (work := self.reports[-1][HEAD]["work"]):
            found["work"] = Work(**work)
        if metric in self.gating and judged.verdict is Verdict.INCONCLUSIVE:
            detectable = power.detectable(self.pairs(metric), self.rule.family)
            found["advice"] = Advice(detectable=detectable, pairs=self.pairs_needed())
        return found
