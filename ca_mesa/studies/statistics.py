"""Statistics declared as data. Each gives its value, followed by its bootstrap resamples."""

from __future__ import annotations

import dataclasses
import warnings
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray

Draws = NDArray[np.float64]
RESAMPLES = 2000


class Sample:
    """Runs, resampled within each cell. Cells that share seeds are resampled together.

    ``scale`` is how many runs we made for each one of the source's.
    """

    def __init__(self, runs: pd.DataFrame, scale: float = 1.0) -> None:
        self.runs, self.scale = runs.reset_index(drop=True), scale

    def cells(self, column: str, where: Mapping[str, Any]) -> list[pd.DataFrame]:
        chosen = np.ones(len(self.runs), bool)
        for name, allowed in where.items():
            chosen &= self.runs[name].isin(np.atleast_1d(allowed)).to_numpy()
        if not chosen.any():
            raise LookupError(f"no run has {where}")
        runs = self.runs.loc[chosen, ["cell", "run_seed", column]].astype({column: float})
        return [cell for _, cell in runs.groupby("cell")]

    def resampled(self, column: str, where: Mapping[str, Any]) -> Draws:
        pieces = []
        for cell in self.cells(column, where):
            n, random = len(cell), np.random.default_rng(cell["run_seed"].iloc[0])
            picks = np.vstack([np.arange(n), random.integers(n, size=(RESAMPLES, n))])
            pieces.append(cell[column].to_numpy()[picks])
        return np.hstack(pieces)


@dataclass(frozen=True)
class Statistic:
    def draws(self, sample: Sample) -> Draws:
        raise NotImplementedError

    def at(self, **where: Any) -> Self:
        """The same statistic, on the runs that have these values."""
        parts = {k: v.at(**where) for k, v in vars(self).items() if isinstance(v, Statistic)}
        return dataclasses.replace(self, **parts)

    def __sub__(self, other: Statistic) -> Statistic:
        return Difference(self, other)


def _median(values: Draws, axis: int) -> Any:
    return (np.nanmedian if np.isnan(values).any() else np.median)(values, axis=axis)


_REDUCERS: dict[str, Callable[..., Any]] = {
    "mean": np.nanmean,
    "share": np.nanmean,
    "median": _median,
    "sd": np.nanstd,
}


@dataclass(frozen=True)
class Of(Statistic):
    """``Of("median", "gini")``. Runs in which the column is undefined are left out."""

    how: str
    column: str
    where: Mapping[str, Any] = dataclasses.field(default_factory=dict)

    def __str__(self) -> str:
        return f"{self.how} of {self.column}"

    def at(self, **where: Any) -> Self:
        return dataclasses.replace(self, where={**where, **self.where})

    def draws(self, sample: Sample) -> Draws:
        values = sample.resampled(self.column, self.where)
        with warnings.catch_warnings(action="ignore", category=RuntimeWarning):  # all undefined
            return np.asarray(_REDUCERS[self.how](values, axis=1))


@dataclass(frozen=True)
class Difference(Statistic):
    one: Statistic
    other: Statistic

    def __str__(self) -> str:
        alike = str(self.one) == str(self.other)
        return f"difference in {self.one}" if alike else f"{self.one} minus {self.other}"

    def draws(self, sample: Sample) -> Draws:
        return self.one.draws(sample) - self.other.draws(sample)


@dataclass(frozen=True)
class Across(Statistic):
    """A statistic at each value of a parameter, boiled down to one number."""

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
