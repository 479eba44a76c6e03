"""The comment's evidence: the table, new findings, the explanation, and the command that reproduces it."""

from collections.abc import Iterator

from tracker import affected, causes, grouping, units, wording
from tracker.forges import markdown
from tracker.forges.markdown import code, prose
from tracker.forges.ruling import is_accepted, outcomes
from tracker.schema.comparisons import Comparison, Outcome, Verdict
from tracker.schema.reviews import Part, Review

MAX_ROWS = 8
MAX_BESIDE = 6
MAX_FINDINGS = 5
MAX_COSTS = 3
MAX_LOGS = 3
MAX_CASE = 200
MAX_COMMAND = 4000
_UNREMARKABLE = (Verdict.SAME, Verdict.SKIPPED)
Line = tuple[Part, Outcome]


def new_findings(review: Review) -> Iterator[str]:
    for part in review.parts:
        where = f" on {code(part.testbed)}" if len(review.parts) > 1 else ""
        for finding in part.comparison.findings if part.comparison else ():
            if finding.new:
                yield f"**New finding{where}:** {prose(finding.sentence)}"


def _ordered(review: Review) -> list[Line]:
    """Worst first, with what was accepted after what was not."""
    parts = {id(each): part for part, each in outcomes(review)}
    ordered = [(parts[id(each)], each) for each in wording.worst_first(each for _, each in outcomes(review))]
    return sorted(ordered, key=lambda pair: (pair[1].verdict.severity, is_accepted(review, *pair)))


def _split(review: Review) -> tuple[list[Line], list[Line]]:
    """The short table and the rest. A case's metrics are shown together, as far as there is room."""
    ordered = _ordered(review)
    worst = [pair for pair in ordered if pair[1].verdict not in _UNREMARKABLE][:MAX_ROWS]
    spare, taken, above = MAX_ROWS - len(worst) + MAX_BESIDE, {id(each) for _, each in worst}, []
    for part, case in {(part.testbed, each.case): (part, each.case) for part, each in worst}.values():
        assert part.comparison is not None
        lists = (part.comparison.results, part.comparison.informing)
        for each in grouping.together(*([one for one in found if one.case == case] for found in lists)):
            if id(each) in taken or (spare := spare - 1) >= 0:
                above.append((part, each))
    taken = {id(each) for _, each in above}
    return above, [pair for pair in ordered if id(pair[1]) not in taken]


def shown(review: Review) -> list[str]:
    """The sections above the fold; none for a clean result."""
    remarkable = [pair for pair in _ordered(review) if pair[1].verdict not in _UNREMARKABLE]
    findings = list(new_findings(review))
    sections = [_table(review, [_row(review, *pair) for pair in _split(review)[0]])] if remarkable else []
    if findings:
        more = [f"{len(findings) - MAX_FINDINGS:,} more are new."] if len(findings) > MAX_FINDINGS else []
        sections.append("\n\n".join(findings[:MAX_FINDINGS] + more))
    if remarkable and (comparison := remarkable[0][0].comparison):
        alike = [each for each in comparison.results if each.verdict is remarkable[0][1].verdict]
        sections += _explanation(comparison)
        if len(command := wording.reproduce(comparison, alike)) > MAX_COMMAND:
            command = wording.reproduce(comparison)
        # No clone has a fork's commit until it is asked for.
        command = f"git fetch origin {review.head}\n{command}" if review.pull else command
        sections.append(f"To reproduce it:\n\n{markdown.block(command, 'sh', len(command))}")
        sections += _logs([each for _, each in remarkable])
    return sections


def _explanation(comparison: Comparison) -> Iterator[str]:
    said = [affected.sentence(comparison.results), wording.advice(comparison), *comparison.notes[:3]]
    explanation = comparison.explanations[0] if comparison.explanations else None
    profile = explanation.profiles[0] if explanation and explanation.profiles else None
    said += [causes.sentence(profile)] if profile else []
    said += [causes.versions(explanation.versions)] if explanation else []
    if any(said):
        yield " ".join(prose(each) for each in said if each)
    if profile and profile.costs:
        rows = (
            markdown.row(map(_cost_cell, causes.HEADINGS, causes.cells(each)))
            for each in profile.costs[:MAX_COSTS]
        )
        yield markdown.table(causes.HEADINGS, rows)


def _cost_cell(heading: str, text: str) -> str:
    return code(text, MAX_CASE) if heading == "Name" else prose(text, MAX_CASE)


def _logs(remarkable: list[Outcome]) -> list[str]:
    """A build that fails gives every case the same log."""
    troubles = {each.trouble.log: each for each in reversed(remarkable) if each.trouble and each.trouble.log}
    logs = [
        f"{code(each.case, MAX_CASE)}\n\n{markdown.block(log)}" for log, each in reversed(troubles.items())
    ]
    return [markdown.folded("Logs", "\n\n".join(logs[:MAX_LOGS]))] if logs else []


def rest(review: Review, room: int) -> list[str]:
    """The other series, folded: as many as fit in `room` bytes."""
    others, rows = _split(review)[1], []
    room -= 400  # The fold, the headings and the last line.
    for pair in others:
        line = _row(review, *pair)
        if (room := room - markdown.size(line) - 1) < 0:
            break
        rows.append(line)
    if not rows:
        return []
    left = f"\n\n{len(others) - len(rows):,} more don't fit in a comment." if len(rows) < len(others) else ""
    return [markdown.folded(f"{len(others):,} more series", _table(review, rows) + left)]


def _table(review: Review, rows: list[str]) -> str:
    headings = ["Case", *["Testbed"] * (len(review.parts) > 1), "Before", "After", "Change"]
    return markdown.table(headings, rows, numbers=("Before", "After"))


def _row(review: Review, part: Part, outcome: Outcome) -> str:
    levels = [
        "" if each is None else units.quantity(each, outcome.unit) for each in (outcome.before, outcome.after)
    ]
    size, interval = wording.change(outcome)
    if outcome.trouble:
        change = f"**{outcome.verdict}**: {prose(outcome.trouble.reason, MAX_CASE)}"
    elif outcome.verdict in (Verdict.SLOWER, Verdict.FASTER) and interval:
        change = f"**{size}** ({interval})"
    else:
        change = f"{outcome.verdict}{f': {size}' if size else ''}{f' ({interval})' if interval else ''}"
    return markdown.row(
        [
            code(wording.subject(outcome), MAX_CASE),
            *[code(part.testbed)] * (len(review.parts) > 1),
            *map(prose, levels),
            f"{change}, accepted" if is_accepted(review, part, outcome) else change,
        ]
    )
