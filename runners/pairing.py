"""The pairing loop: adds pairs to the undecided cases until all are decided or the budget ends."""

import contextlib
import random
import time
from collections.abc import Sequence
from dataclasses import dataclass

from runners import budgets
from runners.gpu_pairs import GpuPairs
from runners.pairs import Pairs, Setting
from runners.plans import Pace
from runners.progress import Progress
from runners.records import Record
from tracker.schema.findings import Ceiling
from tracker.stats.ranks import LOOKS

# With fewer pairs than this, nothing is known of a case's noise, so none is put before another.
_PAIRS_TO_PLAN = 2


@dataclass(frozen=True)
class Measured:
    seconds: float
    versions: dict[int, dict[str, str]]
    ceiling: Ceiling | None
    notes: Sequence[str]
    paces: dict[str, Pace]


def measure(
    records: Sequence[Record], setting: Setting, budget: float, progress: Progress, exhaust: bool = False
) -> Measured:
    """Fill the records. With `exhaust`, decided cases go on too, until the budget ends.

    Every case gets one pair whatever the budget, so that every output is checked. Time lost to a crash or
    a hang is not charged, so one bad case can't starve the others. Nor is a case's first pair on a GPU,
    which may have to compile its kernels.
    """
    seconds_per_side = budgets.seconds_per_side(budget, len(records))
    started, lost = time.monotonic(), 0.0

    def spent() -> float:
        return time.monotonic() - started - lost

    def left() -> float:
        # Cases that wait for another base keep their share.
        return budget * sum(not record.needs_another_base for record in records) / len(records) - spent()

    with contextlib.closing(GpuPairs(setting) if setting.device == "cuda" else Pairs(setting)) as pairs:
        while chosen := _next_pair(records, left(), exhaust):
            for record in random.sample(chosen, len(chosen)):
                if not _affordable(record, left()):
                    continue
                decided = 0 if exhaust else sum(each.settled for each in records)
                done = max(_share_done(records, exhaust), spent() / budget)
                progress(f"{decided} of {len(records)} decided; pair {len(record.reports) + 1}", min(done, 1))
                before = time.monotonic()
                compiling = setting.device == "cuda" and not record.reports
                found = pairs.run(record.task, seconds_per_side)
                seconds = time.monotonic() - before
                record.add(*found, 0 if compiling else seconds)
                if record.problems or compiling:
                    lost += seconds
            pairs.end_pair()
        return Measured(spent(), pairs.versions, pairs.ceiling, pairs.notes(), pairs.paces)


def _affordable(record: Record, left: float) -> bool:
    """The first pair also pays for plans and references, so it says little of what the second will cost."""
    return not record.reports or (left > 0 if len(record.reports) == 1 else record.cost <= left)


def _next_pair(records: Sequence[Record], left: float, exhaust: bool) -> list[Record]:
    """The cases for the next pair. When the budget can't decide them all, likely changes go first."""
    candidates = [
        record
        for record in records
        if not record.problems
        and len(record.reports) < LOOKS[-1]
        and (exhaust or not record.settled)
        and _affordable(record, left)
    ]
    if exhaust or any(len(record.reports) < _PAIRS_TO_PLAN for record in candidates):
        return candidates
    needs = {id(record): _seconds_to_decide(record) for record in candidates}
    chosen: list[Record] = []
    for record in sorted(candidates, key=lambda each: (not each.looks_changed(), needs[id(each)])):
        # A case that this budget can never decide must not block those that it can.
        if needs[id(record)] <= left:
            chosen.append(record)
            left -= needs[id(record)]
    return chosen or candidates


def _seconds_to_decide(record: Record) -> float:
    return 0.0 if record.settled else record.cost * (record.pairs_needed() - len(record.reports))


def _share_done(records: Sequence[Record], exhaust: bool) -> float:
    shares = [1 if each.settled else len(each.reports) / (len(each.reports) + 4) for each in records]
    return 0.0 if exhaust else sum(shares) / len(shares)
