"""How many groups an experiment needs, found by running it many times on simulated groups."""

import math

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy import special

POWER, LEVEL = 0.8, 0.05
FEWEST = 4  # with fewer, no permutation of the groups is as rare as LEVEL
MOST = 100
TRIALS = 2000


def power(one: ArrayLike, other: ArrayLike, seed: int = 0) -> NDArray[np.float64]:
    """The chance that a two-sided t-test finds the difference, with its true sign.

    Args:
        one: The outcomes of many groups under one treatment. NaN is left out.
        other: The same under the other treatment.
        seed: For drawing each experiment's groups from those.

    Returns:
        The chance with ``FEWEST`` groups a treatment, one more, and so on up to ``MOST``.

    >>> float(power([0.1, 0.2, 0.3], [0.7, 0.8, 0.9])[0])
    1.0
    """
    random, counts = np.random.default_rng(seed), np.arange(FEWEST, MOST + 1)
    means, variances, truths = [], [], []
    for given in (one, other):
        values = np.asarray(given, float)
        values = values[~np.isnan(values)]
        drawn = random.choice(values, (TRIALS, MOST))
        mean, square = ((drawn**n).cumsum(axis=1)[:, FEWEST - 1 :] / counts for n in (1, 2))
        means.append(mean)
        variances.append(np.maximum(square - mean**2, 0) / (counts - 1))  # of the mean
        truths.append(values.mean())
    gap = (means[1] - means[0]) * np.sign(truths[1] - truths[0])
    critical = special.stdtrit(2 * counts - 2, 1 - LEVEL / 2)
    return np.asarray((gap > critical * np.sqrt(variances[0] + variances[1])).mean(axis=0))


def groups_needed(one: ArrayLike, other: ArrayLike, seed: int = 0) -> float:
    """The groups a treatment from which ``power`` stays at 80% or more; infinite past ``MOST``.

    It takes the arguments of ``power``.

    >>> groups_needed([0.1, 0.2, 0.3], [0.7, 0.8, 0.9]), groups_needed([0, 1], [0, 1])
    (4, inf)
    """
    too_few = np.flatnonzero(power(one, other, seed) < POWER)
    needed = FEWEST + (int(too_few[-1]) + 1 if len(too_few) else 0)
    return needed if needed <= MOST else math.inf
