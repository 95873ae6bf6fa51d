"""95% intervals by profile likelihood, widened as far as people and rooms are seen to differ.

An interval spans every value at which the log-likelihood can come within some *drop* of its
maximum. If everyone learns alike, that drop is 1.92. If they differ, two things follow.

- They pull the estimate apart by more than the likelihood expects, and the drop grows by the
  excess. This is the cluster-robust (sandwich) correction, with differences between the
  interval's ends in place of derivatives, which a jagged likelihood does not have.
- The estimate is not the typical person's value, so the interval moves by that gap, though it
  keeps all that it would hold for people who are alike.
"""

import math
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import stats

from ca_mesa.fitting.population import population_centre
from ca_mesa.fitting.search import Point, Points, Search

DROP_IF_ALIKE = float(stats.chi2.ppf(0.95, 1) / 2)
_NEW_PEAK = 0.01  # a rise in the maximum that is worth starting again for


class Interval(NamedTuple):
    """In fractions of one axis. ``ends`` has the search's points there, before any move."""

    low: float
    high: float
    typical: float  # NaN unless people are seen to differ
    low_if_alike: float
    high_if_alike: float
    ends: Points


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
        wide = [
            _ends(search, axis, drop) if drop > DROP_IF_ALIKE else alike[axis]
            for axis, drop in enumerate(drops)
        ]
        if search.top()[1] < peak + _NEW_PEAK:
            break
        search.find_top(DROP_IF_ALIKE)
    typical = np.full(len(best), math.nan)
    if max(drops) > DROP_IF_ALIKE:
        errors = np.array([np.ptp(ends[:, axis]) / 4 for axis, ends in enumerate(wide)])
        typical = _typical(score, levels[0], best, peak, errors)
    intervals = []
    for axis, gap in enumerate(np.nan_to_num(typical - best)):
        # An end at a limit is no bound that the data set, so it stays.
        low, high = (np.clip(end + gap * (0 < end < 1), 0, 1) for end in wide[axis][:, axis])
        least, most = alike[axis][:, axis]
        intervals.append(
            Interval(min(low, least), max(high, most), typical[axis], least, most, wide[axis])
        )
    return intervals


def _typical(
    score: Callable[[Points], Points], people: Level, best: Point, peak: float, errors: Point
) -> Point:
    """NaN unless a spread of people fits better than one point does, by Akaike's criterion."""

    def score_people(points: Points) -> Points:
        return np.array([np.bincount(people.members, spells) for spells in score(points)])

    centre, height = population_centre(score_people, best, errors, len(people.shares))
    return centre if height > peak + len(best) else np.full(len(best), math.nan)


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
