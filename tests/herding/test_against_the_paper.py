"""The product beside a literal transcription of the paper, stage by stage."""

import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ca_mesa import Chooser, CumulativeAdvantage, simulate
from ca_mesa.compiled.draws import uniform
from tests.herding import oracle
from tests.herding.cases import small_runs
from tests.support import Explorer, flip

STEP_1, STEP_2, STEP_4 = 0, 1, 3


def assert_same_beliefs(model, paper):
    expected = [[oracle.log_odds(belief) for belief in row] for row in paper.beliefs]
    np.testing.assert_allclose(model.log_odds, expected, rtol=0, atol=1e-7)
    np.testing.assert_allclose(model.beliefs, np.array(paper.beliefs, float), rtol=0, atol=1e-7)


def pick(model, paper, i, round_number, stage):
    """The paper's random choice among the maxima, made with the product's random number."""
    maxima, row = paper.maxima(i), model.log_odds[i]
    tied = np.flatnonzero(row == row.max()).tolist()
    # They differ only where unlike evidence cancels by accident, as ln 4 - 2 ln 2 does.
    assert set(tied) <= set(maxima)
    return tied[int(uniform(model.run_seed, round_number, stage, i) * len(tied))]


def epsilons(case, paper, round_number):
    def each(value):
        return value if isinstance(value, list) else [value] * len(paper.watched)

    trajectory = case.get("epsilon0_trajectory")
    shared = trajectory[:round_number][-1] if trajectory else paper.true_e0
    e0, e1 = {
        "optimal": (None, 0),
        "common": (case.get("epsilon"), 0),
        "private": (case.get("epsilon"), case.get("epsilon")),
        "custom": (case.get("epsilon0"), case.get("epsilon1")),
    }[case.get("rationality", "optimal")]
    return [shared if e is None else e for e in each(e0)], each(e1)


def follow(case, chooser_class=Chooser):
    model = CumulativeAdvantage(chooser_class=chooser_class, **case)
    graph = case.get("network", model.grid.G)
    number = {node: i for i, node in enumerate(graph)}
    watched = [[number[other] for other in graph.adj[node]] for node in graph]
    paper = oracle.Paper(model.is_high, watched, case["p_low"], case["p_high"])
    everyone, n = range(len(watched)), len(watched)
    assert sum(model.is_high) == case["n_high"]
    total_cost = total_on_low = peak_low = majority_rounds = 0

    def explorations(round_number):
        """An explorer's first draw of a round says whether it strays, and its second where to."""
        draws = ([uniform(model.run_seed, round_number, p, i) for p in (5, 10)] for i in everyone)
        rate, n_objects = 0.2 * (chooser_class is Explorer), case["n_objects"]
        return {i: int(where * n_objects) for i, (u, where) in enumerate(draws) if u < rate}

    for now in range(1, case["max_rounds"] + 1):
        trips = explorations(now)
        paper.choice = [trips.get(i, pick(model, paper, i, now, STEP_1)) for i in everyone]
        model.step_stage()
        assert [chooser.choice for chooser in model.agents] == paper.choice

        paper.experience([flip(model.run_seed, now, STEP_2, i) for i in everyone])
        model.step_stage()
        assert [chooser.success for chooser in model.agents] == paper.success

        paper.reinforce()
        model.step_stage()
        assert_same_beliefs(model, paper)

        again = {i: obj for i, obj in explorations(now + 1).items() if i in trips}
        intended = [again.get(i, pick(model, paper, i, now, STEP_4)) for i in everyone]
        paper.stayed = [intended[i] == paper.choice[i] for i in everyone]
        model.step_stage()
        assert [chooser.stayed for chooser in model.agents] == paper.stayed
        assert_same_beliefs(model, paper)

        rate = paper.false_stay_rate()
        e0, e1 = epsilons(case, paper, now)
        paper.observe(e0, e1)
        model.step_stage()
        assert_same_beliefs(model, paper)

        favourites = [trips.get(i, pick(model, paper, i, now + 1, STEP_1)) for i in everyone]
        counts = np.bincount(favourites, minlength=case["n_objects"])
        high, low = counts[model.is_high].tolist(), counts[~model.is_high].tolist()
        confidence = [max(row) for row in paper.beliefs]
        sure = [belief >= (case["certainty"] or 0.99) for belief in confidence]
        sure_here = [
            paper.beliefs[i][favourites[i]] >= (case["certainty"] or 0.99) for i in everyone
        ]
        on_low = sum(not model.is_high[o] for o in paper.choice) / n
        total_cost, total_on_low = total_cost + paper.search_cost(), total_on_low + on_low
        peak_low = max(peak_low, max(low) / n)
        majority_rounds += max(low) > n / 2
        agreeing = [paper.choice[j] == favourites[i] for i in everyone for j in watched[i]]
        expected = {
            "round": now,
            "gini": oracle.gini(high),
            "gini_all": oracle.gini(counts),
            "quality_correlation": oracle.rank_correlation(counts, model.is_high),
            "search_cost": paper.search_cost(),
            "total_search_cost": total_cost,
            "expected_search_cost": on_low,
            "total_expected_search_cost": total_on_low,
            "share_high": sum(high) / n,
            "top_share": counts.max() / n,
            "concentration": ((counts / n) ** 2).sum(),
            "local_concentration": np.mean(agreeing) if agreeing else np.nan,
            "deviator_cost": np.nan,
            "others_cost": total_on_low,
            "epsilon0": sum(map(float, e0)) / n,
            "false_stay_rate": rate,
            "mean_confidence": float(sum(confidence)) / n,
            "sure_but_wrong": np.mean(np.array(sure_here) & ~model.is_high[favourites]),
            "peak_low_share": peak_low,
            "low_majority_rounds": majority_rounds,
            "all_high": not sum(low),
            "all_low": not sum(high),
            "converged": case["certainty"] is not None and all(sure),
            "run_seed": case["run_seed"],
        }
        row = {name: column[-1] for name, column in model.datacollector.model_vars.items()}
        assert row.pop("shares").tolist() == (counts / n).tolist()
        assert row == pytest.approx(expected, abs=1e-7, nan_ok=True)
        if expected["converged"]:
            break
        assert model.running == (now < case["max_rounds"])
    assert not model.running


