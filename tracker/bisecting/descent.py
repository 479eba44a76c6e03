"""Searches a range's own line, and then the commits of each merge that turns out to be a culprit."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field

from tracker.bisecting.spans import Span
from tracker.schema.bisections import Probe
from tracker.schema.comparisons import Verdict
from tracker.stats.bisect_line import Found, Search, search


@dataclass
class Descent:
    """The search of one line, and those of the merges that it blames."""

    line: list[str]
    search: Search
    merges: dict[str, list["Descent"]] = field(default_factory=dict)

    @property
    def wanted(self) -> Probe | None:
        """The next comparison to make; None when the bisection is over."""
        inner = (each.wanted for branches in self.merges.values() for each in branches)
        return self.search.wanted or next(filter(None, inner), None)

    def innermost(self, step: Found) -> Iterator[tuple[Found, float]]:
        """What a step comes down to, with the confidence: itself, unless a merge's own commits made it."""
        branches = self.merges.get(step.candidates[-1], []) if len(step.candidates) == 1 else []
        inner = [
            each for branch in branches for found in branch.search.found for each in branch.innermost(found)
        ]
        for found, confidence in inner or [(step, 1.0)]:
            yield found, confidence * step.confidence


def descend(
    span: Span,
    probes: Sequence[Probe],
    cases: Sequence[str],
    sought: Collection[Verdict],
    line: list[str] | None = None,
) -> Descent:
    """All that is known after these probes. Nothing else is state, so a bisection can go on anywhere."""
    line = line or span.line()
    descent = Descent(line, search(line, probes, cases, sought))
    for step in descent.search.found:
        if descent.wanted:
            break
        if len(step.candidates) == 1 and (branches := span.branches(step.candidates[0], step.base)):
            moved = list(dict.fromkeys(outcome.case for _, outcome in step.moved))
            verdicts = {outcome.verdict for _, outcome in step.moved}
            descent.merges[step.candidates[0]] = [
                descend(span, probes, moved, verdicts, branch) for branch in branches
            ]
    return descent
