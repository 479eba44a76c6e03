"""A project's made-up results. The same commit always has the same ones, so a kept database can go on."""

import hashlib
from datetime import UTC, datetime, timedelta
from typing import Any, NamedTuple

import numpy as np

PROJECT, TESTBED = "engine", "h100"
RUN, SAMPLES = 100, 10
STEP_EVERY = 50_000
"""Results from one slowdown to the next."""
LASTS = 70
"""The commits until a slowdown is reverted."""
LIBRARIES = ("python", "torch", "triton", "numpy", "transformers", "flashinfer", "nccl", "cudnn", "cuda")


class Step(NamedTuple):
    commit: int
    series: list[int]
    ratio: float


def sha(commit: int) -> str:
    return hashlib.sha1(str(commit).encode()).hexdigest()


class World:
    """A series has noise of 0.5% to 3% between commits, and one value in 50 is up to 30% too slow."""

    def __init__(self, count: int) -> None:
        self.count, self.interval = count, STEP_EVERY // count
        self.series = [
            {
                "benchmark": f"model-{index // RUN}/decode",
                "params": {"batch": 2 ** (index % 5), "context": 256 * (index % RUN // 5 + 1)},
                "metric": "latency",
                "unit": "ms",
                "lower_is_better": True,
            }
            for index in range(count)
        ]
        params = [each["params"] for each in self.series]
        self.levels = np.array([6 + each["batch"] * (0.1 + each["context"] / 20_000) for each in params])
        self.noise = np.random.default_rng(0).uniform(0.005, 0.03, count)

    def steps(self, commits: range) -> list[Step]:
        """Each slows up to ten series of one run by 15% to 50%."""
        found = []
        for commit in commits:
            if commit > 0 and commit % self.interval == self.interval // 2:
                random = np.random.default_rng([1, commit])
                first = RUN * random.integers(self.count // RUN)
                series = first + random.choice(RUN, random.integers(1, 11), replace=False)
                found.append(Step(commit, sorted(series.tolist()), random.uniform(1.15, 1.5)))
        return found

    def samples(self, commit: int) -> np.ndarray:
        random = np.random.default_rng([2, commit])
        levels = self.levels * np.exp(self.noise * random.normal(size=self.count))
        levels *= np.where(random.random(self.count) < 0.02, random.uniform(1, 1.3, self.count), 1)
        for step in self.steps(range(commit - LASTS + 1, commit + 1)):
            levels[step.series] *= step.ratio
        return levels[:, None] * np.exp(random.normal(0, 0.01, (self.count, SAMPLES)))

    def header(self, commit: int) -> dict[str, Any]:
        return {
            "commit": sha(commit),
            "branch": "main",
            "testbed": TESTBED,
            "parents": [sha(commit - 1)] if commit else [],
            "title": f"Change how the scheduler batches requests of different lengths (#{commit})",
            "date": datetime(2024, 1, 1, tzinfo=UTC) + timedelta(minutes=30 * commit),
            "environment": {name: f"2.{(commit + 500 * at) // 4500}.1" for at, name in enumerate(LIBRARIES)},
        }

    def runs(self, commit: int, size: int) -> list[dict[str, Any]]:
        """A commit's results, in runs of this size."""
        header, samples = self.header(commit), self.samples(commit).tolist()
        results = [series | {"samples": own} for series, own in zip(self.series, samples, strict=True)]
        return [header | {"results": results[start : start + size]} for start in range(0, self.count, size)]
