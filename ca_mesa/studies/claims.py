"""A published claim, the statistic that tests it, and how the verdict is worked out."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, Protocol

import numpy as np
import pandas as pd

from ca_mesa.experiments.summaries import wilson
from ca_mesa.studies.statistics import Of, Sample, Statistic

CONFIDENCE = 0.99  # a report makes about a hundred comparisons
AGREES, DIFFERS, INCONCLUSIVE = "agrees", "differs", "inconclusive"
MOSTLY, SOMETIMES = "mostly", "for some parameters"
_TOO_WIDE = 0.15  # a share that is known no better than this confirms nothing
_FEW = 10
_ROUNDING = 1e-9

METHOD = (
    f"Intervals are {CONFIDENCE:.0%}. A published share *differs* if Newcombe's interval for the "
    "gap, which counts the sampling error of both sides, leaves out zero; it is *inconclusive* if "
    f"that interval reaches further than {_TOO_WIDE} each way. A trend or a range *agrees* if our "
    "whole bootstrap interval lies within the claim. It *differs* if the interval still lies "
    "outside after widening for the source's own sampling error. Anything else is *inconclusive*."
)
METHOD_FOR_ALWAYS = (
    "Where something is said to happen always, the table shows its share of runs at the worst "
    "value of the parameter. It *agrees* if no run is an exception, and holds *mostly* if that "
    "share is clearly over a half. If it is clearly under a half, the claim holds *for some "
    "parameters* when it is clearly over at another value, and otherwise it *differs*."
)


class Finding(NamedTuple):
    ours: float
    low: float
    high: float
    verdict: str


class Expectation(Protocol):
    """What was published. ``str()`` says it briefly."""

    def judge(self, statistic: Statistic, sample: Sample) -> Finding: ...


@dataclass(frozen=True)
class Claim:
    source: str
    text: str
    statistic: Statistic
    published: Expectation


def estimate(statistic: Statistic, sample: Sample) -> tuple[float, float, float]:
    """The value, and its percentile interval."""
    draws = statistic.draws(sample)
    if np.isnan(draws[0]) or np.isnan(draws).mean() > 0.05:
        return draws[0], math.nan, math.nan
    low, high = np.nanquantile(draws[1:], [(1 - CONFIDENCE) / 2, (1 + CONFIDENCE) / 2])
    return draws[0], min(low, draws[0]), max(high, draws[0])


@dataclass(frozen=True)
class Within:
    least: float = -math.inf
    most: float = math.inf

    def __str__(self) -> str:
        if self.least == -math.inf:
            return f"below {self.most:g}"
        if self.most == math.inf:
            return f"above {self.least:g}"
        return f"from {self.least:g} to {self.most:g}"

    def judge(self, statistic: Statistic, sample: Sample) -> Finding:
        ours, low, high = estimate(statistic, sample)
        # A trend must be seen to have its sign, whereas a range includes its ends.
        slack = _ROUNDING if math.isfinite(self.most - self.least) else -_ROUNDING
        if self.least - slack <= low and high <= self.most + slack:
            return Finding(ours, low, high, AGREES)
        widening = math.sqrt(1 + sample.scale)  # variances add, and the source's is scale x ours
        widest = ours - widening * (ours - low), ours + widening * (high - ours)
        outside = widest[1] < self.least - _ROUNDING or widest[0] > self.most + _ROUNDING
        return Finding(ours, low, high, DIFFERS if outside else INCONCLUSIVE)


POSITIVE, NEGATIVE = Within(least=0), Within(most=0)


@dataclass(frozen=True)
class Share:
    """A share of so many runs."""

    share: float
    n_runs: int

    def __str__(self) -> str:
        return f"{self.share:g}"

    def judge(self, statistic: Statistic, sample: Sample) -> Finding:
        ours, n, design_effect = share_of(statistic, sample)
        low, high = wilson(ours, n / design_effect, CONFIDENCE)
        their_low, their_high = wilson(self.share, self.n_runs / design_effect, CONFIDENCE)
        down = math.hypot(ours - low, their_high - self.share)
        up = math.hypot(high - ours, self.share - their_low)
        if not -up <= ours - self.share <= down:
            return Finding(ours, low, high, DIFFERS)
        return Finding(ours, low, high, INCONCLUSIVE if (down + up) / 2 > _TOO_WIDE else AGREES)


@dataclass(frozen=True)
class Exactly:
    """A number that involves no chance, as the source rounds it."""

    value: float
    digits: int = 9

    def __str__(self) -> str:
        return f"{self.value:g}"

    def judge(self, statistic: Statistic, sample: Sample) -> Finding:
        ours, low, high = estimate(statistic, sample)
        return Finding(
            ours, low, high, AGREES if round(ours, self.digits) == self.value else DIFFERS
        )


@dataclass(frozen=True)
class Always:
    """It happens in every run, and at each of these values of a parameter."""

    name: str = ""
    values: Sequence[Any] = (None,)

    def __str__(self) -> str:
        return "always" + f", for any {self.name}" * bool(self.name)

    def judge(self, statistic: Statistic, sample: Sample) -> Finding:
        each = []
        for value in self.values:
            part = statistic.at(**{self.name: value}) if self.name else statistic
            share, n, _ = share_of(part, sample)
            each.append((share, *wilson(share, n, CONFIDENCE)))
        worst, best = min(each), max(each)
        if worst[0] == 1:
            return Finding(*worst, AGREES)
        if worst[1] > 0.5:
            return Finding(*worst, MOSTLY)
        if worst[2] < 0.5 < best[1]:
            return Finding(*worst, SOMETIMES)
        return Finding(*worst, DIFFERS if worst[2] < 0.5 else INCONCLUSIVE)


def share_of(statistic: Statistic, sample: Sample) -> tuple[float, int, float]:
    """The share, its runs, and the part of the binomial variance that lies within cells."""
    assert isinstance(statistic, Of)
    cells = [cell[statistic.column] for cell in sample.cells(statistic.column, statistic.where)]
    everything = pd.concat(cells)
    share, n = float(everything.mean()), len(everything)
    if min(share, 1 - share) * n < _FEW:
        return share, n, 1.0
    within = np.mean([cell.var() for cell in cells]) / everything.var()
    return share, n, float(np.clip(within, 0.1, 1))


def verdicts(claims: Iterable[Claim], sample: Sample) -> pd.DataFrame:
    return pd.DataFrame(
        {
            "claim": f"{claim.text} [{claim.statistic}]",
            "source": claim.source,
            "published": str(claim.published),
            **claim.published.judge(claim.statistic, sample)._asdict(),
        }
        for claim in claims
    )
