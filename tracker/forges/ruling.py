"""What a review comes to: its verdict, whether that blocks a merge, and the words for a status."""

from collections.abc import Iterator
from dataclasses import dataclass

from tracker import wording
from tracker.forges.forge import State
from tracker.schema.comparisons import Outcome, Verdict, worst
from tracker.schema.reviews import Part, Review, Stage

MAX_DESCRIPTION = 140
# How the problem of a part starts whose pull request was closed or pushed to.
STOPPED = "was stopped"
_EXIT = {Verdict.WRONG: 1, Verdict.SLOWER: 1, Verdict.FAILED: 3, Verdict.INCONCLUSIVE: 4}
_TROUBLE = (Verdict.WRONG, Verdict.SLOWER, Verdict.FAILED)
_LEADS = {
    Verdict.WRONG: "Wrong output",
    Verdict.SLOWER: "Regression",
    Verdict.FAILED: "Could not measure",
    Verdict.INCONCLUSIVE: "Inconclusive",
    Verdict.FASTER: "No regression",
    Verdict.SAME: "No regression",
    Verdict.SKIPPED: "Not measured",
}


@dataclass(frozen=True)
class Ruling:
    """`verdict` is the worst so far, accepted slowdowns aside; `blocking` is the worst that blocks."""

    state: State
    verdict: Verdict
    blocking: Verdict | None
    lead: str
    sentence: str
    complete: bool = True

    @property
    def exit_status(self) -> int:
        return _EXIT[self.blocking] if self.blocking else 0

    @property
    def description(self) -> str:
        return one_line(self.summary)

    @property
    def summary(self) -> str:
        return f"{self.lead}: {self.sentence}"

    def is_worse_than(self, earlier: Verdict | None) -> bool:
        """Whether people must be told again. With no earlier comment, the first one tells them."""
        troubled = self.verdict in _TROUBLE or self.verdict is self.blocking
        return troubled and earlier is not None and self.verdict.severity < earlier.severity

    def heard_after(self, earlier: Verdict | None) -> Verdict:
        """What people know once this is published. It gets better only once every testbed has had its say."""
        open_ended = self.state in ("pending", "cancelled") or not self.complete
        return earlier if earlier and open_ended and not self.is_worse_than(earlier) else self.verdict


def one_line(summary: str) -> str:
    # GitHub refuses characters of four bytes in a status.
    line = "".join(each for each in summary if each.isprintable() and each <= "\uffff")
    return line if len(line) <= MAX_DESCRIPTION else f"{line[: MAX_DESCRIPTION - 1]}…"


def outcomes(review: Review) -> Iterator[tuple[Part, Outcome]]:
    for part in review.parts:
        yield from ((part, each) for each in (part.comparison.results if part.comparison else ()))


def is_accepted(review: Review, part: Part, outcome: Outcome) -> bool:
    return review.acceptance is not None and review.acceptance.covers(part.testbed, outcome)


def is_settled(review: Review) -> bool:
    """Whether to stop waiting for it. Optional testbeds are waited for only where there are no others."""
    required = [part for part in review.parts if not part.optional]
    return review.stage is not Stage.STARTED or not any(part.pending for part in required or review.parts)


def rule(review: Review) -> Ruling:
    if review.stage is not Stage.STARTED:
        return _unmeasured(review)
    counted = [(part, each) for part, each in outcomes(review) if not is_accepted(review, part, each)]
    accepted = [each for part, each in outcomes(review) if is_accepted(review, part, each)]
    absent = [part for part in review.parts if part.problem and not part.optional]
    missing = [Verdict.FAILED] * len(absent)
    required = [each.verdict for part, each in counted if not part.optional] + missing
    blocked = [each for each in required if each in review.bot.block]
    blocking = worst(blocked) if blocked else None
    verdict = worst([each.verdict for _, each in counted] + missing)
    waiting = [part.testbed for part in review.parts if part.pending]
    undecided = any(part.pending and not part.optional for part in review.parts)

    lead, sentence = _LEADS[verdict], _headline(review, counted)
    if absent and verdict is Verdict.FAILED:
        sentence = f"{absent[0].testbed} {absent[0].problem}"
    elif not (blocking or verdict in _TROUBLE):
        if undecided or (waiting and not counted and not accepted):
            lead, sentence = "Measuring", f"waiting for {wording.listed(waiting)}."
        elif accepted and verdict is not Verdict.INCONCLUSIVE:
            lead, sentence = "Accepted", wording.headline(accepted)
        elif not counted and review.parts[0].problem:
            sentence = f"{review.parts[0].testbed}, which is optional, {review.parts[0].problem}"
    clean = lead == _LEADS[Verdict.SAME]
    state: State = "pending" if undecided else "success" if clean else "neutral"
    complete = not any(part.pending or part.problem.startswith(STOPPED) for part in review.parts)
    return Ruling(_blocked(blocking) if blocking else state, verdict, blocking, lead, sentence, complete)


def _blocked(verdict: Verdict) -> State:
    return "failure" if verdict in (Verdict.WRONG, Verdict.SLOWER) else "error"


def _headline(review: Review, counted: list[tuple[Part, Outcome]]) -> str:
    """The lead says `Inconclusive` or `Not measured` already."""
    found = [each for _, each in counted]
    headline = wording.headline(found)
    for start in ("Inconclusive: ", "Nothing was measured: ", "No change: "):
        headline = headline.removeprefix(start)
    first = wording.worst_first(found)[0] if found else None
    if first and len(review.parts) > 1 and first.verdict in (*_TROUBLE, Verdict.FASTER):
        return f"on {next(part.testbed for part, each in counted if each is first)}, {headline}"
    return headline


def _unmeasured(review: Review) -> Ruling:
    blocking = Verdict.FAILED if Verdict.FAILED in review.bot.block else None
    state: State = "error" if blocking else "neutral"
    match review.stage:
        case Stage.SKIPPED:
            return Ruling("neutral", Verdict.SKIPPED, None, _LEADS[Verdict.SKIPPED], review.reason)
        case Stage.FAILED:
            return Ruling(state, Verdict.FAILED, blocking, _LEADS[Verdict.FAILED], review.reason)
        case Stage.EXPIRED:
            # Nothing has got worse or better, so nobody is notified.
            lead = _LEADS[Verdict.FAILED]
            return Ruling(state, Verdict.SKIPPED, blocking, lead, review.reason, complete=False)
        case Stage.CANCELLED:
            return Ruling("cancelled", Verdict.SKIPPED, blocking, "Cancelled", review.reason)
        case _:
            return Ruling("pending", Verdict.SKIPPED, blocking, "Waiting", review.reason)
