"""Calibration: a commit against itself shows what this machine can detect."""

import dataclasses
from dataclasses import dataclass

from runners import pairing
from runners.comparing import Request, quiet_setting
from runners.problems import Problem
from runners.progress import Progress
from runners.records import Record
from runners.sides import built
from tracker.schema.comparisons import Outcome
from tracker.stats import power


@dataclass(frozen=True)
class Calibrated:
    """One gating series. `noise` and `detectable` are in percent; `fresh` has forked workers as its base."""

    outcome: Outcome
    noise: float | None
    detectable: float | None
    fresh: Outcome | None


def calibrate(request: Request, progress: Progress) -> list[Calibrated]:
    """Spend the whole budget on the noise, and then up to as much again on forked against fresh workers."""
    records, fresh = request.records(request.head.commit), []
    with built(request.head, request.config, request.machine, progress) as side:
        if isinstance(side, Problem):
            for record in records:
                record.add({}, dict.fromkeys((0, 1), side), 0)
            return _summary(records, [])
        with quiet_setting(request, side, side, progress) as setting:
            pairing.measure(records, setting, request.config.budget, progress, exhaust=True)
        healthy = {record.task.name for record in records if not record.problems}
        if side.launch.preload and healthy:
            progress("Checking forked workers against fresh ones", None)
            fresh = [record for record in request.records(request.head.commit) if record.task.name in healthy]
            unforked = dataclasses.replace(side, launch=dataclasses.replace(side.launch, preload=()))
            with quiet_setting(request, side, unforked, progress) as setting:
                pairing.measure(fresh, setting, request.config.budget, progress)
    return _summary(records, fresh)


def _summary(records: list[Record], fresh: list[Record]) -> list[Calibrated]:
    unforked = {(each.case, each.metric): each for record in fresh for each in record.outcomes()}
    found = []
    for record in records:
        outcomes = {outcome.metric: outcome for outcome in record.outcomes()}
        for metric in record.gating:
            pairs = record.pairs(metric)
            noise = 100 * power.noise(pairs) if len(pairs) > 1 and not record.problems else None
            least = None if record.problems else power.detectable(pairs, record.rule.family)
            found.append(
                Calibrated(outcomes[metric.name], noise, least, unforked.get((record.task.name, metric.name)))
            )
    return found
