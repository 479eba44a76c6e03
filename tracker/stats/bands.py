"""The band that a history's points fall in when nothing changes. It is drawn, and decides nothing."""

import itertools
import statistics
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

# A longer stretch gets several bands, so that they follow drift.
LONGEST = 50
# With fewer neighbours to compare, a history has no band; a stretch with fewer than ENOUGH takes the whole's.
FEWEST, ENOUGH = 4, 15
# 95% of normal noise lies within 1.96 deviations, and neighbours differ by a median of 0.954.
_REACH = 1.96 / 0.954


class Band(NamedTuple):
    """For the points from `start` up to, but not including, `stop`."""

    start: int
    stop: int
    level: float
    low: float
    high: float


def bands(values: Sequence[float], steps: Iterable[int]) -> list[Band]:
    """`steps` are the indices at which a new level starts. Noise is taken to scale with the level."""
    edges = sorted({0, len(values), *(step for step in steps if 0 < step < len(values))})
    points = np.asarray(values, dtype=float)
    sums = points[1:] + points[:-1]
    moves = 2 * np.abs(np.diff(points)) / np.where(sums > 0, sums, 1)
    quiet = np.delete(moves, [edge - 1 for edge in edges[1:-1]])
    if len(quiet) < FEWEST:
        return []
    overall, found = statistics.median(quiet.tolist()), []
    for first, last in itertools.pairwise(edges):
        cuts = np.linspace(first, last, -(-(last - first) // LONGEST) + 1).astype(int).tolist()
        for start, stop in itertools.pairwise(cuts):
            level = statistics.median(values[start:stop])
            noise = statistics.median(moves[start : stop - 1].tolist()) if stop - start > ENOUGH else overall
            reach = level * noise * _REACH
            found.append(Band(start, stop, level, max(0, level - reach), level + reach))
    return found
