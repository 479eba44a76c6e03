"""Calibration: a commit against itself shows what this machine can detect."""

from dataclasses import dataclass, replace

from runners import measuring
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
    terms, fresh = request.terms(), []
    with built(request.head, request.config, request.machine, progress) as side:
        if isinstance(side, Problem):
            return _summary(measuring.unmeasured(terms, dict.fromkeys((0, 1), side)).records, [])
        with quiet_setting(request, side, side, progress) as setting:
            records = measuring.measure(replace(terms, exhaust=True), setting, progress).records
        healthy = [record.task for record in records if not (record.problems or record.task.command)]
        if side.launch.preload and healthy:
            progress("Checking forked workers against fresh ones", None)
            unforked = replace(side, launch=replace(side.launch, preload=()))
            with quiet_setting(request, side, unforked, progress) as setting:
                again = replace(terms, tasks=healthy, rule=records[0].rule)
                fresh = measuring.measure(again, setting, progress).records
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
