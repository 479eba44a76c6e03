"""Pairs on a GPU: they watch the card, and alternate whole processes where two copies don't fit."""

import random
import time
from typing import Any

from runners.card import Card
from runners.pairs import BASE, HEAD, Pairs, Plan, Setting
from runners.problems import Problem
from runners.suite.gpu_catalogue import BANDWIDTH_SHARE, GPU_CLOCK, KERNEL_TIME
from runners.workload import Task
from tracker.schema.comparisons import Verdict
from tracker.schema.findings import Ceiling

# Slices that met a hot card are taken again after each of these pauses, in seconds.
_COOLING = (0.5, 2.0, 8.0)


class GpuPairs(Pairs):
    def __init__(self, setting: Setting) -> None:
        super().__init__(setting)
        self.card = Card()
        self.present = [BASE, HEAD]
        # For each case that runs one side at a time, the sides that go first in its coming pairs.
        self.alternating: dict[str, list[int]] = {}
        self.planned = self.hot = False
        self.megahertz: dict[int, float] = {}

    def run(self, task: Task, seconds_per_side: float) -> tuple[dict[int, Any], dict[int, Problem]]:
        if task.name not in self.alternating:
            reports, problems = self._run([BASE, HEAD], task, seconds_per_side)
            if not any(problem.out_of_memory for problem in problems.values()):
                return reports, problems
            self.alternating[task.name] = []
        firsts = self.alternating[task.name] = self.alternating[task.name] or random.sample((BASE, HEAD), 2)
        first, reports, problems = firsts.pop(), {}, {}
        for side in (first, BASE + HEAD - first):
            self.end_pair()
            report, problem = self._run([side], task, seconds_per_side)
            reports, problems = reports | report, problems | problem
        self.end_pair()
        if problems:
            del self.alternating[task.name]
        return reports, problems

    def notes(self) -> list[str]:
        if not self.alternating:
            return self.card.notes()
        more = f" and {len(self.alternating) - 1} more" * (len(self.alternating) > 1)
        alternated = (
            f"Two copies of {min(self.alternating)[:200]}{more} don't fit the GPU, "
            "so whole processes took turns, which is noisier."
        )
        return [*self.card.notes(), alternated]

    def _run(
        self, sides: list[int], task: Task, seconds_per_side: float
    ) -> tuple[dict[int, Any], dict[int, Problem]]:
        self.present, self.planned = sides, task.name in self.plans
        if not self.workers:
            self.card.count_strangers()
        found = super().run(task, seconds_per_side)
        if KERNEL_TIME in task.metrics:
            # CUPTI stays attached, and would slow the next case's launches.
            self.end_pair()
        return found

    def _healthy(self) -> list[int]:
        return [side for side in super()._healthy() if side in self.present]

    def _all(self, step: str, **arguments: Any) -> dict[int, Any]:
        """A case's first pair takes turns: one side compiles and autotunes, and the other reuses that."""
        if self.planned and step != "kernel_time":
            return super()._all(step, **arguments)
        answers: dict[int, Any] = {}
        for side in self._healthy():
            answers |= self._some([side], step, **arguments)
        return answers

    def _interleave(self, plan: Plan) -> None:
        """All of a case's slices in this pair go if one was throttled, so that requests stay whole."""
        for pause in (0, *_COOLING):
            time.sleep(pause)
            self.hot, self.megahertz = False, {}
            super()._interleave(plan)
            if self.problems or not self.hot:
                return
        reason = "the GPU stayed thermally throttled; let it cool, and measure again"
        self.problems |= {side: Problem(Verdict.FAILED, reason) for side in self.present}

    def _slice(self, side: int, calls: int) -> None:
        if side in self.present and not self.hot:
            super()._slice(side, calls)
            self.hot = self.card.too_hot()
            self.megahertz[side] = self.megahertz.get(side) or self.card.megahertz()

    def _complete(self, task: Task, reports: dict[int, Any]) -> None:
        if not self.ceiling:
            for measured in self._some(self._healthy()[:1], "gpu_ceiling").values():
                self.ceiling = Ceiling(**measured)
        if KERNEL_TIME in task.metrics:
            for side, milliseconds in self._all("kernel_time").items():
                reports[side]["metrics"][KERNEL_TIME.name] = milliseconds
        for side, report in reports.items():
            metrics = report["metrics"]
            metrics[GPU_CLOCK.name] = self.megahertz[side]
            if self.ceiling and report["work"]:
                rate = report["work"]["bytes"] / (metrics["latency"] / 1000)
                metrics[BANDWIDTH_SHARE.name] = 100 * rate / self.ceiling.bandwidth
