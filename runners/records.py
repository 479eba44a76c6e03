"""What has been measured of one case, and the outcomes that follow from it."""

import statistics
from dataclasses import dataclass, field
from typing import Any

from runners.pairs import BASE, HEAD
from runners.problems import Problem
from runners.suite.catalogue import Metric
from runners.workload import Task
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


@dataclass
class Record:
    task: Task
    rule: Rule
    base_commit: str
    reports: list[dict[int, Any]] = field(default_factory=list)
    problems: dict[int, Problem] = field(default_factory=dict)
    costs: list[float] = field(default_factory=list)
    settled: bool = False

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
        return [metric for metric in self.task.metrics if metric.gates]

    @property
    def cost(self) -> float:
        """The seconds that one more pair will take. The first pair also pays for plans and references."""
        return statistics.median(self.costs[1:] or self.costs or [0.0])

    @property
    def needs_another_base(self) -> bool:
        return set(self.problems) == {BASE} and self.problems[BASE].verdict is not Verdict.SKIPPED

    def samples(self, metric: Metric, side: int) -> list[float]:
        return [report[side]["metrics"][metric.name] for report in self.reports]

    def pairs(self, metric: Metric) -> Pairs:
        return Pairs.of(self.samples(metric, BASE), self.samples(metric, HEAD), metric.lower_is_better)

    def judge(self, metric: Metric) -> Judgement:
        return judge(self.pairs(metric), self.rule.sensitivity, self.rule.family)

    def pairs_needed(self) -> int:
        """About how many pairs in all would decide the case."""
        undecided = [self.pairs(metric) for metric in self.gating if not self.judge(metric).settled]
        needs = [power.pairs_needed(pairs, self.rule.sensitivity, self.rule.family) for pairs in undecided]
        return max(needs, default=len(self.reports))

    def looks_changed(self) -> bool:
        margin = 1 + self.rule.sensitivity / 100
        ratios = [self.judge(metric).ratio or 0 for metric in self.gating]
        return any(not 1 / margin < ratio < margin for ratio in ratios)

    def outcomes(self) -> list[Outcome]:
        """One for each metric; a case with a problem has one for each gating metric."""
        return [
            Outcome(
                **dict(self.task.case),
                metric=metric.name,
                unit=metric.unit,
                lower_is_better=metric.lower_is_better,
                gates=metric.gates,
                version=self.task.version,
                base=self.base_commit,
                sensitivity=self.rule.sensitivity,
                **(self._trouble() if self.problems else self._measured(metric)),
            )
            for metric in (self.gating if self.problems else self.task.metrics)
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
        if metric.gates and judged.verdict is Verdict.INCONCLUSIVE:
            detectable = power.detectable(self.pairs(metric), self.rule.family)
            found["advice"] = Advice(detectable=detectable, pairs=self.pairs_needed())
        return found
