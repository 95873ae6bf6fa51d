"""What the debrief measures. People have no favourite to count, so these count their choices."""

import math

import numpy as np
from numpy.typing import NDArray


def measured(
    choices: NDArray[np.int64], is_high: NDArray[np.bool_], links: NDArray[np.int64]
) -> dict[str, float]:
    """A world's measures, from its ``choices`` (rounds x seats) and ``links`` (pairs of seats).

    Returns:
        inequality: The Gini of the high objects' visits in the second half of the rounds. NaN if
            they had none.
        cost: The share of all visits that went to low objects.
        agreement: In the second half, the share of links whose ends chose alike, less that share
            among all pairs of seats. NaN if there are no links.

    >>> measured(np.array([[0, 0, 2, 2]]), np.array([True, True, False]), np.array([[0, 1]]))
    {'inequality': 0.5, 'cost': 0.5, 'agreement': 0.666667}
    """
    late = choices[len(choices) // 2 :]
    visits = visits_by_round(late, len(is_high))
    measures = {
        "inequality": _gini(visits.sum(axis=0)[is_high]),
        "cost": 1 - is_high[choices].mean(),
        "agreement": math.nan,
    }
    if len(links):
        n = late.shape[1]
        among_all = (visits * (visits - 1)).sum(axis=1).mean() / (n * (n - 1))
        measures["agreement"] = (late[:, links[:, 0]] == late[:, links[:, 1]]).mean() - among_all
    return {name: round(float(value), 6) for name, value in measures.items()}


def visits_by_round(choices: NDArray[np.int64], n_objects: int) -> NDArray[np.int64]:
    """Rounds x objects: how many took each."""
    return np.array([np.bincount(row, minlength=n_objects) for row in choices])


def _gini(counts: NDArray[np.int64]) -> float:
    if not counts.any():
        return math.nan
    return float(np.abs(counts[:, None] - counts).sum() / (2 * len(counts) * counts.sum()))
