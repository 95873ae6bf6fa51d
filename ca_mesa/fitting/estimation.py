"""Fit one model: its maximum, its score on people left out, and what the data say of each value."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ca_mesa.fitting.candidates import Candidate
from ca_mesa.fitting.intervals import DROP_IF_ALIKE, Interval, Level, profile_intervals
from ca_mesa.fitting.likelihood import uniform_scores
from ca_mesa.fitting.sample import Sample
from ca_mesa.fitting.search import Point, Points, Search

NOT_IDENTIFIED = "not identified"
_MOST_OF_A_RANGE = 0.8
_FOLDS = 5
_WORK = 30_000_000  # choices that one pass of the search may score: a few tenths of a second
_MOST_POINTS_PER_AXIS = 12_000
_WORK_PER_BATCH = 4_000_000  # which bounds the memory, and the wait after Ctrl-C


class Estimate(NamedTuple):
    """A row of ``Fit.estimates``."""

    parameter: str
    estimate: float
    low: float = math.nan
    high: float = math.nan
    note: str = ""
    typical: float = math.nan
    low_if_alike: float = math.nan
    high_if_alike: float = math.nan


class Estimation:
    """One model at its maximum. Each further question may raise that, so ask for it last."""

    def __init__(self, model: Candidate, sample: Sample) -> None:
        self._model, self._sample = model, sample
        self._folds = sample.choices.spell_subjects % _FOLDS
        self._in_fold = (self._folds[:, None] == np.arange(self._folds.max() + 1)).astype(float)
        self._work_per_point = len(sample.scored) * model.cost
        effort = min(int(_WORK / self._work_per_point), _MOST_POINTS_PER_AXIS * len(model.free))
        self._search = Search(self._score_folds, len(model.free), effort)
        self._search.find_top(DROP_IF_ALIKE)

    @property
    def log_likelihood(self) -> float:
        return self._search.top()[1]

    @property
    def n_ruled_out(self) -> int:
        """How many choices get no chance at all, even at the maximum."""
        return self._model.n_ruled_out(self._values(self._search.top()[0][None])[0])

    def held_out(self) -> NDArray[np.float64]:
        """Each person's log-likelihood, at the maximum for the people of the other folds."""
        if self._sample.n_people == 1:
            return np.array([math.nan])
        tops = [self._search.top_without(fold) for fold in range(self._in_fold.shape[1])]
        spells = self._score(np.array(tops))[self._folds, np.arange(len(self._folds))]
        return np.bincount(self._sample.choices.spell_subjects, spells)  # type: ignore[return-value]

    def estimates(self, with_intervals: bool) -> list[Estimate]:
        intervals: list[Interval] = []
        if with_intervals and self._model.free:
            intervals = profile_intervals(self._search, self._score, self._levels())
        free = [
            self._estimate(axis, intervals[axis] if intervals else None)
            for axis in range(len(self._model.free))
        ]
        return free + [Estimate(n, value, note=why) for n, (value, why) in self._model.held.items()]

    def _levels(self) -> list[Level]:
        shares = self._sample.per_spell() / self._sample.scored.sum()
        groupings = self._sample.choices.spell_subjects, self._sample.spell_rooms
        return [Level(members, np.bincount(members, shares)) for members in groupings]  # type: ignore[arg-type]

    def _estimate(self, axis: int, interval: Interval | None) -> Estimate:
        name, span = list(self._model.free.items())[axis]
        best = self._search.top()[0][axis]
        note = self._doubt(axis, interval) or ("at a limit" if min(best, 1 - best) < 1e-4 else "")
        if interval is None:
            return Estimate(name, float(span.at(best)), note=note)
        value, low, high, *others = span.at(np.array([best, *interval[:-1]])).tolist()
        return Estimate(name, value, low, high, note, *others)

    def _doubt(self, axis: int, interval: Interval | None) -> str:
        """Why the data do not tell this parameter, if they do not."""
        gain = self.log_likelihood - uniform_scores(self._sample).sum()
        if gain < DROP_IF_ALIKE and not self._model.is_baseline:
            return NOT_IDENTIFIED
        if interval is None:
            return ""
        is_open = list(self._model.free.values())[axis].is_open
        no_lower, no_upper = (
            (is_open[limit] and abs(end - limit) < 1e-6) or self._is_pressed(point, axis)
            for limit, (end, point) in enumerate(zip(interval[:2], interval.ends, strict=True))
        )
        if interval.high - interval.low > _MOST_OF_A_RANGE or (no_lower and no_upper):
            return NOT_IDENTIFIED
        if no_lower or no_upper:
            return f"{NOT_IDENTIFIED}: no {'lower' if no_lower else 'upper'} bound"
        return ""

    def _is_pressed(self, end: Point, axis: int) -> bool:
        """Whether an interval ends here only because a ridge leaves another parameter's range."""
        for other, span in enumerate(self._model.free.values()):
            side = round(end[other])
            if other != axis and span.is_open[side] and abs(end[other] - side) < 1e-6:
                pair = np.array([end, end])
                pair[1, other] += -0.01 if side else 0.01
                if np.subtract(*self._score(pair).sum(axis=1)) > 0.1:
                    return True
        return False

    def _score(self, points: Points) -> Points:
        return self._model.score(self._values(points))

    def _values(self, points: Points) -> Points:
        values = np.empty_like(points)
        for axis, span in enumerate(self._model.free.values()):
            values[:, axis] = span.at(points[:, axis])
        return values

    def _score_folds(self, points: Points) -> Points:
        batch = max(int(_WORK_PER_BATCH / self._work_per_point), 1)
        batches = (points[at : at + batch] for at in range(0, len(points), batch))
        return np.vstack([self._score(some) @ self._in_fold for some in batches])
