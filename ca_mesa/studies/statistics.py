"""Statistics declared as data. Each gives its value, followed by its bootstrap resamples."""

from __future__ import annotations

import dataclasses
import warnings
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray

Draws = NDArray[np.float64]
RESAMPLES = 2000


class Sample:
    """Runs, resampled within each cell. Cells that share seeds are resampled together.

    Args:
        runs: A row per run, with its ``cell`` and ``run_seed``.
        scale: How many runs we made for each one of the source's; 0 if it has no sampling error.

    >>> runs = pd.DataFrame({"cell": [0, 0, 1], "run_seed": 1, "k": [2, 2, 8], "x": [1, 3, 9]})
    >>> float(Of("mean", "x").at(k=2).draws(Sample(runs))[0])
    2.0
    """

    def __init__(self, runs: pd.DataFrame, scale: float = 1.0) -> None:
        self.runs, self.scale = runs.reset_index(drop=True), scale
        self._sums: dict[tuple[str, bytes], Draws] = {}

    def cells(self, column: str, where: Mapping[str, Any]) -> list[pd.DataFrame]:
        """The runs that have the values in ``where``, cell by cell."""
        chosen = np.ones(len(self.runs), bool)
        for name, allowed in where.items():
            chosen &= self.runs[name].isin(np.atleast_1d(allowed)).to_numpy()
        if not chosen.any():
            raise LookupError(f"no run has {where}")
        runs = self.runs.loc[chosen, ["cell", "run_seed", column]].astype({column: float})
        return [cell for _, cell in runs.groupby("cell")]

    def resampled(self, column: str, where: Mapping[str, Any]) -> Draws:
        """Resamples x runs. The first row is the runs as they are."""
        return np.hstack([_resampled(cell, column) for cell in self.cells(column, where)])

    def sums(self, column: str, where: Mapping[str, Any]) -> Draws:
        """For each resample, the count of defined values, their sum and their sum of squares."""
        return np.asarray(sum(self._sums_of(cell, column) for cell in self.cells(column, where)))

    def _sums_of(self, cell: pd.DataFrame, column: str) -> Draws:
        key = column, cell.index.to_numpy().tobytes()  # many claims share a cell
        if key not in self._sums:
            values = _resampled(cell, column)
            missing = np.isnan(values)
            values[missing] = 0
            self._sums[key] = np.array([part.sum(axis=1) for part in (~missing, values, values**2)])
        return self._sums[key]


def _resampled(cell: pd.DataFrame, column: str) -> Draws:
    n, random = len(cell), np.random.default_rng(cell["run_seed"].iloc[0])
    picks = np.vstack([np.arange(n), random.integers(n, size=(RESAMPLES, n))])
    return np.asarray(cell[column].to_numpy()[picks])


@dataclass(frozen=True)
class Statistic:
    """A number that is worked out from runs. ``one - other`` is a statistic too."""

    def draws(self, sample: Sample) -> Draws:
        """Its value, followed by its value in each resample."""
        raise NotImplementedError

    def at(self, **where: Any) -> Self:
        """The same statistic, on the runs that have these values."""
        parts = {k: v.at(**where) for k, v in vars(self).items() if isinstance(v, Statistic)}
        return dataclasses.replace(self, **parts)

    def __sub__(self, other: Statistic) -> Statistic:
        return Difference(self, other)


@dataclass(frozen=True)
class Of(Statistic):
    """A summary of one column. Runs in which it is undefined are left out.

    >>> str(Of("median", "gini").at(k=8))
    'median of gini'
    """

    how: Literal["mean", "share", "median", "sd"]
    column: str
    where: Mapping[str, Any] = dataclasses.field(default_factory=dict)

    def __str__(self) -> str:
        return f"{self.how} of {self.column}"

    def at(self, **where: Any) -> Self:
        return dataclasses.replace(self, where={**where, **self.where})

    def draws(self, sample: Sample) -> Draws:
        with warnings.catch_warnings(action="ignore", category=RuntimeWarning):  # all undefined
            if self.how == "median":
                values = sample.resampled(self.column, self.where)
                median: Any = np.nanmedian if np.isnan(values).any() else np.median
                return np.asarray(median(values, axis=1))
            count, total, squares = sample.sums(self.column, self.where)
            mean = total / count
            return np.asarray(
                np.sqrt(np.maximum(squares / count - mean**2, 0)) if self.how == "sd" else mean
            )


@dataclass(frozen=True)
class Difference(Statistic):
    """``one - other``."""

    one: Statistic
    other: Statistic

    def __str__(self) -> str:
        alike = str(self.one) == str(self.other)
        return f"difference in {self.one}" if alike else f"{self.one} minus {self.other}"

    def draws(self, sample: Sample) -> Draws:
        return self.one.draws(sample) - self.other.draws(sample)


@dataclass(frozen=True)
class Across(Statistic):
    """A statistic at each value of a parameter, reduced to one number.

    >>> str(Across("slope", Of("mean", "gini"), "k", [2, 8, 32]))
    'slope of mean of gini per doubling of k'
    """

    how: str  # least, greatest, mean, slope, or least step
    inner: Statistic
    name: str
    values: Sequence[Any]

    def __str__(self) -> str:
        if self.how == "slope":
            return f"slope of {self.inner} per {'doubling of k' if self.name == 'k' else self.name}"
        return f"{self.how} over {self.name}: {self.inner}"

    def draws(self, sample: Sample) -> Draws:
        each = np.array([self.inner.at(**{self.name: v}).draws(sample) for v in self.values])
        if self.how == "slope":
            x = np.log2(self.values) if self.name == "k" else np.array(self.values)
            return np.asarray((x - x.mean()) @ each / (x.var() * len(x)))
        if self.how == "least step":
            each = np.diff(each, axis=0)
        reducers: dict[str, Any] = {"greatest": np.max, "mean": np.mean}
        return np.asarray(reducers.get(self.how, np.min)(each, axis=0))


@dataclass(frozen=True)
class Computed(Statistic):
    """A number that involves no chance."""

    words: str
    compute: Callable[[], float]

    def __str__(self) -> str:
        return self.words

    def draws(self, sample: Sample) -> Draws:
        return np.full(1 + RESAMPLES, float(self.compute()))
