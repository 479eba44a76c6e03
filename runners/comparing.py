"""compare(base, head, cases): Laptime's one kind of job."""

import contextlib
import tempfile
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from runners import measuring
from runners.machine import default_memory_limit
from runners.measuring import Round, Terms
from runners.pairs import BASE, HEAD, Setting
from runners.problems import Problem
from runners.processes import Limits
from runners.progress import Progress, silent
from runners.request import Request
from runners.sides import Built, Source, built
from runners.summary import summarize
from runners.tasks import exactly
from tracker import wording
from tracker.errors import InputError
from tracker.schema.comparisons import Comparison, Verdict

__all__ = ["Request", "compare", "quiet_setting", "skipped"]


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
    return summarize(request, whole)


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
    return summarize(request, measuring.unmeasured(request.terms(), {HEAD: Problem(Verdict.SKIPPED, reason)}))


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
            # On a GPU, a first call may compile kernels for minutes.
            limits=Limits(config.timeout or (600 if machine.device == "cuda" else 60), memory),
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
