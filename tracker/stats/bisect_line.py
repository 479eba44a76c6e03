"""The search along one line of commits, for every series that moved. A pure function of the probes."""

import math
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field

import numpy as np

from tracker.schema.bisections import Probe, State
from tracker.schema.comparisons import Outcome, Verdict
from tracker.stats.bisect_evidence import BROKEN, estimate, gather, shows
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


def search(
    line: Sequence[str], probes: Sequence[Probe], cases: Sequence[str], sought: Collection[Verdict]
) -> Search:
    """`line` starts with the good end. A probe without results is one that could not be made."""
    tries = [each for each in probes if (each.purpose, each.base, each.head) == ("ends", line[0], line[-1])]
    ends = _most_telling(tries, sought)
    if targets := [each for each in ends if each.verdict in sought and shows(each, each.verdict)]:
        return _narrow(line, probes, ends, sorted(targets, key=_clearest_first))
    undecided = [each for each in ends if each.verdict is Verdict.INCONCLUSIVE]
    again = [each for each in ends if not each.trouble] if len(tries) < _TRIES_FOR_SAME else undecided
    if not tries or (again and len(tries) < _TRIES_FOR_UNDECIDED):
        wanted = Probe(purpose="ends", base=line[0], head=line[-1], cases=_cases(again) or list(cases))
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
    line: Sequence[str], probes: Sequence[Probe], ends: list[Outcome], targets: list[Outcome]
) -> Search:
    """One case at a time. A confirmation measures all that wait, and settles those with that culprit."""
    places, last = {commit: index for index, commit in enumerate(line)}, len(line) - 1
    has_tries = sum(probe.head in places for probe in probes) < _MOST_SEARCHES * most_probes(last)
    result, vanished = Search(State.RUNNING, ends, {}), True
    probabilities = np.zeros(len(line))
    found: dict[tuple[int, int], Found] = {}
    indexed = [(probe, {(each.case, each.metric): each for each in probe.results}) for probe in probes]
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
        if belief.wanted and has_tries:
            purpose, base, head = belief.wanted
            measured = targets[rank:] if purpose == "confirm" else [target]
            result.wanted = Probe(purpose=purpose, base=line[base], head=line[head], cases=_cases(measured))
            break
    else:
        result.state = State.FOUND if found else State.SAME if vanished else State.INCONCLUSIVE
    result.found = [found[gap] for gap in sorted(found)]
    result.probabilities = dict(zip(line[1:], probabilities[1:].tolist(), strict=True))
    return result
