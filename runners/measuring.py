"""Measures tasks of both kinds against one base, within one budget and one allowance of false alarms."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from runners import budgets, pairing
from runners.commands import outputs
from runners.commands.alternating import Alternation
from runners.commands.tallies import Tally
from runners.pairs import BASE, HEAD, Setting
from runners.problems import Problem
from runners.progress import Progress
from runners.records import Record, Rule
from runners.tasks import Task, no_match
from tracker.schema.benchmarks import matches
from tracker.schema.findings import Ceiling, Claims


@dataclass(frozen=True)
class Terms:
    """A `rule.family` of 0 is still to be counted. With `varied`, the sides are different variants."""

    tasks: Sequence[Task]
    rule: Rule
    base_commit: str
    budget: float
    timeout: float | None = None
    varied: bool = False
    exhaust: bool = False


@dataclass
class Round:
    """`more` is about how many more seconds of budget would decide every case; it may be infinite."""

    records: list[Record]
    seconds: float = 0
    more: float = 0
    versions: dict[int, dict[str, str]] = field(default_factory=dict)
    ceiling: Ceiling | None = None
    claims: list[Claims] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


def unmeasured(terms: Terms, problems: dict[int, Problem]) -> Round:
    records = [Record(task, terms.rule, terms.base_commit) for task in terms.tasks]
    for record in records:
        record.add({}, problems, 0)
    _share_false_alarms(records, terms.rule)
    return Round(records)


def measure(
    terms: Terms, setting: Setting, progress: Progress, unbuilt: dict[int, Problem] | None = None
) -> Round:
    """Commands have their first pair before all else, since only it says how many series there are."""
    workers = [Record(task, terms.rule, terms.base_commit) for task in terms.tasks if not task.command]
    tallies = [
        Tally(task, task.command, terms.rule, terms.base_commit, terms.varied)
        for task in terms.tasks
        if task.command
    ]
    commands = Alternation(tallies, setting, terms.timeout, unbuilt or {}, progress)
    commands.first_pair()
    _require_matches(tallies)
    _share_false_alarms([*workers, *_records(tallies)], terms.rule)
    shares = 2 if any(group.open() for group in commands.groups) else 1
    found = Round(workers)
    if unbuilt:
        for record in workers:
            record.add({}, unbuilt, 0)
    elif workers:
        found = _in_workers(workers, setting, terms, shares, progress)
    commands.go_on(terms.budget - found.seconds, terms.exhaust)
    more = sum(max(group.needs(), default=0) for group in commands.groups)
    return replace(
        found,
        records=[*workers, *_records(tallies)],
        seconds=found.seconds + commands.seconds,
        more=found.more + more,
        versions={side: commands.versions(side) | found.versions.get(side, {}) for side in (BASE, HEAD)},
        claims=[outputs.claims(t.task, t.command, t.readings[HEAD]) for t in tallies if HEAD in t.readings],
        notes=[*found.notes, *_notes(tallies), *(commands.card.notes() if commands.card else ())],
    )


def _in_workers(
    records: list[Record], setting: Setting, terms: Terms, shares: int, progress: Progress
) -> Round:
    budget = terms.budget / shares
    measured = pairing.measure(records, setting, budget, progress, terms.exhaust)
    more = 0.0
    if not all(record.settled for record in records):
        more = shares * budgets.needed(records, measured.paces, budget, measured.seconds) - measured.seconds
    notes = [*measured.notes, *budgets.stall_note(records, measured.paces, budget, shares)]
    return Round(records, measured.seconds, more, measured.versions, measured.ceiling, notes=notes)


def _records(tallies: Sequence[Tally]) -> list[Record]:
    return [record for tally in tallies for record in tally.records.values()]


def _share_false_alarms(records: Sequence[Record], rule: Rule) -> None:
    rule = replace(rule, family=rule.family or sum(len(record.gating) for record in records) or 1)
    for record in records:
        record.rule = rule


def _require_matches(tallies: Sequence[Tally]) -> None:
    """A command that failed may hold the cases that a pattern means."""
    seen = [name for tally in tallies for name in tally.seen]
    for pattern in {pattern for tally in tallies for pattern in tally.command.unmatched}:
        silent = any(tally.task.may_match(pattern) and not tally.seen for tally in tallies)
        if not silent and not any(matches(name, pattern) for name in seen):
            raise no_match(pattern, seen)


def _notes(tallies: Sequence[Tally]) -> list[str]:
    found = []
    for tally in tallies:
        name = tally.task.benchmark
        if tally.differing:
            found.append(
                f"The sides of {name} report different settings: {', '.join(tally.differing.values())}."
            )
        if reading := tally.readings.get(HEAD):
            partly = [row for row in reading.skipped if row.kind == "partial" or not row.case]
            # A reader's other notes are about the flags of `laptime import`.
            guesses = [
                re.sub(r"give --(\w+)-is-better GLOB", r"set `\1_is_better` in laptime.toml", note)
                for note in reading.notes
                if "-is-better" in note
            ]
            found += [f"{name}: {note}" for note in (*guesses, *partly[:3])]
    return found
