"""95% intervals by profile likelihood, widened as far as people and rooms are seen to differ.

An interval spans every value at which the log-likelihood can come within some *drop* of its
maximum. If everyone learns alike, that drop is 1.92. If they differ, they pull the estimate apart
by more than the likelihood expects, and the drop grows by the excess. This is the cluster-robust
(sandwich) correction, with differences between the interval's ends in place of derivatives, which
a jagged likelihood does not have.
"""

import math
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import stats

from ca_mesa.fitting.search import Points, Search

DROP_IF_ALIKE = float(stats.chi2.ppf(0.95, 1) / 2)
_NEW_PEAK = 0.01  # a rise in the maximum that is worth starting again for


class Interval(NamedTuple):
    """The points of the search at the lower end and at the upper."""

    ends: Points
    drop: float
    ends_if_alike: Points


class Level(NamedTuple):
    """People, or rooms: the one that each spell belongs to, and each one's share of the choices."""

    members: NDArray[np.int64]
    shares: NDArray[np.float64]


def profile_intervals(
    search: Search, score: Callable[[Points], Points], levels: Sequence[Level]
) -> list[Interval]:
    """One for each axis. ``score`` gives each spell's log-likelihood; ``levels`` go upwards."""
    while True:
        best, peak = search.top()
        alike = [_ends(search, axis, DROP_IF_ALIKE) for axis in range(len(best))]
        drops = [_drop(score(ends), peak, levels, len(best)) for ends in alike]
        if max(drops) > DROP_IF_ALIKE:
            search.explore(max(drops))
        intervals = []
        for axis, (ends, drop) in enumerate(zip(alike, drops, strict=True)):
            wide = _ends(search, axis, drop) if drop > DROP_IF_ALIKE else ends
            intervals.append(Interval(wide, drop, ends))
        if search.top()[1] < peak + _NEW_PEAK:
            return intervals
        search.find_top(DROP_IF_ALIKE)


def _ends(search: Search, axis: int, drop: float) -> Points:
    return np.array([search.furthest(axis, limit, drop) for limit in (0, 1)])


def _drop(at_ends: Points, peak: float, levels: Sequence[Level], n_parameters: int) -> float:
    """Each level adds the variance that it shows beyond those below, at its own t quantile."""
    pulls = at_ends[1] - at_ends[0]
    # An end that falls by d lies sqrt(2 d) standard errors out, and if people are alike, the
    # variance of the pulls' sum is the square of the interval's length in standard errors.
    length = np.sqrt(2 * np.maximum(peak - at_ends.sum(axis=1), 0)).sum()
    expected = max(length**2, 2 * DROP_IF_ALIKE)
    # Each further parameter bends the fit towards its people, and so hides some of their pull.
    expected /= 1 + (n_parameters - 1) / len(levels[0].shares)
    drop, allowed_for = DROP_IF_ALIKE, 1.0
    for members, shares in levels:
        if len(shares) > 1:
            residuals = np.bincount(members, pulls) - shares * pulls.sum()
            variance = (residuals**2 / (1 - shares)).sum() / expected
            quantile = stats.t.ppf(0.975, len(shares) - 1)
            drop += max(variance - allowed_for, 0) * math.pow(quantile, 2) / 2
            allowed_for = max(allowed_for, variance)
    return float(drop)
