"""The workload that both sides run: laptime.toml, the files that it names, and the fixed suite."""

import base64
import difflib
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from runners import suite
from runners.suite import gpu_catalogue
from runners.suite.catalogue import (
    EXPECTATIONS,
    LATENCY,
    ORDERS,
    PEAK_MEMORY,
    VERSION,
    Entry,
    Metric,
    entries,
)
from tracker import git
from tracker.errors import InputError
from tracker.schema.benchmarks import Benchmark, matches
from tracker.schema.config import CONFIG_FILE, Config, parse_config
from tracker.schema.findings import Claims, Expectation, Growth
from tracker.schema.results import Case
from tracker.stats.expectations import shared_params

Step = dict[str, Any]


@dataclass(frozen=True)
class Task:
    """A case, with the steps that make a worker load it and set it up. `loads` is keyed by what it loads."""

    case: Case
    version: str
    metrics: tuple[Metric, ...]
    loads: dict[str, Step]
    set_up: Step

    @property
    def name(self) -> str:
        return self.case.case

    @property
    def in_suite(self) -> bool:
        return "body" in self.set_up


@dataclass(frozen=True)
class Workload:
    config: Config
    tasks: list[Task]


def from_working_tree(root: Path, profile: str | None = None, device: str = "cpu") -> Workload:
    def read(path: str) -> bytes | None:
        return (root / path).read_bytes() if (root / path).is_file() else None

    return _load(read, str(root), profile, device)


def from_commit(repo: Path, commit: str, device: str = "cpu") -> Workload:
    return _load(lambda path: git.read_file(repo, commit, path), f"commit {commit[:7]}", None, device)


def _load(read: Callable[[str], bytes | None], place: str, profile: str | None, device: str) -> Workload:
    if (content := read(CONFIG_FILE)) is None:
        raise InputError(
            f"{place} has no {CONFIG_FILE}. Write one with a [[benchmark]] table that has a name and "
            'python = "bench.py:function"'
        )
    config = parse_config(content)
    listed = suite_entries(profile or config.profile, device, config.layers) if config.suite else []
    tasks = [_suite_task(entry) for entry in listed]
    for benchmark in config.benchmark:
        loads = {}
        for path in (
            target.rsplit(":", 1)[0]
            for target in (benchmark.python, benchmark.check, benchmark.work)
            if target
        ):
            if (source := read(path)) is None:
                raise InputError(f"{CONFIG_FILE}: {benchmark.name} names {path}, which {place} doesn't have")
            loads[path] = {"step": "load_file", "path": path, "source": base64.b64encode(source).decode()}
        tasks += _benchmark_tasks(benchmark, loads)
    if not tasks:
        raise InputError(f'{CONFIG_FILE} has nothing to measure: add a [[benchmark]], or suite = "reference"')
    if clashes := {task.name for task in tasks if task.in_suite} & {t.name for t in tasks if not t.in_suite}:
        raise InputError(f"{CONFIG_FILE}: the suite already has a case named {min(clashes)}")
    for expectation in config.expectation:
        _require_counterparts(expectation, tasks, config.layers)
    return Workload(config, [_on_gpu(task, config) for task in tasks] if device == "cuda" else tasks)


def suite_entries(profile: str, device: str, layers: int) -> list[Entry]:
    return gpu_catalogue.entries(profile, layers) if device == "cuda" else entries(profile)


def _on_gpu(task: Task, config: Config) -> Task:
    metrics = [*task.metrics, gpu_catalogue.GPU_MEMORY, gpu_catalogue.GPU_CLOCK]
    if task.in_suite or task.set_up["work"]:
        metrics.append(gpu_catalogue.BANDWIDTH_SHARE)
    if config.kernel_time:
        metrics.append(gpu_catalogue.KERNEL_TIME)
    return replace(task, metrics=tuple(metrics))


def claims(config: Config) -> Claims:
    orders = [
        *(ORDERS.items() if config.suite else ()),
        *((each.name, each.order) for each in config.benchmark),
    ]
    built_in = [Expectation(**each) for each in EXPECTATIONS] if config.suite else []
    return Claims.model_construct(
        growth=[
            Growth(benchmark=name, param=param, order=order)
            for name, own in orders
            for param, order in own.items()
        ],
        expectations=[*built_in, *config.expectation],
    )


def _require_counterparts(expectation: Expectation, tasks: Sequence[Task], layers: int) -> None:
    """An expectation that covers no two cases could never be broken."""
    cases = [task.case for task in tasks]
    if any(task.in_suite for task in tasks):
        cases += [
            _suite_task(entry).case for entry in (*entries("full"), *gpu_catalogue.entries("full", layers))
        ]
    ours, theirs = (
        {shared_params(case, pattern, expectation) for case in cases} - {None}
        for pattern in (expectation.case, expectation.no_slower_than)
    )
    if not ours & theirs:
        raise InputError(
            f"{CONFIG_FILE}: the expectation that {expectation.case} is no slower than "
            f"{expectation.no_slower_than} covers no two cases that agree in their other params"
        )


def _suite_task(entry: Entry) -> Task:
    return Task(
        Case(benchmark=entry.benchmark, params=entry.params),
        VERSION,
        entry.metrics,
        {"suite": {"step": "load_suite", "folder": str(Path(suite.__file__).parent)}},
        {"step": "set_up_body", "body": entry.body, "params": entry.params},
    )


def _benchmark_tasks(benchmark: Benchmark, loads: dict[str, Step]) -> list[Task]:
    gate = benchmark.gate or [LATENCY.name]
    metrics = tuple(each._replace(gates=each.name in gate) for each in (LATENCY, PEAK_MEMORY))
    step = {
        "step": "set_up_callable",
        "python": benchmark.python,
        "check": benchmark.check,
        "work": benchmark.work,
        "cold": benchmark.cold_l2,
    }
    return [
        Task(
            Case(benchmark=benchmark.name, params=params),
            str(benchmark.version),
            metrics,
            loads,
            step | {"params": params},
        )
        for params in benchmark.grid()
    ]


def select(tasks: Sequence[Task], patterns: Sequence[str]) -> list[Task]:
    names = [task.name for task in tasks]
    for pattern in patterns:
        if not any(matches(name, pattern) for name in names):
            nearest = difflib.get_close_matches(pattern, names, n=3, cutoff=0)
            raise InputError(f"no case matches {pattern!r}; the nearest are {', '.join(nearest)}")
    return [task for task in tasks if not patterns or any(matches(task.name, each) for each in patterns)]
