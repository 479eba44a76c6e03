"""Finds where a history's level changes: seeded binary segmentation on ranks, then pruning."""

import functools
import math

import numpy as np
from numpy.typing import NDArray

from tracker.stats.change_noise import correlations, inflation, rises
from tracker.stats.change_stretches import HOLD, REACH, Floats, Ints, Stretches, in_batches, spans

PENALTY = 1.5
"""A change needs this much evidence, in nats, times the logarithm of the history's length."""
WANDER = 0.005
"""Real histories wander by about this share for no commit's fault, so only the excess is evidence."""
NARROWEST = 24
"""The narrowest window. In fewer points, ranks can't give enough evidence."""
CUTS = np.arange(1, 6)[:, None] / 6 - 0.5
"""The sextiles, as ranks."""
CUT_PENALTY = 2.5
"""The nats that the binomial tests give up, for being the best of five."""
NORMAL_PENALTY = 5.0
"""The nats that the normal likelihood gives up, for its estimated variance and its assumed shape."""

_COUNTS = np.arange(2 * REACH + 1)
_N_LOG_N = _COUNTS * np.log(np.maximum(_COUNTS, 1))


def segment(values: Floats, known: list[int]) -> list[int]:
    """The first point of each new segment, the `known` ones included."""
    needed = PENALTY * math.log(len(values))
    taken = np.zeros(len(values), dtype=bool)
    taken[known] = True
    # A window seldom fits a change as well as its true neighbours will, hence the lower bar.
    bar = 0.7 * needed
    _nominate(values, _seeded_windows(len(values)), taken, bar)
    # Once more between those splits, since a window that held one could nominate no other.
    edges = np.array([0, *np.flatnonzero(taken), len(values)])
    between = np.stack([edges[:-1], edges[1:]], axis=1)
    if len(between) > 1:
        _nominate(values, between[np.diff(edges) <= 2 * REACH], taken, bar)
    return _pruned(values, np.flatnonzero(taken), known, needed)


@functools.lru_cache(maxsize=8)
def _seeded_windows(length: int) -> Ints:
    """Half-overlapping windows of halving widths, as rows of (start, stop)."""
    widths = [min(length, 2 * REACH)]
    while widths[-1] >= 2 * NARROWEST:
        widths.append(widths[-1] // 2)
    starts = [np.linspace(0, length - w, math.ceil(2 * length / w) - 1).astype(int) for w in widths]
    return np.concatenate([first[:, None] + [0, w] for first, w in zip(starts, widths, strict=True)])


def _nominate(values: Floats, windows: Ints, taken: NDArray[np.bool_], needed: float) -> None:
    """Takes each window's best split, strongest first, unless the window already holds one."""
    so_far = np.cumsum(taken)
    starts, stops = windows.T
    windows = windows[(stops - starts >= 2 * HOLD) & (so_far[starts] == so_far[stops - 1])]
    if not len(windows):
        return
    scores, splits = in_batches(_best_splits, values, windows)
    for row in np.argsort(-scores, kind="stable")[: np.count_nonzero(scores >= needed)]:
        start, stop = windows[row]
        if not taken[start + 1 : stop].any():
            taken[int(splits[row])] = True


def _best_splits(windows: Stretches) -> list[Floats]:
    left, width = windows.offsets, windows.each(windows.counts)
    allowed = (left >= HOLD) & (width - left >= HOLD)
    # The binomial tests cost the most, and in a wide window they change little from point to point.
    probes = np.flatnonzero(allowed & (left % (width // 48 + 1) == 0))
    scores = _evidence(windows, windows.points, probes) * allowed
    best = windows.best(scores)
    return [scores[best], windows.indices[best].astype(float)]


def _evidence(windows: Stretches, points: Floats, probes: Ints) -> Floats:
    """Each point's log likelihood ratio for starting a new level in its window, whatever the noise's shape.

    Wilcoxon's statistic is the best for one mode. With two, a shift shows more plainly in the share
    of points under some quantile, so at `probes` the best of five binomial tests competes.
    """
    ranks = windows.ranks(points)
    left, width = windows.offsets, windows.each(windows.counts)
    variance = windows.total(ranks * ranks) / (windows.counts * (windows.counts - 1))
    scores = windows.running_total(ranks) ** 2 / (2 * left * (width - left) * windows.each(variance) + 1e-9)

    left, width = left[probes], width[probes]
    counts = np.zeros((len(CUTS), len(ranks) + 1), dtype=np.int32)
    np.cumsum(ranks < CUTS, axis=1, dtype=np.int32, out=counts[:, 1:])
    first, here, last = (counts.take(at, axis=1) for at in (probes - left, probes, probes - left + width))
    binomial = _fit(here - first, left) + _fit(last - here, width - left) - _fit(last - first, width)
    # A shift moves every quantile one way. A change of variance moves them apart, and cancels here.
    binomial *= np.sign((here - first) * width - (last - first) * left)
    net = np.abs(binomial.max(axis=0).clip(min=0) + binomial.min(axis=0).clip(max=0))
    scores[probes] = np.maximum(scores[probes], net - CUT_PENALTY)
    return np.asarray(scores)


def _fit(under: Ints, count: Ints) -> Floats:
    """The binomial log likelihood at its maximum."""
    return np.asarray(_N_LOG_N.take(under) + _N_LOG_N.take(count - under) - _N_LOG_N.take(count))


def _strengths(sides: Stretches) -> list[Floats]:
    """Each span's rank and normal evidence for a move of more than WANDER, and its autocorrelation."""
    rise = rises(sides)
    allowance = np.zeros(len(sides.counts))
    allowance[1::2] = np.copysign(WANDER, rise)
    splits = sides.starts[1::2]
    scores = _evidence(sides.joined, sides.points - sides.each(allowance), splits)[splits]
    errors = sides.points - sides.each(sides.total(sides.points) / sides.counts)
    variance = sides.joined.total(errors * errors) / sides.joined.counts
    weight = sides.counts[::2] * sides.counts[1::2] / sides.joined.counts
    normal = weight * (np.abs(rise) - WANDER) ** 2 / (2 * variance + 1e-30)
    return [scores * (np.abs(rise) > WANDER), normal, *correlations(sides)]


def _pruned(values: Floats, splits: Ints, known: list[int], needed: float) -> list[int]:
    """Drops splits that lack evidence between their neighbours, the weaker of two neighbours first."""
    figures = np.zeros((3, len(splits)))
    stale = np.ones(len(splits), dtype=bool)
    while not np.isin(splits, known).all():
        rows = spans(splits, len(values))
        figures[:, stale] = in_batches(_strengths, values, rows[stale])
        factor = inflation(figures[2], rows[:, 2] - rows[:, 0])
        # Rank evidence has a ceiling, and divided by the inflation it would miss even plain steps.
        # So the normal likelihood may answer for the autocorrelation, though never for the ranks.
        scores = np.minimum(figures[0], np.maximum(figures[0] / factor, figures[1] / factor - NORMAL_PENALTY))
        scores[np.isin(splits, known)] = np.inf
        # Among equal scores every other split goes, or a run of them would take a round each.
        scores += 1e-9 * (np.arange(len(splits)) % 2)
        around = np.pad(scores, 1, constant_values=np.inf)
        weak = (scores < needed) & (scores < around[:-2]) & (scores <= around[2:])
        if not weak.any():
            break
        beside = np.pad(weak, 1)
        splits, figures, stale = splits[~weak], figures[:, ~weak], (beside[:-2] | beside[2:])[~weak]
    return [int(split) for split in splits]
