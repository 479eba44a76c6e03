"""compare(base, head, cases): Laptime's one kind of job."""

import contextlib
import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from runners import bandwidth, measuring, workload
from runners.isolation import masked
from runners.machine import Machine, default_memory_limit
from runners.measuring import Round, Terms
from runners.pairs import BASE, HEAD, Setting
from runners.problems import Problem, storable
from runners.processes import Limits
from runners.progress import Progress, silent
from runners.records import Rule
from runners.sides import Built, Source, built
from runners.tasks import Task, exactly
from tracker import wording
from tracker.errors import InputError
from tracker.schema.comparisons import Comparison, Outcome, Side, Verdict
from tracker.schema.config import Config
from tracker.schema.findings import Finding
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

    def terms(self) -> Terms:
        rule = Rule(self.config.sensitivity or self.machine.default_sensitivity, 0, self.config.case)
        varied = self.base.variant != self.head.variant
        return Terms(self.tasks, rule, self.base.commit, self.config.budget, self.config.timeout, varied)


def compare(request: Request, progress: Progress = silent) -> Comparison:
    terms = request.terms()
    with built(request.head, request.config, request.machine, progress) as head:
        whole = _against(request, request.base, head, terms, progress)
        for commit in request.fallbacks:
            if not (waiting := {each.task.name: each for each in whole.records if each.needs_another_base}):
                break
            base = replace(request.base, commit=commit, changes=None)
            again = replace(
                terms,
                tasks=exactly(request.tasks, waiting),
                rule=next(iter(waiting.values())).rule,
                base_commit=commit,
                budget=max(terms.budget - whole.seconds, terms.budget * len(waiting) / len(whole.records)),
            )
            _stand_in(whole, _against(request, base, head, again, progress), request.base, base)
    if not whole.records:
        wanted = sorted(name for task in request.tasks if task.command for name in task.command.cases or ())
        raise InputError(f"laptime.toml has none of the job's cases: {', '.join(wanted)}")
    return _comparison(request, whole)


def _stand_in(whole: Round, again: Round, broken: Source, base: Source) -> None:
    """Take over the cases for which another base has done better."""
    waiting = {each.task.name: each for each in whole.records if each.needs_another_base}
    good = {
        each.task.name: each
        for each in again.records
        if each.task.name in waiting and not each.needs_another_base
    }
    whole.records = [good.get(each.task.name, each) for each in whole.records]
    whole.seconds, whole.more = whole.seconds + again.seconds, whole.more + again.more
    if good:
        unpublished = any(each.problems[BASE].unpublished for each in waiting.values())
        state = "not published" if unpublished else "wrong or failed"
        whole.notes.append(
            f"{broken} is {state} in {wording.counted(len(good), 'case')}, "
            f"so the base there is {base}, the last good commit."
        )


def skipped(request: Request, reason: str) -> Comparison:
    """The comparison that measures nothing."""
    return _comparison(
        request, measuring.unmeasured(request.terms(), {HEAD: Problem(Verdict.SKIPPED, reason)})
    )


@contextlib.contextmanager
def quiet_setting(request: Request, base: Built, head: Built, progress: Progress) -> Iterator[Setting]:
    """Take the machine for a measurement."""
    config, machine = request.config, request.machine
    with (
        machine.turn(alone=True, waiting=lambda: progress("Waiting for another build or measurement", None)),
        tempfile.TemporaryDirectory(dir=machine.scratch) as scratch,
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
    request: Request, source: Source, head: Built | Problem, terms: Terms, progress: Progress
) -> Round:
    with built(source, request.config, request.machine, progress) as base:
        unbuilt = {side: each for side, each in ((BASE, base), (HEAD, head)) if isinstance(each, Problem)}
        ready = [each for each in (base, head) if isinstance(each, Built)]
        # Only running a command names the series that the other side's failure concerns.
        naming = any(task.command for task in terms.tasks) and source is request.base
        if (unbuilt and not (ready and naming)) or (isinstance(head, Problem) and head.unpublished):
            return measuring.unmeasured(terms, unbuilt)
        with quiet_setting(request, ready[0], ready[-1], progress) as setting:
            return measuring.measure(terms, setting, progress, unbuilt)


def _comparison(request: Request, measured: Round) -> Comparison:
    outcomes = [outcome for record in measured.records for outcome in record.outcomes()]
    muted = sum(any(each.muted for each in record.treatments.values()) for record in measured.records)
    notes = [*measured.notes, *[f"Muted in laptime.toml: {wording.counted(muted, 'case')}."] * bool(muted)]
    return Comparison(
        base=_side(request.base, request.machine, measured.versions.get(BASE, {})),
        head=_side(request.head, request.machine, measured.versions.get(HEAD, {})),
        testbed=request.machine.testbed,
        profile=request.config.profile if request.config.suite else None,
        seconds=measured.seconds,
        results=[outcome for outcome in outcomes if outcome.gates],
        informing=[outcome for outcome in outcomes if not outcome.gates],
        findings=_findings(request, outcomes, measured),
        needed_budget=measured.seconds + measured.more if any(each.advice for each in outcomes) else None,
        notes=[storable(masked(note))[:1000] for note in dict.fromkeys(notes)][:100],
    )


def _findings(request: Request, outcomes: Sequence[Outcome], found: Round) -> list[Finding]:
    """A GPU's ceiling comes from the workers; a CPU's is measured here."""
    claims, machine = workload.claims(request.config), request.machine
    treatment = request.config.treatment
    measured = [
        each for each in outcomes if each.head_samples and not treatment(each.case, each.metric).muted
    ]
    claims.ceiling = found.ceiling
    for more in found.claims:
        claims.growth += [each for each in more.growth if each not in claims.growth]
        claims.expectations += [each for each in more.expectations if each not in claims.expectations]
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
        version=source.version,
        environment=packages | machine.software,
    )
