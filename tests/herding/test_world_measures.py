"""The measures of any world, against plain formulas on what the choosers did."""

import itertools

import numpy as np
import pytest
from scipy import stats

from ca_mesa import CumulativeAdvantage, simulate
from ca_mesa.herding.worlds import unpredictability
from tests.herding import oracle

WORLDS = [
    [0.9, 0.2],
    [0.9, 0.5, 0.75, 0.9, 0.2, 0.5, 0.5],
    np.random.default_rng(1).random(70).round(1).tolist(),  # the sort has more passes from 32 on
]


@pytest.mark.filterwarnings("ignore::scipy.stats.ConstantInputWarning")
@pytest.mark.parametrize("qualities", WORLDS)
@pytest.mark.parametrize("who", ["chart_follower", {"copier": 0.3, "explorer": 0.2}])
def test_each_round_is_measured_as_the_formulas_say(qualities, who):
    model = CumulativeAdvantage(
        chooser_class=who, qualities=qualities, n_choosers=30, k=4, certainty=None, run_seed=1
    )
    qualities, costs = np.array(qualities), np.zeros(30)
    regret = (qualities.max() - qualities) / np.ptp(qualities)
    for _ in range(15):
        model.step()
        taken = regret[[one.choice for one in model.choosers]]
        costs += taken
        counts = np.bincount(model.favourites, minlength=len(qualities))
        successes = np.mean([one.success for one in model.choosers])
        expected = {
            "gini_all": oracle.gini(counts.tolist()),
            "gini": oracle.gini(counts[regret == 0].tolist()),
            "quality_correlation": stats.spearmanr(counts, qualities).statistic,
            "expected_search_cost": taken.mean(),
            "total_expected_search_cost": costs.mean(),
            "search_cost": (qualities.max() - successes) / np.ptp(qualities),
        }
        found = {name: getattr(model, name) for name in expected}
        assert found == pytest.approx(expected, abs=1e-8, nan_ok=True)

    kinds = np.array([type(one).__name__ for one in model.choosers])
    names = {"Chooser": "bayesian", "ChartFollower": "chart_follower"}
    table = model.kind_table()
    assert len(table) == len(set(kinds))
    for kind in set(kinds):
        theirs = kinds == kind
        row = theirs.sum(), (regret[model.favourites[theirs]] == 0).mean(), costs[theirs].mean()
        assert table.loc[names.get(kind, kind.lower())].tolist() == pytest.approx(row, abs=1e-8)


def test_unpredictability_is_the_mean_gap_between_two_worlds():
    runs = [
        simulate(chooser_class="copier", qualities=WORLDS[1], max_rounds=50, run_seed=seed)
        for seed in range(7)
    ]
    gaps = [abs(one.shares - other.shares) for one, other in itertools.combinations(runs, 2)]
    assert unpredictability(runs) == pytest.approx(np.mean(gaps))
