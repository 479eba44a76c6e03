"""Explains a finished comparison's slowdowns: where the time went, and what changed between the sides."""

import base64
import contextlib
import dataclasses
from collections.abc import Sequence
from typing import Literal, NamedTuple

from runners import call_sites, comparing, costs
from runners.pairs import BASE, HEAD
from runners.problems import Problem, storable
from runners.profiling import ProfiledPairs, Recording, Tool
from runners.progress import Progress, silent
from runners.sides import built
from runners.workload import Task
from tracker import causes, git, wording
from tracker.schema.comparisons import Comparison, Outcome, Verdict
from tracker.schema.explanations import (
    MAX_COSTS,
    MAX_FILES,
    MAX_PROFILES,
    MAX_VERSIONS,
    Cost,
    Explanation,
    Profile,
    Trace,
)

_IN_A_WORKER = ("set_up_body", "set_up_callable")
# Two processes of one commit differ by a few percent in any operator, so a small slowdown takes more pairs.
_SMALL_RATIO, _PAIRS_IF_SMALL = 1.25, 3
_MOST_SAVINGS = 3


class Explained(NamedTuple):
    comparison: Comparison
    traces: list[Trace]


def explain(request: comparing.Request, comparison: Comparison, progress: Progress = silent) -> Explained:
    """The comparison with its `explanations`. Whatever goes wrong in profiling becomes a profile's note."""
    slower = wording.worst_first(each for each in comparison.results if each.verdict is Verdict.SLOWER)
    tasks = {task.name: task for task in request.tasks if task.set_up.get("step") in _IN_A_WORKER}
    worst_of: dict[str, Outcome] = {}
    for outcome in slower:
        if outcome.metric == "latency" and outcome.case in tasks:
            worst_of.setdefault(outcome.benchmark, outcome)
    chosen = list(worst_of.values())[:MAX_PROFILES]
    explanations, traces = [], []
    for base in dict.fromkeys(each.base for each in slower):
        own = dataclasses.replace(request, base=dataclasses.replace(request.base, commit=base))
        profiles = []
        if cases := [(tasks[each.case], each) for each in chosen if each.base == base]:
            profiles, more = _profiles(own, cases, progress)
            traces += more
        explanations.append(_explanation(own, comparison, profiles))
    return Explained(comparison.model_copy(update={"explanations": explanations}), traces)


def _explanation(request: comparing.Request, comparison: Comparison, profiles: list[Profile]) -> Explanation:
    base, head = request.base, request.head
    files = set(head.changes.paths if head.changes else ())
    with contextlib.suppress(git.GitError):
        files.update(git.changed_files(base.repo, base.commit, head.commit))
    named = {cost.line.rpartition(":")[0] for profile in profiles for cost in profile.costs}
    ordered = sorted(files, key=lambda path: (path not in named, not request.config.watches(path), path))
    # The comparison holds the versions of its own base, not those of one that stood in.
    known = base.commit == comparison.base.commit
    versions = (
        causes.version_changes(comparison.base.environment, comparison.head.environment) if known else []
    )
    return Explanation(
        base=base.commit,
        profiles=profiles,
        files=[storable(path)[:1000] for path in ordered[:MAX_FILES]],
        file_count=len(files),
        versions=versions[:MAX_VERSIONS],
    )


def _profiles(
    request: comparing.Request, cases: Sequence[tuple[Task, Outcome]], progress: Progress
) -> tuple[list[Profile], list[Trace]]:
    profiles, traces, pairs = [], [], None
    with contextlib.ExitStack() as stack:
        for task, outcome in cases:
            progress(f"Profiling {task.name[:200]}", None)
            try:
                pairs = pairs or _pairs(request, stack, progress)
                profile, recordings = _profile(pairs, task, outcome)
                traces += [
                    Trace(case=task.name, side=name, content=base64.b64encode(recordings[side].trace))
                    for side, name in zip((BASE, HEAD), ("base", "head"), strict=True)
                    if recordings[side].trace
                ]
            except Exception as error:  # The verdict stands whatever happens here.
                # If it was `progress` that asked to stop, it does so again.
                progress("Profiling failed", None)
                reason = error.reason if isinstance(error, Problem) else f"{type(error).__name__}: {error}"
                profile = Profile(
                    **dict(task.case), note=storable(f"It could not be profiled: {reason[:500]}.")
                )
            profiles.append(profile)
    return profiles, traces


def _pairs(request: comparing.Request, stack: contextlib.ExitStack, progress: Progress) -> ProfiledPairs:
    sides = []
    for source in (request.base, request.head):
        side = stack.enter_context(built(source, request.config, request.machine, progress))
        if isinstance(side, Problem):
            raise side
        sides.append(side)
    setting = stack.enter_context(comparing.quiet_setting(request, sides[BASE], sides[HEAD], progress))
    return stack.enter_context(contextlib.closing(ProfiledPairs(setting)))


def _profile(
    pairs: ProfiledPairs, task: Task, outcome: Outcome, tool: Tool = "operators"
) -> tuple[Profile, dict[int, Recording]]:
    ratio, sides = outcome.ratio or 1, pairs.record(task, tool, thorough=True)
    tool, units = sides[HEAD].tool, sides[HEAD].units
    for _ in range(_PAIRS_IF_SMALL - 1 if ratio < _SMALL_RATIO else 0):
        for side, more in pairs.record(task, tool, thorough=False).items():
            sides[side].windows += more.windows
    found = costs.changes(sides[BASE].windows, sides[HEAD].windows)
    changes, whole = costs.ranked(found, (outcome.before or 0) * units, ratio)
    grew = [each for each in changes if each.added > 0]
    saved = sorted((each for each in changes if each.added < 0), key=lambda each: -each.added)[
        -_MOST_SAVINGS:
    ]
    rows = [_cost(each, whole, sides) for each in (*grew[: MAX_COSTS - len(saved)], *saved)]
    note = ""
    if sum(each.added for each in grew) < whole / 2:
        note = "Most of the slowdown did not stand out from the noise under the profiler."
    if tool == "operators" and (not grew or grew[0].key.kind == "other"):
        with contextlib.suppress(Problem):
            in_python = _profile(pairs, task, outcome, "functions")
            if in_python[0].costs:
                return in_python
    return Profile(**dict(task.case), costs=rows, note=note), sides


def _cost(change: costs.Change, whole: float, sides: dict[int, Recording]) -> Cost:
    units, base, head = sides[HEAD].units, sides[BASE].located, sides[HEAD].located
    word: Literal["appeared", "grew", "shrank", "vanished"]
    if change.added > 0:
        word, place = "grew" if change.calls_before else "appeared", call_sites.grown(change.key, base, head)
    else:
        word, place = "shrank" if change.calls_after else "vanished", call_sites.grown(change.key, head, base)
    return Cost(
        name=storable(change.key.name)[:300],
        kind=change.key.kind,
        change=word,
        before=change.before / units,
        after=(change.before + change.added) / units if change.calls_after else 0,
        calls_before=change.calls_before / units,
        calls_after=change.calls_after / units,
        share=100 * change.added / whole,
        line=storable(f"{place.path}:{place.number}")[-1000:] if place else "",
        code=storable(place.code) if place else "",
    )
