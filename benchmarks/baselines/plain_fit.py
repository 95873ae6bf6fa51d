"""The conformist's likelihood in NumPy, over everyone at once, for SciPy's usual optimiser."""

import numpy as np
from scipy import optimize


def maximum(choices, payoffs, counts):
    """The arrays are rounds x people, and for ``counts`` x objects too."""
    people = np.arange(choices.shape[1])

    def deviance(point):
        rate, sensitivity, weight, conformity = point
        values, total = np.zeros(counts.shape[1:]), 0.0
        for chosen, payoff, seen in zip(choices, payoffs, counts, strict=True):
            own = np.exp(sensitivity * (values - values.max(axis=1, keepdims=True)))
            chance = own[people, chosen] / own.sum(axis=1)
            if seen.any():
                pull = np.where(seen > 0, np.maximum(seen, 1) ** conformity, 0)
                chance = (1 - weight) * chance + weight * pull[people, chosen] / pull.sum(axis=1)
            total -= np.log(chance).sum()
            values[people, chosen] += rate * (payoff - values[people, chosen])
        return total

    bounds = [(0, 1), (0, 100), (0, 0.999), (-10, 20)]
    return -optimize.minimize(deviance, [0.5, 1, 0.5, 1], bounds=bounds).fun