@settings(max_examples=80)
@given(small_runs(), st.sampled_from([Chooser, Chooser, Explorer]))
def test_every_stage_agrees_with_the_equations(case, chooser_class):
    follow(case, chooser_class)


@pytest.mark.parametrize("scenario", [{}, {"rationality": "common", "epsilon": 0.95}])
def test_a_long_run_agrees_too(scenario):
    """Long enough that most rounds touch nobody's row, so the store's bounds are relied on."""
    objects = {"n_objects": 4, "n_high": 2, "p_low": 0.75, "p_high": 0.8}
    stop = {"certainty": None, "max_rounds": 300}
    follow({"n_choosers": 12, "k": 4, "run_seed": 5, **objects, **stop, **scenario})


def test_a_crowd_so_large_that_moves_go_through_inboxes():
    model = CumulativeAdvantage(
        n_choosers=12_000, k=4, run_seed=1, rationality="common", epsilon=0.5
    )
    neighbours = np.array([list(model.grid.G[node]) for node in model.grid.G])
    everyone, expected = np.arange(12_000), model.log_odds.copy()
    choice = None
    for _ in range(3):
        model.step()
        old, choice = choice, np.array(model.agents.get("choice"))
        assert old is None or (old != choice).sum() > 2_000
        success, stayed = np.array(model.agents.get(["success", "stayed"])).T
        expected[everyone, choice] += np.log(np.where(success, 0.8 / 0.75, 0.2 / 0.25))
        signal = np.log(np.where(stayed, 0.9 / 0.875, 0.2 / 0.25))
        np.add.at(expected, (everyone[:, None], choice[neighbours]), signal[neighbours])
        np.testing.assert_allclose(model.log_odds, expected, atol=1e-8)
        top = model.log_odds == model.log_odds.max(axis=1, keepdims=True)
        assert (model.counts <= top.sum(axis=0)).all()


def test_private_rationality_at_one_half_is_learning_alone():
    deaf = simulate(k=8, rationality="private", epsilon=0.5, max_rounds=300, run_seed=4)
    np.testing.assert_array_equal(deaf.log_odds, simulate(k=0, max_rounds=300, run_seed=4).log_odds)


def test_certainty_does_not_saturate():
    run = simulate(
        k=64, rationality="common", epsilon=0, certainty=None, max_rounds=400, run_seed=1
    )
    assert np.isfinite(run.log_odds).all()
    assert run.log_odds.max() > 1000


PUBLISHED = {
    # footnote: epsilons, the paper's runs per k, then all_high and all_low for each k
    "common": (
        [*np.arange(20) / 20, 0.99],
        420,
        [0.1667, 0.2071, 0.4310, 0.8167, 0.8857, 0.8548],
        [0, 0, 0, 0.0262, 0.0714, 0.1238],
    ),
    "private": (
        np.arange(10) / 20,
        200,
        [0, 0, 0.12, 0.59, 0.68, 0.59],
        [0, 0, 0, 0.12, 0.26, 0.39],
    ),
}


@pytest.mark.parametrize("rationality", PUBLISHED)
@pytest.mark.parametrize(("column", "k"), list(enumerate([2, 4, 8, 16, 32, 64])))
def test_footnotes_9_and_10(rationality, column, k):
    from scipy.stats import fisher_exact

    epsilons, their_runs, all_high, all_low = PUBLISHED[rationality]
    runs = [
        simulate(k=k, rationality=rationality, epsilon=epsilon, run_seed=seed)
        for seed, epsilon in enumerate(np.repeat(epsilons, 40))
    ]
    for outcome, published in (("all_high", all_high), ("all_low", all_low)):
        theirs, ours = round(published[column] * their_runs), sum(getattr(r, outcome) for r in runs)
        table = [[theirs, their_runs - theirs], [ours, len(runs) - ours]]
        assert fisher_exact(table).pvalue > 0.05 / 24, (outcome, table)  # 24 comparisons


@pytest.mark.parametrize("spread", [1, 10, 45])
def test_confidence_has_the_bits_of_the_plain_formula(spread):
    nats = np.random.default_rng(spread).uniform(-1, spread, 30_000)
    one = {"max_rounds": 1, "run_seed": 1}
    run = simulate(n_choosers=len(nats), k=0, n_objects=2, n_high=1, head_start=nats, **one)
    plain = [1 / (1 + math.exp(-highest)) for highest in run.log_odds.max(axis=1)]
    assert run._state.highest_belief.tolist() == plain
    assert run.mean_confidence == np.cumsum(plain)[-1] / len(plain)
