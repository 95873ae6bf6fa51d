"""The maximum and the intervals, against dense grids of an independent likelihood."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from ca_mesa import fit
from ca_mesa.fitting.search import Search

DROP = stats.chi2.ppf(0.95, 1) / 2
FINE_GAMMAS = np.append(np.geomspace(1e-6, 1e3, 5_000), np.geomspace(0.1, 10, 20_000))
FINE_ASPIRATIONS = np.append(np.sinh(np.linspace(-11, 11, 20_000)), np.arange(-15, 15))


def small_study(seed):
    """A few reinforcement learners whose weights often hit the floor, which makes cliffs."""
    rng = np.random.default_rng(seed)
    gamma, aspiration, means = 10 ** rng.uniform(-1, 0.3), rng.uniform(-2, 3), rng.normal(2, 3, 2)
    rows = []
    for subject in range(10):
        weights = np.full(2, 5.0)
        for period in range(6):
            choice = rng.choice(2, p=weights / weights.sum())
            payoff = round(rng.normal(means[choice], 5))
            weights[choice] = max(weights[choice] + gamma * (payoff - aspiration), 1e-6)
            rows.append((subject, period, choice, payoff))
    return pd.DataFrame(rows, columns=["subject", "period", "choice", "payoff"])


def log_likelihood(table, gamma, aspiration):
    total = 0
    for _, own in table.groupby("subject"):
        weights = [5.0, 5.0]
        for choice, payoff in zip(own["choice"], own["payoff"], strict=True):
            total = total + np.log(weights[choice] / (weights[0] + weights[1]))
            weights[choice] = np.maximum(weights[choice] + gamma * (payoff - aspiration), 1e-6)
    return total


@pytest.mark.parametrize("seed", range(8))
def test_a_jagged_likelihood_agrees_with_a_dense_grid(seed):
    table = small_study(seed)
    result = fit(table, rules="reinforcement")
    peak = result.models.set_index("model").loc["reinforcement", "log_likelihood"]
    found = result.estimates.set_index("parameter").loc[["gamma", "aspiration"]]
    assert log_likelihood(table, *found["estimate"]) == pytest.approx(peak, abs=1e-4)

    gammas, aspirations = (
        np.geomspace(0.005, 20, 300),
        np.linspace(-15, table["payoff"].max() - 0.01, 401),
    )
    grid = log_likelihood(table, gammas[:, None], aspirations)
    assert grid.max() <= peak + 0.01
    for axis, row in enumerate(found.itertuples()):
        assert row.low <= row.low_if_alike < row.high_if_alike <= row.high
        inside = (gammas, aspirations)[axis][grid.max(axis=1 - axis) >= peak - DROP + 0.02]
        assert row.low_if_alike <= inside.min()
        assert inside.max() <= row.high_if_alike
        # No wider than it must be: a much finer grid reaches that height at each end.
        ends = np.array([[row.low_if_alike], [row.high_if_alike]])
        across = (ends, FINE_ASPIRATIONS) if axis == 0 else (FINE_GAMMAS, ends)
        assert log_likelihood(table, *across).max(axis=1).min() > peak - DROP - 0.15


def test_an_interval_reaches_a_second_peak_beyond_a_valley():
    def score(points):
        near = -(((points - [0.2, 0.3]) / 0.01) ** 2).sum(axis=1) / 2
        far = -1 - (((points - [0.8, 0.9]) / 0.002) ** 2).sum(axis=1) / 2
        return np.maximum(near, far)[:, None]

    search = Search(score, 2, 20_000)
    search.find_top(DROP)
    assert search.top()[0] == pytest.approx([0.2, 0.3], abs=1e-3)
    assert search.furthest(0, 0, DROP)[0] == pytest.approx(0.2 - 0.0196, abs=1e-4)
    assert search.furthest(0, 1, DROP)[0] == pytest.approx(
        0.8 + 0.002 * np.sqrt(2 * (DROP - 1)), abs=1e-4
    )


def test_slopes_alone_follow_a_thin_ridge():
    """Large data leave no effort for breeding. A normal likelihood's interval is known."""
    deviations, correlation = (
        np.array([0.004, 0.02, 0.01]),
        np.full((3, 3), 0.98) + 0.02 * np.eye(3),
    )
    normal = stats.multivariate_normal([0.3, 0.6, 0.5], correlation * np.outer(*[deviations] * 2))
    search = Search(lambda points: normal.logpdf(points).reshape(-1, 1), 3, 0)
    search.find_top(DROP)
    for axis, deviation in enumerate(deviations):
        ends = [search.furthest(axis, limit, DROP)[axis] for limit in (0, 1)]
        expected = stats.norm.interval(0.95, normal.mean[axis], deviation)
        assert ends == pytest.approx(expected, abs=deviation / 30)
