"""The typical person's parameters, when people differ.

One set of values for all is then a compromise, and not the middle of the people's own: those who
differ look like noise, which lowers a sensitivity, for one. So let each person's point be drawn
from a normal distribution, clipped to the unit cube, and find its centre by maximum likelihood.
"""

from collections.abc import Callable

import numpy as np
from scipy import optimize, special, stats

from ca_mesa.fitting.search import Point, Points

_PASSES = 5
_REACH = 1.3  # draws are spread this much wider than people, so that the next pass can widen


def population_centre(
    score: Callable[[Points], Points], start: Point, errors: Point, n_people: int
) -> tuple[Point, float]:
    """The centre, and the log-likelihood of people who are spread around it.

    ``score`` gives each person's log-likelihood. ``start`` is the best point for all, and
    ``errors`` are its standard errors.
    """
    n_axes = len(start)
    design = stats.qmc.Sobol(n_axes, seed=1).random_base2(min(6 + n_axes, 9))
    draws, least = stats.norm.ppf(design), np.clip(errors, 1e-4, 0.1)
    centre, spread = start, np.minimum(least * np.sqrt(n_people) / 2, 0.2)
    for _ in range(_PASSES):
        reach = _REACH * np.maximum(spread, least)
        move, stretch, height = _best_near(draws, score(np.clip(centre + reach * draws, 0, 1)))
        centre, spread = centre + reach * move, reach * stretch
    return np.clip(centre, 0, 1), height


def _best_near(draws: Points, scores: Points) -> tuple[Point, Point, float]:
    """The normal distribution that fits best, by reweighting standard normal draws."""
    tops = scores.max(axis=0)
    likelihoods = np.exp(scores - tops)  # draws x people

    def depth(values: Point) -> tuple[float, Point]:
        move, log_stretch = np.split(values, 2)
        standard = (draws - move) / np.exp(log_stretch)
        weights = special.softmax((draws**2 - standard**2).sum(axis=1) / 2)
        each = weights @ likelihoods
        surplus = weights * (likelihoods @ (1 / each) - len(each))
        slope = surplus @ np.hstack([standard / np.exp(log_stretch), standard**2])
        return -np.log(each).sum(), -slope

    n_axes = draws.shape[1]
    bounds = [(-1, 1)] * n_axes + [(np.log(0.4), np.log(1.1))] * n_axes  # where the draws reach
    first = np.repeat([0, -np.log(_REACH)], n_axes)
    found = optimize.minimize(depth, first, jac=True, method="L-BFGS-B", bounds=bounds)
    move, log_stretch = np.split(found.x, 2)
    return move, np.exp(log_stretch), float(tops.sum() - found.fun)
