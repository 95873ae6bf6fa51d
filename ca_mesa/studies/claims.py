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
AGREES, NOT_REFUTED, INCONCLUSIVE, DIFFERS = "agrees", "not refuted", "inconclusive", "differs"
MOSTLY, SOMETIMES = "mostly", "for some parameters"
_TOO_WIDE = 0.15  # a share that is known no better than this confirms nothing
_CLOSE, _CLOSE_H = 0.05, 0.2  # five points, and what Cohen calls a small difference
_FEW = 10
_ROUNDING = 1e-9

METHOD = (
    f"Intervals are {CONFIDENCE:.0%}. A trend or a range *agrees* if our whole bootstrap interval "
    "lies within the claim, *differs* if it lies outside, and is *inconclusive* if it lies across "
    "the edge. A trend is tested for its sign, and not for its size."
)
METHOD_FOR_SAMPLED = (
    "The source's results come from runs too. So a trend or a range *differs* only if our interval "
    "still lies outside after widening for the source's sampling error, and is otherwise *not "
    "refuted*: our model does not do it, but the source's few runs could have. A published share "
    "*differs* if Newcombe's interval for the gap, which counts the error of both sides, leaves "
    f"out zero. It *agrees* only if it is a close match: our whole interval is within {_CLOSE} of "
    f"it, and within {_CLOSE_H} in Cohen's h, which is stricter near 0 and 1. Otherwise it is *not "
    f"refuted*, or *inconclusive* if the gap's interval reaches further than {_TOO_WIDE} each way."
)
METHOD_FOR_ALWAYS = (
    "Where something is said to happen always, the table shows its share of runs at the worst "
    "value of the parameter. It *agrees* if no run is an exception, and holds *mostly* if that "
    "share is clearly over a half. If it is clearly under a half, the claim holds *for some "
    "parameters* when it is clearly over at another value, and otherwise it *differs*."
)


class Finding(NamedTuple):
    """Our value, its interval, and the verdict."""

    ours: float
    low: float
    high: float
    verdict: str


class Expectation(Protocol):
    """What was published. ``str()`` says it briefly."""

    def judge(self, statistic: Statistic, sample: Sample) -> Finding: ...


@dataclass(frozen=True)
class Claim:
    """A statement to be tested.

    Args:
        source: Where it is made, such as a section's number.
        text: The statement, in words.
        statistic: The number, worked out from our runs, that tests it.
        published: What the statement says of that number.

    >>> runs = pd.DataFrame({"cell": 0, "run_seed": range(4), "gini": [0.6, 0.7, 0.7, 0.8]})
    >>> claim = Claim("5.1", "Inequality is high", Of("mean", "gini"), Within(least=0.5))
    >>> verdicts([claim], Sample(runs))["verdict"].item()
    'agrees'
    """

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
    """The statistic is between ``least`` and ``most``. Give one of them for a trend.

    >>> str(Within(most=0))
    'below 0'
    """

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
        if self._excludes(ours - widening * (ours - low), ours + widening * (high - ours)):
            return Finding(ours, low, high, DIFFERS)
        return Finding(ours, low, high, NOT_REFUTED if self._excludes(low, high) else INCONCLUSIVE)

    def _excludes(self, low: float, high: float) -> bool:
        return high < self.least - _ROUNDING or low > self.most + _ROUNDING


POSITIVE, NEGATIVE = Within(least=0), Within(most=0)


@dataclass(frozen=True)
class Share:
    """A share of so many runs, as published.

    >>> str(Share(0.05, n_runs=100))
    '0.05'
    """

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
        if self._is_close(low) and self._is_close(high):
            return Finding(ours, low, high, AGREES)
        is_vague = (down + up) / 2 > _TOO_WIDE
        return Finding(ours, low, high, INCONCLUSIVE if is_vague else NOT_REFUTED)

    def _is_close(self, share: float) -> bool:
        h = 2 * (math.asin(math.sqrt(share)) - math.asin(math.sqrt(self.share)))
        return abs(share - self.share) <= _CLOSE and abs(h) <= _CLOSE_H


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
    """A row per claim: what was published, our value and its interval, and the verdict."""
    return pd.DataFrame(
        {
            "claim": f"{claim.text} [{claim.statistic}]",
            "source": claim.source,
            "published": str(claim.published),
            **claim.published.judge(claim.statistic, sample)._asdict(),
        }
        for claim in claims
    )
