import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ca_mesa import CumulativeAdvantage, ParameterError, simulate
from tests.herding import oracle
from tests.herding.cases import small_runs
from tests.support import assert_same_run, flip


@given(small_runs(), st.data())
def test_every_measure_is_a_plain_count_under_any_intervention(case, data):
    n = case.get("n_choosers") or len(case["network"])
    case |= {
        "certainty": None,
        "head_start": data.draw(st.sampled_from([0.3, -1.0])),
        "head_start_share": 0.5,
        "change_round": data.draw(st.integers(1, case["max_rounds"])),
        "change_object": data.draw(st.sampled_from(["leader", "high", "low", 1])),
        "n_deviators": (m := data.draw(st.integers(1, n))),
        "deviator_k": data.draw(st.integers(0, n - 1)),
        "deviator_epsilon0": 0.25,
    }
    model, on_low = CumulativeAdvantage(**case), np.zeros(n)
    at_first = model.is_high.copy()
    while model.running:
        before = model.counts
        model.step_stage()
        model.step()
        flipped = np.flatnonzero(model.is_high != at_first)
        assert list(flipped) == [model.changed_object] * (model.round >= case["change_round"])
        if model.round == case["change_round"] and case["change_object"] == "leader":
            assert before[model.changed_object] == before.max()
        highs = model.is_high[[chooser.choice for chooser in model.choosers]]
        chances = np.where(highs, case["p_high"], case["p_low"])
        draws = [flip(model.run_seed, model.round, 1, i) for i in range(n)]
        assert [chooser.success for chooser in model.choosers] == list(draws < chances)
        on_low += ~highs
        agreeing = [
            other.choice == favourite
            for chooser, favourite in zip(model.choosers, model.favourites, strict=True)
            for other in chooser.neighbours
        ]
        expected = {
            "gini": oracle.gini(model.counts[model.is_high]),
            "deviator_cost": on_low[:m].mean(),
            "others_cost": on_low[m:].mean() if m < n else np.nan,
            "local_concentration": np.mean(agreeing) if agreeing else np.nan,
            "concentration": np.equal.outer(model.favourites, model.favourites).mean(),
        }
        assert {name: getattr(model, name) for name in expected} == pytest.approx(
            expected, nan_ok=True
        )
    assert list(model.chooser_table()["total_expected_search_cost"]) == list(on_low)
    assert_same_run(model, simulate(**case))


def test_a_head_start_is_part_of_the_prior():
    model = CumulativeAdvantage(head_start=0.5, head_start_share=0.25, run_seed=1)
    low, extra = np.argmin(model.is_high), model.log_odds - np.log(1 / 3)
    assert extra[:, low].sum() == pytest.approx(50) == extra.sum()
    favoured = model.choosers[extra[:, low].argmax()]
    model.step()
    assert favoured.choice == low
    assert favoured.evidence(low).prior == pytest.approx(np.log(1 / 3) + 0.5)


def test_deviators_links_are_extra_and_one_way():
    plain, model = (
        CumulativeAdvantage(k=2, run_seed=1, n_deviators=3, **more)
        for more in ({}, {"deviator_k": 64, "deviator_epsilon0": 0.5})
    )
    for before, after in zip(plain.choosers, model.choosers, strict=True):
        old, new = ({other.index for other in one.neighbours} for one in (before, after))
        assert old <= new - {after.index}
        assert (len(new), after.epsilon0) == ((64, 0.5) if after.index < 3 else (2, 0))
    assert list(plain.is_high) == list(model.is_high)


def test_outcomes_by_group_keep_the_users_names():
    graph = nx.relabel_nodes(nx.karate_club_graph(), lambda node: f"member {node}")
    run = simulate(network=graph, max_rounds=50, run_seed=1)
    table = run.chooser_table(club=nx.get_node_attributes(graph, "club"))
    assert list(table["node"]) == list(graph)
    by_club = table.groupby("club")["total_expected_search_cost"].mean()
    assert by_club.mean() == pytest.approx(run.total_expected_search_cost)


@pytest.mark.parametrize(
    ("settings", "reason"),
    [
        ({"deviator_k": 8}, "would be ignored without n_deviators"),
        ({"head_start": 1, "head_start_object": 20}, "at most n_objects - 1"),
        ({"change_round": 5, "certainty": 0.99}, "must be left out with change_round"),
        ({"change_round": 5, "max_rounds": 4}, "at most max_rounds"),
        ({"change_round": 5, "change_object": "best"}, "must be one of leader, high, low, or"),
        ({"n_deviators": 1, "deviator_k": 400}, "at most n_choosers - 1"),
    ],
)
def test_an_impossible_intervention_is_refused(settings, reason):
    with pytest.raises(ParameterError, match=reason):
        simulate(**settings)
