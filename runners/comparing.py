"""compare(base, head, cases): Laptime's one kind of job."""

import contextlib
import dataclasses
import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from runners import bandwidth, pairing, workload
from runners.machine import Machine, default_memory_limit
from runners.pairs import BASE, HEAD, Setting
from runners.problems import Problem, storable
from runners.processes import Limits
from runners.progress import Progress, silent
from runners.records import Record, Rule
from runners.sides import Built, Source, built
from runners.workload import Task
from tracker import wording
from tracker.schema.comparisons import Comparison, Outcome, Side, Verdict
from tracker.schema.config import Config
from tracker.schema.findings import Ceiling, Finding
from tracker.stats.findings import findings

# Less data than this may fit a cache, so the machine's bandwidth isn't worth measuring for it.
_SMALLEST_UNCACHED = 16e6


@dataclass(frozen=True)
class Request:
    """`fallbacks` are tried in order for the cases that are wrong or failed at the base alone."""

    base: Source
    head: Source
    config: Config
    tasks: Sequence[Task]
    machine: Machine
    fallbacks: Sequence[str] = ()
    working_tree: Path | None = None

    def records(self, base: str) -> list[Record]:
        family = sum(metric.gates for task in self.tasks for metric in task.metrics)
        rule = Rule(self.config.sensitivity or self.machine.default_sensitivity, family)
        return [Record(task, rule, base) for task in self.tasks]


def compare(request: Request, progress: Progress = silent) -> Comparison:
    records = {record.task.name: record for record in request.records(request.base.commit)}
    with built(request.head, request.config, request.machine, progress) as head:
        first = _against(request, request.base, head, list(records.values()), request.config.budget, progress)
        seconds, notes = first.seconds, list(first.notes)
        for commit in request.fallbacks:
            retries = [each for each in request.records(commit) if records[each.task.name].needs_another_base]
            if not retries:
                break
            base = dataclasses.replace(request.base, commit=commit, changes=None)
            budget = max(request.config.budget - seconds, request.config.budget * len(retries) / len(records))
            seconds += _against(request, base, head, retries, budget, progress).seconds
            if good := {each.task.name: each for each in retries if not each.needs_another_base}:
                records |= good
                notes.append(
                    f"{request.base} is wrong or failed in {wording.counted(len(good), 'case')}, "
                    f"so the base there is {base}, the last good commit."
                )
    return _comparison(request, list(records.values()), dataclasses.replace(first, seconds=seconds), notes)


def skipped(request: Request, reason: str) -> Comparison:
    """The comparison that measures nothing."""
    records = request.records(request.base.commit)
    for record in records:
        record.problems = {HEAD: Problem(Verdict.SKIPPED, reason)}
    return _comparison(request, records, pairing.Measured(0, {}), [])


@contextlib.contextmanager
def quiet_setting(request: Request, base: Built, head: Built, progress: Progress) -> Iterator[Setting]:
    """Take the machine for a measurement."""
    config, machine = request.config, request.machine
    with (
        machine.turn(alone=True, waiting=lambda: progress("Waiting for another build or measurement", None)),
        tempfile.TemporaryDirectory(dir=machine.cache, prefix="scratch-") as scratch,
    ):
        memory = config.memory_limit_mb * 1e6 if config.memory_limit_mb else default_memory_limit()
        yield Setting(
            sides=(base, head),
            limits=Limits(config.timeout or 60, memory),
            cores=machine.cores,
            device=machine.device,
            pythonpath=config.pythonpath,
            working_tree=request.working_tree,
            scratch=Path(scratch),
        )


def _against(
    request: Request,
    source: Source,
    head: Built | Problem,
    records: Sequence[Record],
    budget: float,
    progress: Progress,
) -> pairing.Measured:
    with built(source, request.config, request.machine, progress) as base:
        if isinstance(base, Built) and isinstance(head, Built):
            with quiet_setting(request, base, head, progress) as setting:
                return pairing.measure(records, setting, budget, progress)
    unbuilt = {side: each for side, each in ((BASE, base), (HEAD, head)) if isinstance(each, Problem)}
    for record in records:
        record.add({}, unbuilt, 0)
    return pairing.Measured(0, {})


def _comparison(
    request: Request, records: Sequence[Record], measured: pairing.Measured, notes: list[str]
) -> Comparison:
    outcomes = [outcome for record in records for outcome in record.outcomes()]
    undecided = any(outcome.advice for outcome in outcomes)
    more = sum(pairing.seconds_to_decide(record) for record in records) if undecided else 0
    # Starting a pair costs time that is charged to no case.
    overhead = measured.seconds / (sum(sum(record.costs) for record in records) or 1)
    return Comparison(
        base=_side(request.base, request.machine, measured.versions.get(BASE, {})),
        head=_side(request.head, request.machine, measured.versions.get(HEAD, {})),
        testbed=request.machine.testbed,
        seconds=measured.seconds,
        results=[outcome for outcome in outcomes if outcome.gates],
        informing=[outcome for outcome in outcomes if not outcome.gates],
        findings=_findings(request, outcomes, measured.ceiling),
        needed_budget=measured.seconds + more * max(overhead, 1) if undecided else None,
        notes=notes,
    )


def _findings(request: Request, outcomes: Sequence[Outcome], ceiling: Ceiling | None) -> list[Finding]:
    """A GPU's ceiling comes from the workers; a CPU's is measured here."""
    claims, machine = workload.claims(request.config), request.machine
    measured = [outcome for outcome in outcomes if outcome.head_samples]
    claims.ceiling = ceiling
    uncached = any(outcome.work and outcome.work.bytes > _SMALLEST_UNCACHED for outcome in measured)
    if uncached and machine.device == "cpu":
        with machine.turn(alone=True, waiting=lambda: None):
            claims.ceiling = bandwidth.ceiling(machine.threads)
    head = [outcome.as_result(outcome.head_samples) for outcome in measured]
    return findings(head, claims, before=[outcome.as_result(outcome.base_samples) for outcome in measured])


def _side(source: Source, machine: Machine, versions: dict[str, str]) -> Side:
    packages = {
        storable(name)[:200]: storable(version)[:200]
        for name, version in sorted(versions.items())[:1900]
        if name and name.isprintable()
    }
    return Side(
        commit=source.commit,
        uncommitted=source.changes is not None,
        variant=source.variant,
        environment=packages | machine.software,
    )
