import collections

import numpy as np
import pytest
from scipy import stats

from ca_mesa import CumulativeAdvantage, simulate
from ca_mesa.compiled.draws import uniform
from tests.support import flip

N = 40_000


def along(draw, axis, offset=0):
    draws = []
    for value in range(N):
        arguments = [1 + offset] * 4
        arguments[axis] = value
        draws.append(draw(*arguments))
    return np.array(draws)


@pytest.mark.parametrize("axis", range(4), ids=["seed", "round", "purpose", "index"])
@pytest.mark.parametrize("draw", [uniform, flip])
def test_uniform_and_independent_along_each_input(draw, axis):
    draws = along(draw, axis)
    assert stats.kstest(draws, "uniform").pvalue > 0.001
    for one, other in [(draws[0::2], draws[1::2]), (draws, along(draw, axis, offset=1))]:
        cells = np.histogram2d(one, other, bins=16, range=[(0, 1)] * 2)[0]
        assert stats.chisquare(cells.ravel()).pvalue > 0.001


def test_inputs_are_not_interchangeable():
    draws = {uniform(*np.unravel_index(i, (8,) * 4)) for i in range(8**4)}
    assert len(draws) == 8**4


def test_ties_are_broken_evenly():
    model = CumulativeAdvantage(n_choosers=20_000, k=0, run_seed=1)
    model.step_stage()
    assert stats.chisquare(np.bincount(model.agents.get("choice"))).pvalue > 0.001


def test_successes_come_at_the_objects_rates():
    model = CumulativeAdvantage(n_choosers=20_000, k=0, p_low=0.3, run_seed=2)
    model.step()
    choice, success = np.array(model.agents.get(["choice", "success"])).T
    for high, chance in ((True, 0.8), (False, 0.3)):
        results = success[model.is_high[choice] == high]
        assert stats.binomtest(results.sum(), len(results), chance).pvalue > 0.001


def test_every_set_of_high_objects_is_equally_likely():
    tiny = {"n_choosers": 1, "k": 0, "n_objects": 5, "n_high": 2, "max_rounds": 1}
    sets = collections.Counter(tuple(simulate(run_seed=s, **tiny).is_high) for s in range(2000))
    assert len(sets) == 10
    assert stats.chisquare(list(sets.values())).pvalue > 0.001
