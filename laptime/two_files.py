"""Compares two result files. They were not measured in turns, so only a large change gets a verdict."""

import math
import statistics
from collections import defaultdict
from pathlib import Path
from typing import Any

from rich.text import Text

from laptime import result_files, terminal
from tracker import formats, units, wording
from tracker.errors import InputError
from tracker.formats.naming import cleaned, commit_or_none
from tracker.schema.benchmarks import matches
from tracker.schema.comparisons import Comparison, Outcome, Side, Trouble, Verdict
from tracker.schema.imports import Options
from tracker.schema.readings import Figure, Reading
from tracker.schema.results import MAX_RESULTS, Testbed
from tracker.stats.findings import findings

BETWEEN_RUNS = 2.0
"""Two runs of one program on a shared machine can differ by this factor, and their samples don't show it."""
NO_COMMIT = "0" * 7
CAVEAT = (
    "Two files can prove little: their runs were not interleaved, and samples within a run say nothing of "
    f"how much runs differ. So nothing is called the same, and only a change of over {BETWEEN_RUNS:g}x, on "
    "top of the samples' spread, is called slower or faster. To resolve a few percent, put the command in "
    "laptime.toml and compare two commits."
)
Series = dict[tuple[str, str, str], list[Figure]]


def are_named(base: str, head: str | None) -> bool:
    """Whether the arguments are two files. One of each kind is an error, where a dot shows what was meant."""
    found = [name for name in (base, head) if name and Path(name).exists() and not Path(name).is_dir()]
    if len(found) == 1 and Path(found[0]).suffix:
        other = head if found[0] == base else base
        raise InputError(f"{found[0]} is a file, but {other} is not" if other else "give a second file")
    return len(found) == 2


def compare(base: str, head: str, only: tuple[str, ...] = (), sensitivity: float | None = None) -> Comparison:
    readings = [result_files.load(name, Options()) for name in (base, head)]
    if not readings[0].results:
        raise formats.nothing_in(readings[0])
    before, after = (_series(reading, only) for reading in readings)
    sides = [_side(reading) for reading in readings]
    lost = {each.case: each.reason for each in readings[1].skipped if each.kind != "skipped"}
    if not before.keys() & after and not any(case in lost for case, _, _ in before):
        raise InputError(f"{base} and {head} have no case in common{' among --only' if only else ''}")
    if len(before | after) > MAX_RESULTS:
        raise InputError(f"the files hold over {MAX_RESULTS:,} series; choose some with --only")
    shared = {"base": sides[0].commit, "sensitivity": max(sensitivity or 0, 100 * (BETWEEN_RUNS - 1))}
    outcomes = [_outcome(before.get(key), after.get(key), lost, shared) for key in before | after]
    testbeds = sorted({each.stamp.testbed or "" for reading in readings for each in reading.results} - {""})
    if len(testbeds) > 1:
        raise InputError(f"the files come from different testbeds: {wording.listed(testbeds)}")
    notes = [CAVEAT, *(str(each) for reading in readings for each in reading.skipped[:20])]
    return Comparison(
        base=sides[0],
        head=sides[1],
        testbed=Testbed(name=testbeds[0] if testbeds else "unknown"),
        seconds=0,
        results=[each for each in outcomes if each.gates],
        informing=[each for each in outcomes if not each.gates],
        findings=findings(_lasts(after), readings[1].claims, _lasts(before)),
        notes=[note[:1000] for note in notes],
    )


def _series(reading: Reading, only: tuple[str, ...]) -> Series:
    if len(commits := {figure.stamp.commit for figure in reading.results} - {None}) > 1:
        raise InputError(f"{reading.origin} holds {len(commits):,} commits, so it is no side of a comparison")
    found: Series = defaultdict(list)
    for figure in reading.results:
        if not only or any(matches(figure.case, glob) for glob in only):
            found[figure.case, figure.metric, figure.version or figure.stamp.version].append(figure)
    return found


