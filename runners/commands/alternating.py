"""The pairing loop for commands. A pair is one whole process for each side, each with a fresh server."""

import random
import statistics
import time
from collections.abc import Sequence
from dataclasses import dataclass, field

from runners import budgets, placeholders
from runners.card import Card
from runners.commands.packages import packages
from runners.commands.tallies import Tally
from runners.commands.turns import Ran, Turn
from runners.isolation import masked
from runners.pairs import BASE, HEAD, Setting
from runners.problems import Problem
from runners.progress import Progress
from runners.records import Record
from tracker.schema.comparisons import Verdict
from tracker.stats.ranks import LOOKS

# A pair that met a hot card is taken again after each of these pauses, in seconds.
_COOLING = (0.5, 2.0, 8.0)


@dataclass
class Group:
    """The commands that share a server, or one that has none."""

    tallies: list[Tally] = field(default_factory=list)
    costs: list[float] = field(default_factory=list)
    firsts: list[int] = field(default_factory=list)

    def open(self, exhaust: bool = False) -> list[Record]:
        records = (record for tally in self.tallies for record in tally.records.values())
        return [each for each in records if not each.problems and (exhaust or not each.settled)]

    @property
    def cost(self) -> float:
        """The first pair also pays for cold caches."""
        return statistics.median(self.costs[1:] or self.costs)

    def needs(self) -> list[float]:
        """The seconds that would decide each undecided case."""
        return [self.cost * (budgets.pairs_to_decide(each) - len(each.reports)) for each in self.open()]


class Alternation:
    """`unbuilt` are the sides that can't run. The other then runs once, to name its cases and be checked."""

    def __init__(
        self,
        tallies: Sequence[Tally],
        setting: Setting,
        timeout: float | None,
        unbuilt: dict[int, Problem],
        progress: Progress,
    ) -> None:
        self.setting, self.timeout, self.unbuilt, self.progress = setting, timeout, unbuilt, progress
        self.card = Card() if setting.device == "cuda" and tallies else None
        self.seconds, self.hot = 0.0, False
        groups: dict[object, Group] = {}
        for tally in tallies:
            benchmark, params = tally.command.benchmark, tally.task.case.params
            texts = (
                benchmark.server,
                benchmark.ready,
                benchmark.stop,
                *(s.shell.prefix for s in setting.sides),
            )
            server = tuple(placeholders.fill(text or "", params) for text in texts)
            groups.setdefault(server if benchmark.server else tally.task.name, Group()).tallies.append(tally)
        self.groups = list(groups.values())

    def first_pair(self) -> None:
        """Every command gets it whatever the budget."""
        for group in self.groups:
            self._pair(group, group.tallies, None)

    def go_on(self, budget: float, exhaust: bool) -> None:
        """Until the cases are decided, or `seconds` would pass the budget."""
        while chosen := self._next(budget - self.seconds, exhaust):
            for group in random.sample(chosen, len(chosen)):
                if self._affordable(group, budget - self.seconds):
                    wanted = set(map(id, group.open(exhaust)))
                    tallies = [t for t in group.tallies if not wanted.isdisjoint(map(id, t.records.values()))]
                    self._pair(group, tallies, min(self.seconds / budget, 1))

    def _affordable(self, group: Group, left: float) -> bool:
        return len(group.costs) < LOOKS[-1] and (left > 0 if len(group.costs) == 1 else group.cost <= left)

    def _next(self, left: float, exhaust: bool) -> list[Group]:
        """As for workers: when the budget can't decide them all, likely changes go first."""
        candidates = [each for each in self.groups if each.open(exhaust) and self._affordable(each, left)]
        if exhaust or len(candidates) < 2 or any(len(each.costs) < 2 for each in candidates):
            return candidates
        needs, chosen = {id(each): min(each.needs()) for each in candidates}, []
        for group in sorted(
            candidates, key=lambda g: (not any(map(Record.looks_changed, g.open())), needs[id(g)])
        ):
            if needs[id(group)] <= left:
                chosen.append(group)
                left -= needs[id(group)]
        return chosen or candidates

    def _pair(self, group: Group, tallies: Sequence[Tally], share: float | None) -> None:
        """Of every two pairs, each side goes first in one, so that neither gains by its place."""
        group.firsts = group.firsts or random.sample((BASE, HEAD), 2)
        first, message = group.firsts.pop(), f"{tallies[0].task.name[:200]}: pair {len(group.costs) + 1}"
        for pause in (0, *_COOLING):
            time.sleep(pause)
            started, self.hot = time.monotonic(), False
            order = (first, BASE + HEAD - first)
            runs = {side: self._turn(side, tallies, message, share) for side in order}
            if not self.hot:
                break
        else:
            problem = Problem(
                Verdict.FAILED, "the GPU stayed thermally throttled; let it cool, and measure again"
            )
            runs = {side: [Ran(ran.reading, ran.problem or problem) for ran in runs[side]] for side in runs}
        seconds = time.monotonic() - started
        for index, tally in enumerate(tallies):
            tally.add({side: ran[index] for side, ran in runs.items()})
        group.costs.append(seconds)
        # As for workers, time lost to a crash or a hang is not charged.
        self.seconds += 0 if any(ran.problem for each in runs.values() for ran in each) else seconds

    def _turn(self, side: int, tallies: Sequence[Tally], message: str, share: float | None) -> list[Ran]:
        def tick() -> None:
            self.progress(message, share)
            self.hot |= bool(self.card and self.card.too_hot())

        self.progress(message, share)
        if side in self.unbuilt:
            return [Ran(problem=self.unbuilt[side])] * len(tallies)
        if self.card:
            self.card.count_strangers()
        turn = Turn(self.setting.sides[side], self.setting.scratch, self.timeout, tick)
        ran = turn.take([(tally.task, tally.command) for tally in tallies])
        tick()
        return ran

    def versions(self, side: int) -> dict[str, str]:
        """Its own interpreter's packages, and what the tools say of themselves."""
        readings = [t.readings[side] for group in self.groups for t in group.tallies if side in t.readings]
        stamps = [figure.stamp for reading in readings for figure in reading.results[:1]]
        said = {name: masked(version) for stamp in stamps for name, version in stamp.environment.items()}
        return (packages(self.setting.sides[side]) if readings else {}) | said
