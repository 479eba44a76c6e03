"""The pull request's comment, in Markdown: the verdict first, and what few will read folded away."""

from collections.abc import Iterator
from urllib.parse import quote

from tracker import wording
from tracker.forges import evidence, markdown
from tracker.forges.markdown import code, prose
from tracker.forges.ruling import Ruling, is_accepted, outcomes
from tracker.schema.comparisons import Verdict
from tracker.schema.reviews import RETIRED_AFTER, Review, Stage

# GitHub takes 65,536 characters, and 65,535 in a check run. The rest is room for markers.
MAX_SIZE = 60_000
MAX_NAMED = 5
MARK = "<!-- laptime "
_UNAPPROVED = (Stage.UNAPPROVED, Stage.EXPIRED)
_SIGNS = {"pending": "⏳", "success": "✅", "failure": "❌", "error": "⚠️"}


def marker(*names: str) -> str:
    """The hidden first line by which a comment is found again."""
    return f"{MARK}{' '.join(quote(name, safe='') for name in names)} -->\n"


def is_news(review: Review, ruling: Ruling) -> bool:
    """Whether it is worth a new comment. One that exists is always kept true."""
    if review.stage is Stage.CANCELLED or (review.stage is Stage.STARTED and ruling.lead == "Measuring"):
        return False
    if review.changed_workload or review.stage in _UNAPPROVED:
        return True
    if ruling.verdict is Verdict.SAME:
        return not review.bot.quiet or any(evidence.new_findings(review))
    return ruling.verdict is not Verdict.SKIPPED


def headline(ruling: Ruling) -> str:
    sign = _SIGNS.get(ruling.state, "⚠️" if ruling.verdict.severity <= Verdict.INCONCLUSIVE.severity else "")
    return f"{sign} **{ruling.lead}:** {prose(ruling.sentence)}".strip()


def render(review: Review, ruling: Ruling) -> str:
    footer = _footer(review)
    notices = list(_notices(review, ruling))
    body = evidence.shown(review)
    if not body:
        return "\n\n".join([f"{headline(ruling)} {footer}", *notices])
    kept, room = [], MAX_SIZE - markdown.size(footer)
    for section in (headline(ruling), *body[:1], *notices, *body[1:]):
        if (needed := markdown.size(section) + 2) <= room:
            kept.append(section)
            room -= needed
    return "\n\n".join([*kept, *evidence.rest(review, room), footer])


def worse(review: Review, ruling: Ruling) -> str:
    """A comment of its own, since an edit notifies nobody."""
    news = f"This is new as of {review.head[:10]}. Laptime's comment above has the details."
    return f"{headline(ruling)}\n\n{news}"


def _footer(review: Review) -> str:
    sides = f"{review.head[:10]} against {review.base[:10]}" if review.base else review.head[:10]
    measured = [code(part.testbed) for part in review.parts if part.comparison]
    where = f" on {_some(measured)}" if measured else ""
    if any(part.partial and part.comparison for part in review.parts):
        where += " · chosen cases only"
    if review.retired:
        gone = _some([code(name) for name in review.retired])
        where += f" · skipped {gone}, where no agent was seen for {RETIRED_AFTER.days} days"
    return (
        " · ".join(filter(None, [f"<sub>Laptime · {sides}{where}", markdown.link("details", review.url)]))
        + "</sub>"
    )


def _some(names: list[str]) -> str:
    more = [f"{len(names) - MAX_NAMED:,} more"] if len(names) > MAX_NAMED else []
    return wording.listed(names[:MAX_NAMED] + more)


def _notices(review: Review, ruling: Ruling) -> Iterator[str]:
    if review.stage in _UNAPPROVED:
        yield (
            "Agents run the code that they measure. Someone with write permission can read this commit, "
            f"and then comment `/laptime run {review.head}`."
        )
    if review.changed_workload:
        yield (
            f"**This changes the workload, in {_some([code(path) for path in review.changed_workload])}.** "
            "Both sides get the benchmarks and thresholds from before it, until it is merged."
        )
    if review.acceptance and any(is_accepted(review, part, each) for part, each in outcomes(review)):
        user, reason = review.acceptance.user, review.acceptance.reason
        yield f"The slowdown was accepted by {code(user)}: {prose(reason)}"
    for part in review.parts:
        name = f"{code(part.testbed)}{', which is optional,' * part.optional}"
        if part.problem and not ruling.sentence.endswith(part.problem):
            yield f"The testbed {name} {prose(part.problem)}"
        if part.log:
            yield markdown.folded("The agent's log", markdown.block(part.log))
        if part.pending and ruling.lead != "Measuring":
            yield f"The testbed {name} has yet to answer."