def _lasts(series: Series) -> list[Figure]:
    return [figures[-1] for figures in series.values()]


def _side(reading: Reading) -> Side:
    stamps = [figure.stamp for figure in reading.results]
    commit = next(filter(None, (commit_or_none(stamp.commit) for stamp in stamps)), NO_COMMIT)
    environment = stamps[0].environment if stamps else {}
    return Side(commit=commit, version=cleaned(reading.origin), environment=environment)


def _level(figures: list[Figure], unit: str) -> tuple[float, float]:
    """The median over the rows, and the logarithm of how far their quartiles reach."""
    scale = units.conversion(figures[0].unit, unit) or 1
    samples = [each.value for each in figures] if figures[1:] else figures[0].samples
    low, middle, high = statistics.quantiles(samples, method="inclusive") if samples[1:] else samples * 3
    return middle * scale, math.log(high / low) / 2 if low else math.inf if high else 0


def _outcome(
    before: list[Figure] | None,
    after: list[Figure] | None,
    lost: dict[str | None, str],
    shared: dict[str, Any],
) -> Outcome:
    like = (before or after or [])[0]
    fields = {key: value for key, value in like.as_json().items() if key not in ("samples", "independent")}
    fields |= shared
    # A head that lost some of its requests has results, but they no longer gate.
    if like.case in lost and before and (not after or (like.gates and not after[0].gates)):
        return Outcome(**fields, verdict=Verdict.FAILED, trouble=Trouble(side="head", reason=lost[like.case]))
    if not (before and after):
        trouble = Trouble(side="head" if before else "base", reason="the file has no such result")
        return Outcome(**fields, verdict=Verdict.SKIPPED, trouble=trouble)
    if units.conversion(after[0].unit, like.unit) is None or after[0].lower_is_better != like.lower_is_better:
        trouble = Trouble(
            side="head", reason=f"its unit, {after[0].unit}, or its direction is not the base's"
        )
        return Outcome(**fields, verdict=Verdict.SKIPPED, trouble=trouble)
    (old, old_spread), (new, new_spread) = _level(before, like.unit), _level(after, like.unit)
    ratio = (new / old if like.lower_is_better else old / new) if min(old, new) > 1e-100 else None
    verdict = Verdict.INCONCLUSIVE
    if ratio and abs(math.log(ratio)) > math.log1p(shared["sensitivity"] / 100) + old_spread + new_spread:
        verdict = Verdict.SLOWER if ratio > 1 else Verdict.FASTER
    return Outcome(**fields, verdict=verdict, ratio=ratio, before=old, after=new)


def show(comparison: Comparison, everything: bool) -> None:
    verdict, results = comparison.verdict, comparison.results
    undecided = sum(each.verdict is Verdict.INCONCLUSIVE for each in results)
    open_ended = f"Inconclusive: one run a side cannot decide {undecided:,} of {len(results):,} series."
    terminal.say(
        open_ended if verdict is Verdict.INCONCLUSIVE else wording.headline(results), terminal.STYLES[verdict]
    )
    terminal.say(f"{comparison.base.version} → {comparison.head.version}\n", "dim")
    rows: list[list[str | Text]] = [
        [
            terminal.text(wording.verdict_word(each), terminal.STYLES[each.verdict]),
            wording.subject(each),
            *(
                "" if level is None else units.quantity(level, each.unit)
                for level in (each.before, each.after)
            ),
            units.percent(each.ratio) if each.ratio else "",
        ]
        for each in [*wording.worst_first(results), *(comparison.informing if everything else [])]
    ]
    terminal.table(["Verdict", "Case", "Before", "After", "Worse by"], rows, ["Before", "After", "Worse by"])
    for sentence in [*(f"Finding: {each.sentence}" for each in comparison.findings), *comparison.notes]:
        terminal.say(f"\n{sentence}")
