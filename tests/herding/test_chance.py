"""The ways in which a chooser may use chance, against SciPy's distributions."""

import numpy as np
import pytest
from scipy import stats

from ca_mesa import Chooser, ParameterError, per_chooser, per_object, simulate

RARE = 1e-4
WEIGHTS = (0.0, 3.0, 0.5, 0.0, 1.5, 0.0)
VALUES = (2.0, -np.inf, 7.0, 7.0, 6.999, 7.0)


class Sampler(Chooser, compiled=True, bayesian=False):
    a: float = 1.0
    b: float = 1.0

    normals = per_object()
    betas = per_object()

    def choose(self):
        for obj in range(self.model.n_objects):
            self.normals[obj], self.betas[obj] = self.draw_normal(), self.draw_beta(self.a, self.b)


class Picker(Chooser, compiled=True, bayesian=False):
    first = per_chooser(0)
    second = per_chooser(0)

    def choose(self):
        self.first, self.second = self.best_of(VALUES), self.best_of(VALUES)
        self.move_by_weights(WEIGHTS)


def sampled(name, n_choosers, **shapes):
    settings = {"n_choosers": n_choosers, "qualities": [0.5] * 500, "k": 0, "max_rounds": 1}
    return simulate(chooser_class=Sampler, run_seed=1, **settings, **shapes).memory_of(name)


def test_normal_draws_are_normal_into_the_tails_and_independent():
    draws = sampled("normals", 4000)
    edges = np.array([-np.inf, -4, -3.8, *np.linspace(-3.65, 3.65, 366), 3.8, 4, np.inf])
    expected = draws.size * np.diff(stats.norm.cdf(edges))
    assert stats.chisquare(np.histogram(draws, edges)[0], expected).pvalue > RARE
    tail = np.abs(draws[np.abs(draws) > 3.66])
    assert stats.binomtest(len(tail), draws.size, 2 * stats.norm.sf(3.66)).pvalue > RARE
    assert stats.kstest(tail, stats.truncnorm(3.66, np.inf).cdf).pvalue > RARE
    for one, next_one in ((draws[:, 1:], draws[:, :-1]), (draws[1:], draws[:-1])):
        assert stats.pearsonr(one.ravel(), next_one.ravel()).pvalue > RARE


@pytest.mark.parametrize(
    ("a", "b"), [(1, 1), (1, 4), (2.5, 1), (8, 3), (5000, 900), (0.5, 0.5), (0.02, 3), (4, 0.4)]
)
def test_beta_draws_follow_their_law(a, b):
    assert stats.kstest(sampled("betas", 100, a=a, b=b).ravel(), stats.beta(a, b).cdf).pvalue > RARE


def test_the_tiniest_shapes_give_a_coin():
    draws = sampled("betas", 20, a=1e-300, b=3e-300).ravel()
    assert np.allclose(draws, draws.round())
    assert stats.binomtest(int(draws.round().sum()), len(draws), 1 / 4).pvalue > RARE


def test_a_shape_of_zero_is_refused():
    with pytest.raises(ParameterError, match="above 0"):
        sampled("betas", 2, a=0)


def test_ties_fall_evenly_and_afresh_and_moves_go_by_weight():
    settings = {"n_choosers": 30_000, "qualities": [0.5] * 6, "k": 0, "max_rounds": 1}
    run = simulate(chooser_class=Picker, run_seed=1, **settings)
    picks = run.memory_of("first"), run.memory_of("second"), run.favourites
    found = stats.contingency.crosstab(*picks)
    assert [list(seen) for seen in found.elements] == [[2, 3, 5], [2, 3, 5], [1, 2, 4]]
    expected = np.tile([0.6, 0.1, 0.3], 9) * 30_000 / 9
    assert stats.chisquare(found.count.ravel(), expected).pvalue > RARE


@pytest.mark.parametrize(
    ("act", "numbers"),
    [
        ("best_of", []),
        ("best_of", [1, np.nan]),
        ("best_of", [np.nan, 1]),
        ("move_by_weights", [0, 0]),
        ("move_by_weights", [2, -1]),
        ("move_by_weights", [1, np.nan]),
        ("move_by_weights", [1, np.inf]),
        ("move_by_weights", [1, 1, 1]),
    ],
)
def test_numbers_that_name_no_object_are_refused(act, numbers):
    class Wrong(Chooser, bayesian=False):
        def choose(self):
            getattr(self, act)(numbers)

    with pytest.raises(ParameterError, match=r"best_of|weights"):
        simulate(chooser_class=Wrong, n_choosers=2, k=0, qualities=[0.5, 0.5], max_rounds=1)
