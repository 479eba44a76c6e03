"""Prepares outcomes for a table: their order, and their intervals as bars on one scale."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from tracker.schema.bisections import Candidate
from tracker.schema.comparisons import Outcome
from tracker.schema.explanations import VersionChange

MAX_ROWS = 200


class Bar(NamedTuple):
    """Places on a log scale, in percent of its width. No change is at 50."""

    low: float
    ratio: float
    high: float
    band: float


def reach(outcomes: Sequence[Outcome]) -> float:
    return max([0.25, *(1.15 * abs(math.log(each.ratio)) for each in outcomes if each.ratio)])


def bar(outcome: Outcome, reach: float) -> Bar | None:
    if not (outcome.low and outcome.ratio and outcome.high):
        return None
    scale, ratios = 46 / reach, (outcome.low, outcome.ratio, outcome.high, 1 + outcome.sensitivity / 100)
    places = [50 + scale * math.log(ratio) for ratio in ratios]
    return Bar(*[4.0 if place < 4 else 96.0 if place > 96 else round(place, 1) for place in places])


def troubles(outcomes: Sequence[Outcome]) -> list[list[Outcome]]:
    """Those with a log, grouped by it: a commit that doesn't import has one log for every case."""
    groups: dict[tuple[str, str], list[Outcome]] = {}
    for outcome in outcomes:
        if outcome.trouble and outcome.trouble.log:
            groups.setdefault((outcome.trouble.side, outcome.trouble.log), []).append(outcome)
    return list(groups.values())[:MAX_ROWS]


def as_outcome(*parts: object) -> Outcome:
    """A change or an event, and its series, in the shape that the wording of verdicts takes."""
    return Outcome.model_construct(**{name: value for part in parts for name, value in vars(part).items()})


def by_commit(candidates: Sequence[Candidate]) -> dict[str, Candidate]:
    return {each.commit: each for each in candidates}


def first_sentence(text: str) -> tuple[str, str]:
    first, stop, rest = text.partition(". ")
    return first + stop.strip(), rest


def versions(changes: Sequence[VersionChange]) -> str:
    return ", ".join(f"{each.name} {each.before or 'absent'} → {each.after or 'absent'}" for each in changes)
