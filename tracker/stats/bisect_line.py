"""The search along one line of commits, for every series that moved. A pure function of the probes."""

import math
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field

import numpy as np

from tracker.schema.bisections import Probe, State
from tracker.schema.comparisons import Outcome, Verdict
from tracker.stats.bisect_evidence import BROKEN, estimate, gather, may_hide_a_step, shows
from tracker.stats.bisect_series import believe, most_probes

# One measurement can mislead, so `same` at the ends takes two. What stays undecided gets a third.
_TRIES_FOR_SAME, _TRIES_FOR_UNDECIDED = 2, 3
# However many series moved, a line gets no more probes than this many of them could use.
_MOST_SEARCHES = 4


@dataclass
class Found:
    """A step. For each series that it moved, `moved` has the confirming probe's index and its outcome."""

    base: str
    candidates: list[str]
    confidence: float
    moved: list[tuple[int, Outcome]] = field(default_factory=list)


@dataclass
class Search:
    """`ends` has each series' most telling outcome between the ends. `wanted` is the next probe."""

    state: State
    ends: list[Outcome]
    probabilities: dict[str, float]
    wanted: Probe | None = None
    found: list[Found] = field(default_factory=list)
    broken: set[str] = field(default_factory=set)
    # The series that may have another step, by the last commit at which they are known to step.
    vague: dict[str, list[Outcome]] = field(default_factory=dict)


def search(
    line: Sequence[str],
    probes: Sequence[Probe],
    cases: Sequence[str],
    sought: Collection[Verdict],
    start: int = 0,
) -> Search:
    """`line` starts with the good end. A probe without results is one that could not be made.

    A comparison stops as soon as a change is proven, which leaves its size vague, and a smaller step can hide
    behind it. So what follows such a culprit is searched as a line of its own, with the probes from `start`.
    """
    starts = (index for index, each in enumerate(probes) if (each.purpose, each.head) == ("ends", line[-1]))
    stop = next((index for index in starts if index >= start and probes[index].base != line[0]), len(probes))
    result = _from_ends(line, dict(enumerate(probes[start:stop], start)), cases, sought, again=not start)
    if result.state is State.FOUND and result.vague:
        culprit, series = next(iter(result.vague.items()))
        rest = search(line[line.index(culprit) :], probes, _cases(series), [series[0].verdict], stop)
        _join(result, rest)
    return result


def _join(result: Search, rest: Search) -> None:
    result.broken |= rest.broken
    if rest.wanted:
        result.state, result.wanted = State.RUNNING, rest.wanted
    if rest.ends:
        for commit, probability in rest.probabilities.items():
            result.probabilities[commit] = max(result.probabilities[commit], probability)
    known = {step.base: step for step in result.found}
    for step in rest.found:
        if step.base in known:
            known[step.base].moved += step.moved
        else:
            result.found.append(step)


def _from_ends(
    line: Sequence[str],
    probes: dict[int, Probe],
    cases: Sequence[str],
    sought: Collection[Verdict],
    again: bool,
) -> Search:
    tries = [
        each
        for each in probes.values()
        if (each.purpose, each.base, each.head) == ("ends", line[0], line[-1])
    ]
    ends = _most_telling(tries, sought)
    if targets := [each for each in ends if each.verdict in sought and shows(each, each.verdict)]:
        return _narrow(line, probes, ends, sorted(targets, key=_clearest_first))
    undecided = [each for each in ends if each.verdict is Verdict.INCONCLUSIVE]
    repeated = [each for each in ends if not each.trouble] if len(tries) < _TRIES_FOR_SAME else undecided
    if not tries or (again and repeated and len(tries) < _TRIES_FOR_UNDECIDED):
        wanted = Probe(purpose="ends", base=line[0], head=line[-1], cases=_cases(repeated) or list(cases))
        return Search(State.RUNNING, ends, dict.fromkeys(line[1:], 1 / (len(line) - 1)), wanted)
    if any(each.verdict in BROKEN for each in ends) or all(each.trouble for each in ends):
        return Search(State.FAILED, ends, {})
    return Search(State.INCONCLUSIVE if undecided else State.SAME, ends, {})


def _most_telling(tries: Sequence[Probe], sought: Collection[Verdict]) -> list[Outcome]:
    def rank(outcome: Outcome) -> tuple[bool, bool]:
        return outcome.verdict in sought, outcome.verdict is not Verdict.INCONCLUSIVE

    best: dict[tuple[str, str], Outcome] = {}
    for outcome in (outcome for probe in tries for outcome in probe.results):
        key = outcome.case, outcome.metric
        best[key] = max(best.get(key, outcome), outcome, key=rank)
    return list(best.values())


def _clearest_first(outcome: Outcome) -> tuple[int, float]:
    margin = math.log1p(outcome.sensitivity / 100)
    level, error = estimate(outcome, margin)
    return outcome.verdict.severity, -abs(level) / math.hypot(error, margin / 10)


def _cases(outcomes: Sequence[Outcome]) -> list[str]:
    return list(dict.fromkeys(each.case for each in outcomes))


def _narrow(
    line: Sequence[str], probes: dict[int, Probe], ends: list[Outcome], targets: list[Outcome]
) -> Search:
    """One case at a time. A confirmation measures all that wait, and settles those with that culprit."""
    places, last = {commit: index for index, commit in enumerate(line)}, len(line) - 1
    indexed = [
        (index, probe, {(each.case, each.metric): each for each in probe.results})
        for index, probe in probes.items()
        if probe.base in places and probe.head in places
    ]
    result, vanished, probabilities = Search(State.RUNNING, ends, {}), True, np.zeros(len(line))
    found: dict[tuple[int, int], Found] = {}
    for rank, target in enumerate(targets):
        evidence = gather(target, places, indexed)
        belief = believe(evidence, last)
        probabilities = np.maximum(probabilities, belief.probabilities)
        vanished &= belief.vanished
        result.broken |= {line[commit] for commit in evidence.unusable}
        for base, head, probability in belief.settled:
            step = found.setdefault((base, head), Found(line[base], list(line[base + 1 : head + 1]), 0))
            step.confidence = max(step.confidence, probability)
            step.moved.append(evidence.confirmed[base, head])
        steps = [evidence.confirmed[gap[:2]][1] for gap in belief.settled]
        if steps and belief.settled[-1].head < last and may_hide_a_step(target, steps):
            result.vague.setdefault(line[belief.settled[-1].head], []).append(target)
        if belief.wanted and len(indexed) < _MOST_SEARCHES * most_probes(last):
            purpose, base, head = belief.wanted
            measured = targets[rank:] if purpose == "confirm" else [target]
            result.wanted = Probe(purpose=purpose, base=line[base], head=line[head], cases=_cases(measured))
            break
    else:
        result.state = State.FOUND if found else State.SAME if vanished else State.INCONCLUSIVE
    result.found = [found[gap] for gap in sorted(found)]
    result.probabilities = dict(zip(line[1:], probabilities[1:].tolist(), strict=True))
    return result
