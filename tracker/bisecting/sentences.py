"""The sentence that sums a bisection up."""

from tracker import wording
from tracker.bisecting.descent import Descent
from tracker.bisecting.spans import short
from tracker.schema.bisections import Bisection, State
from tracker.schema.comparisons import Verdict
from tracker.stats.bisect_evidence import BROKEN

_MOST_UNLOCATED = 3


def unlocated(descent: Descent) -> str:
    """What moved beside the steps; empty if they account for everything."""
    found = {id(each.outcome): each for each in descent.unlocated()}
    parts = []
    for outcome in wording.worst_first(each.outcome for each in found.values())[:_MOST_UNLOCATED]:
        base, head, _ = found[id(outcome)]
        size = wording.change(outcome)[0] or wording.verdict_word(outcome)
        size = "undecided" if outcome.verdict is Verdict.INCONCLUSIVE else size
        parts.append(f"{wording.subject(outcome)} ({size} from {short(base)} to {short(head)})")
    if more := len(found) - len(parts):
        parts.append(wording.counted(more, "more change"))
    return f"No single commit was found for {wording.listed(parts)}." if parts else ""


def overall(document: Bisection, descent: Descent) -> str:
    ends = descent.search.ends
    between = f"between {short(document.good)} and {short(document.bad)}"
    moved = any(each.verdict in (Verdict.SLOWER, *BROKEN) for each in ends)
    if document.state is State.FOUND:
        more = len(document.steps) - 1
        others = f"The range has {wording.counted(more, 'more step')}." * bool(more)
        return " ".join(filter(None, (document.steps[0].sentence, others, unlocated(descent))))
    if document.state is State.RUNNING:
        wanted = document.probes[-1]
        if wanted.purpose == "search":
            return f"Searching: {wording.counted(len(document.candidates), 'candidate')} left."
        further = descent.search.found and not descent.merges
        ends_verb = "Looking for another step" if further else "Reproducing the difference"
        verb = ends_verb if wanted.purpose == "ends" else "Confirming the step"
        return f"{verb} between {short(wanted.base)} and {short(wanted.head)}."
    if document.state is State.FAILED:
        why = (
            wording.headline([each for each in ends if each.trouble])
            if ends
            else document.probes[-1].sentence
        )
        return f"The ends could not be compared. {why}"
    if document.state is State.SAME and moved:
        return f"No difference {between}: one comparison showed a change that the probes did not bear out."
    if document.state is State.SAME:
        if faster := [each for each in ends if each.verdict is Verdict.FASTER]:
            return f"Nothing got slower {between}. {wording.headline(faster)}"
        same = [each.sensitivity for each in ends if each.verdict is Verdict.SAME]
        return f"No difference {between}: a change of {max(same):g}% is ruled out in {len(same):,} series."
    if not document.candidates:
        return f"The ends could not be told apart. {wording.headline(ends)} Try a larger budget."
    return (
        f"{wording.headline(ends)} No single step {between} could be confirmed: the change may be spread "
        "over many commits, or too small for this machine's noise and the budget."
    )
