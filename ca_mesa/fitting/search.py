"""Find the top of a log-likelihood over the unit cube, and how far its high ground reaches.

A learning rule's likelihood can have many peaks, cliffs and thin ridges, on which a gradient
misleads. So the search first breeds points: it keeps the best one in every slice of every axis,
which is a rough profile likelihood, and tries variations of those. Gradients only finish the job.
Every point is kept, and every answer is a point that was scored.
"""

import math
from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray
from scipy import optimize, stats

Point = NDArray[np.float64]
Points = NDArray[np.float64]  # a row each
Heights = NDArray[np.float64]

_SLICES = 48
_BROOD = 128  # points bred at a time
_ZOOMS = 3
_LEAST_PROBES_PER_AXIS = 32
_STEP = 1e-7  # for slopes
_TOLERANCE = 1e-4  # in log-likelihood


class Search:
    """``score`` gives a row of parts for each point, whose weighted sum is the height.

    ``effort`` is about how many points one pass of the search may score.
    """

    def __init__(self, score: Callable[[Points], Points], n_axes: int, effort: int) -> None:
        self._score, self._n_axes, self._effort = score, n_axes, effort
        self._rng = np.random.default_rng(1)
        count = max(_LEAST_PROBES_PER_AXIS * n_axes, effort // 4, 1)
        design = stats.qmc.Sobol(n_axes, seed=1).random_base2(math.ceil(math.log2(count)))
        probes = np.clip(1.04 * design - 0.02, 0, 1)  # a peak is often at a limit
        self._points, self._parts = [probes], [score(probes)]
        self._weights = np.ones(self._parts[0].shape[1])

    def top(self) -> tuple[Point, float]:
        """The highest point so far, and its height."""
        points, heights = self._known()
        return points[heights.argmax()], float(heights.max())

    def find_top(self, drop: float) -> None:
        """Look everywhere, and then closely at whatever lies within ``drop`` of the top."""
        if not self._n_axes:
            return
        self.explore(drop)
        for start in self._separate_peaks(5):
            self._climb(start)
        self._polish()

    def top_without(self, part: int) -> Point:
        """The highest point if one part of the data is left out."""
        self._weights[part] = 0
        self._breed(2.0, self._effort // 8)
        self._climb(self.top()[0])
        best = self.top()[0]
        self._weights[part] = 1
        return best

    def explore(self, drop: float) -> None:
        self._breed(math.inf, self._effort // 4)
        for _ in range(_ZOOMS):
            self._breed(drop, self._effort // 2 // _ZOOMS)

    def furthest(self, axis: int, limit: int, drop: float) -> Point:
        """The point nearest to an axis's limit, 0 or 1, that is within ``drop`` of the top."""
        peak, outward = self.top()[1], 1 if limit else -1

        def outermost() -> Point:
            points, heights = self._known()
            inside = points[heights >= peak - drop - 10 * _TOLERANCE]
            return inside[(outward * inside[:, axis]).argmax()]  # type: ignore[no-any-return]

        self._breed_outwards(axis, outward, peak - drop)
        point, known = outermost(), {}

        def excess(value: float) -> float:
            """Of the profile's fall over ``drop``, on a scale that makes it nearly straight."""
            nonlocal point
            if value not in known:
                start = point.copy()
                start[axis] = value
                reached, height = self._climb(start, axis)
                known[value] = math.sqrt(max(peak - height, 0)) - math.sqrt(drop)
                point = reached if known[value] <= 0 else point
            return known[value]

        # Walk out in growing steps, so that the other parameters can follow a ridge.
        step = max(abs(point[axis] - self.top()[0][axis]) / 4, 1e-3)
        while (inside := float(point[axis])) != limit:
            outside = min(max(inside + outward * step, 0), 1)
            if excess(outside) > 0:
                if excess(inside) < 0:
                    edge = optimize.brentq(excess, inside, outside, xtol=step / 200)
                    excess(edge - outward * min(step / 200, abs(edge - inside)))
                break
            step *= 2.5
        return outermost()

    def _heights(self, points: Points) -> Heights:
        self._points.append(points)
        self._parts.append(self._score(points))
        return self._parts[-1] @ self._weights

    def _known(self) -> tuple[Points, Heights]:
        if len(self._points) > 1:
            self._points, self._parts = [np.vstack(self._points)], [np.vstack(self._parts)]
        return self._points[0], self._parts[0] @ self._weights

    def _breed(self, drop: float, count: int) -> None:
        """Vary the best point of each slice, in a box around all that is near the top."""
        if count < _BROOD:
            return
        points, heights = self._known()
        least = min(heights.max() - 2 * drop, np.sort(heights)[-8 * self._n_axes])
        high_ground = points[heights >= least]
        size = 1.5 * np.ptp(high_ground, axis=0) + 1e-4
        corner = high_ground.min(axis=0) - size / 6
        for _ in range(count // _BROOD):
            order = np.argsort(-heights, kind="stable")
            slices = np.clip((points[order] - corner) / size * _SLICES, -1, _SLICES).astype(int)
            firsts = (np.unique(column, return_index=True)[1] for column in slices.T)
            kept = order[np.unique(np.concatenate([*firsts]))]
            brood = self._variations(points[kept], size)
            points = np.vstack([points[kept], brood])
            heights = np.concatenate([heights[kept], self._heights(brood)])

    def _breed_outwards(self, axis: int, outward: int, least: float) -> None:
        """Vary the outermost points that are at least this high, and the highest ones beyond."""
        points, heights = self._known()
        size = np.ptp(points[heights >= least], axis=0) + 1e-2
        for _ in range(self._effort // (4 * self._n_axes) // _BROOD):
            order = np.argsort(-outward * points[:, axis], kind="stable")
            points, heights = points[order], heights[order]
            # Each of these is higher than every point further out.
            is_record = heights > np.append(-math.inf, np.maximum.accumulate(heights)[:-1])
            points, heights = points[is_record], heights[is_record]
            nearest = np.argsort(np.abs(np.arange(len(heights)) - (heights >= least).argmax()))
            brood = self._variations(points[nearest], size)
            points = np.vstack([points, brood])
            heights = np.concatenate([heights, self._heights(brood)])

    def _variations(self, parents: Points, size: Point) -> Points:
        """Steps of every length: in any direction, or along the line to another parent."""
        rng, shape = self._rng, (_BROOD, self._n_axes)
        ranks = (len(parents) * rng.random((2, _BROOD)) ** 2).astype(int)  # the best come first
        one, other = parents[ranks]
        anywhere = size * rng.normal(size=shape) * 10 ** rng.uniform(-3.5, -0.3, (_BROOD, 1))
        along = (other - one) * rng.normal(size=(_BROOD, 1)) * 10 ** rng.uniform(-2, 0, (_BROOD, 1))
        steps = anywhere * (rng.random(shape) < 0.7) + along * (rng.random((_BROOD, 1)) < 0.5)
        return np.clip(one + steps, 0, 1)  # type: ignore[no-any-return]

    def _separate_peaks(self, count: int) -> Points:
        """The highest points that are not close to a higher one."""
        points, heights = self._known()
        left = points[np.argsort(-heights, kind="stable")]
        peaks: list[Point] = []
        while len(left) and len(peaks) < count:
            peaks.append(left[0])
            left = left[np.abs(left - left[0]).max(axis=1) > 0.1]
        return np.array(peaks)

    def _climb(self, start: Point, held: int | None = None) -> tuple[Point, float]:
        """Follow the slope, perhaps with one axis held. Returns the highest point on the way."""
        moving = np.array([axis for axis in range(self._n_axes) if axis != held], int)
        last = best = start, float(self._heights(start[None])[0])
        base = best[1]
        scale = 1 + math.sqrt(abs(base))  # so that the first step does not leap to a corner

        def depth(values: Point) -> float:
            nonlocal last, best
            point = start.copy()
            point[moving] = np.clip(values.round(12), 0, 1)
            if (point != last[0]).any():
                last = point, float(self._heights(point[None])[0])
                best = max(best, last, key=lambda scored: scored[1])
            return (base - last[1]) / scale

        def slope(values: Point) -> Point:
            depth(values)
            steps = np.where(last[0][moving] < 0.5, _STEP, -_STEP)
            beside = last[0] + np.eye(self._n_axes)[moving] * steps[:, None]
            return (last[1] - self._heights(beside)) / steps / scale

        if len(moving):
            options = {"ftol": _TOLERANCE / scale, "maxiter": 50}
            bounds = [(0, 1)] * len(moving)
            optimize.minimize(
                depth, start[moving], jac=slope, method="SLSQP", bounds=bounds, options=options
            )
        return best

    def _polish(self) -> None:
        """A peak may be a corner, at which slopes stop short."""
        start = self.top()[0]
        steps = np.diag(np.where(start < 0.5, 1e-3, -1e-3))
        optimize.minimize(
            lambda point: -self._heights(point[None].copy())[0],
            start,
            method="Nelder-Mead",
            bounds=[(0, 1)] * self._n_axes,
            options={"initial_simplex": [start, *(start + steps)], "xatol": 1, "fatol": _TOLERANCE},
        )
