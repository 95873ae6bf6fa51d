"""Maximise a likelihood over the unit cube, profile it, and score it on people left out."""

import math
from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray
from scipy import optimize, stats

from ca_mesa.fitting.likelihood import Scores

Point = NDArray[np.float64]
DROP = stats.chi2.ppf(0.95, 1) / 2  # in log-likelihood, at the ends of a 95% interval
_PROBES_PER_AXIS, _CLIMBS, _CLIMBS_PER_FOLD = 64, 5, 2


class Search:
    def __init__(self, score: Callable[[Point], Scores], n_axes: int) -> None:
        self._score = score
        count = 2 ** math.ceil(math.log2(_PROBES_PER_AXIS * n_axes))
        self._probes = stats.qmc.Sobol(n_axes, seed=1).random(count)
        self._probed = np.array([score(point) for point in self._probes])
        self.best, self.peak = self._maximum(np.ones(self._probed.shape[1], bool), _CLIMBS)

    def held_out(self, folds: NDArray[np.int64]) -> float:
        """Each fold's log-likelihood, at the best point for the other folds."""
        points = {fold: self._maximum(folds != fold, _CLIMBS_PER_FOLD)[0] for fold in set(folds)}
        return float(sum(self._score(point)[folds == fold].sum() for fold, point in points.items()))

    def intervals(self) -> list[tuple[float, float]]:
        """By profile likelihood. If a profile finds a higher peak, start again from there."""
        while True:
            peak = self.peak
            ends = [(self._end(axis, 0), self._end(axis, 1)) for axis in range(len(self.best))]
            if self.peak < peak + 0.05:
                return ends

    def _maximum(self, spells: NDArray[np.bool_], n_climbs: int) -> tuple[Point, float]:
        order = np.argsort(-self._probed[:, spells].sum(axis=1))[:n_climbs]
        climbs = (_climb(lambda p: self._score(p)[spells].sum(), self._probes[i]) for i in order)
        return max(climbs, key=lambda climb: climb[1])

    def _end(self, axis: int, bound: float) -> float:
        """Walk out in growing steps, so that the other parameters can follow the ridge."""
        others, peak, inside = np.delete(self.best, axis), self.peak, self.best[axis]
        known = {inside: -math.sqrt(DROP)}

        def excess(value: float) -> float:
            nonlocal others
            if value not in known:
                others, top = _climb(lambda p: self._score(np.insert(p, axis, value)).sum(), others)
                if top > self.peak:
                    self.best, self.peak = np.insert(others, axis, value), top
                known[value] = math.sqrt(max(peak - top, 0)) - math.sqrt(DROP)  # nearly straight
            return known[value]

        step = 0.01
        while inside != bound:
            outside = min(inside + step, 1) if bound else max(inside - step, 0)
            if excess(outside) > 0:
                return float(optimize.brentq(excess, inside, outside, xtol=step / 100))
            inside, step = outside, 2.5 * step
        return bound


def _climb(height: Callable[[Point], float], start: Point) -> tuple[Point, float]:
    if not len(start):
        return start, height(start)
    base = height(start)
    scale = 1 + math.sqrt(abs(base))  # so that the first step does not leap to a corner
    result = optimize.minimize(
        lambda point: (base - height(point)) / scale,
        start,
        method="SLSQP",
        bounds=[(0, 1)] * len(start),
        options={"ftol": 1e-4 / scale},
    )
    return (result.x, base - result.fun * scale) if result.fun < 0 else (start, base)
