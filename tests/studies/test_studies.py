import numpy as np
import pandas as pd
import pytest

from ca_mesa import simulate
from ca_mesa.studies import dilemma
from ca_mesa.studies.claims import Always, Exactly
from ca_mesa.studies.equilibrium import search
from ca_mesa.studies.equilibrium.search import Search, in_one_pass, realised
from ca_mesa.studies.statistics import Computed, Of, Sample


def test_the_chapter(study):
    claims = study("chapter", 0.15, figures=4)
    assert claims["ours"].notna().all()
    assert set(claims[claims["source"] == "pancakes"]["verdict"]) == {"agrees"}
    assert {"mostly", "for some parameters"} <= set(claims["verdict"])


def test_topology(study, tmp_path):
    study("topology", 0.03, figures=6)
    by_degree = pd.read_csv(tmp_path / "clustering.csv").set_index(["trust", "outcome", "k"])
    runs = pd.read_parquet(tmp_path / "data/topology/runs.parquet")
    gini = runs.query("k == 32 and epsilon == 0.95").groupby("rewiring")["gini"].mean()
    assert by_degree["difference"]["0.95", "gini", 32] == pytest.approx(gini[0] - gini[1])
    aims = ["total_expected_search_cost", "gini", "herded"]
    means = pd.read_csv(tmp_path / "summary.csv").pivot_table(
        "mean", ["trust", "k", "rewiring"], "outcome"
    )
    frontier = pd.read_csv(tmp_path / "frontier.csv")[aims].to_numpy()
    for setting in means[aims].to_numpy():
        assert (frontier <= setting + 1e-9).all(axis=1).any()
        assert not (setting < frontier - 1e-9).all(axis=1).any()


def test_the_dilemma(study, tmp_path):
    study("dilemma", 0.02, figures=3)
    seeds = pd.read_parquet(tmp_path / "data/deviations/runs.parquet")["run_seed"].unique()
    costs = pd.read_csv(tmp_path / "costs.csv").set_index(
        ["horizon", "deviation", "n_deviators", "e0"]
    )
    change = costs["deviator_change"].sort_index()

    def cost(**settings):
        runs = (simulate(k=2, max_rounds=100, run_seed=seed, **settings) for seed in seeds)
        return np.mean([run.deviator_cost for run in runs])

    few = {"rationality": "common", "epsilon": 0.95, "n_deviators": 40}
    assert change[100, "watch 64", 40, 0.95] == pytest.approx(
        cost(**few, deviator_k=64) - cost(**few)
    )
    assert change[100, "true rate", 400, 0.98] == pytest.approx(
        cost(n_deviators=400) - cost(n_deviators=400, rationality="common", epsilon=0.98)
    )
    all_watch = change[3000, "watch 64", 400]
    assert all_watch[0.95] < 0 < all_watch[0.99]  # so no finding may leave out its e0


def test_a_dilemma_needs_a_clear_gain_for_one_and_a_clear_loss_for_all():
    ends = {"yes": (-1, 1), "one may lose": (1, 1), "all may gain": (-1, -1)}
    costs = pd.DataFrame(
        {"deviation": name, "n_deviators": count, "high": ones_high, "low": everyones_low}
        for name, (ones_high, everyones_low) in ends.items()
        for count in (1, 400)
    ).assign(e0=0.9, horizon=100, deviator_change=0)
    assert list(dilemma.dilemmas(costs)["is_dilemma"]) == [True, False, False]


def test_the_equilibrium(study, tmp_path):
    claims = study("equilibrium", 0.03, figures=2)
    assert (claims["source"] == "footnote 8").sum() == 12
    assert pd.read_csv(tmp_path / "guesses.csv")["largest_gap_to_the_built_one"].max() < 0.3
    gains = pd.read_csv(tmp_path / "gains.csv")
    assert gains.query("deviator_epsilon0 == 1")["mean"].mean() < 0  # ignoring stays is costly


def test_batches_of_populations_are_pooled_by_their_failures(monkeypatch):
    """Nobody stays after a failure in round 1, so all batches reach round 2 by the same e0."""
    monkeypatch.setattr(search, "_IN_STEP", 4)
    p = Search.checked(k=64, horizon=2, n_runs=10, run_seed=1)
    trajectory = in_one_pass(p)
    np.testing.assert_allclose(realised(p, trajectory, 1, 10).rates, trajectory, atol=1e-12)
    assert trajectory[1] > 0


@pytest.mark.parametrize("certainty", [None, 0.6])
def test_one_pass_gives_an_exact_fixed_point_of_its_own_runs(certainty):
    p = Search.checked(k=64, horizon=60, n_runs=20, certainty=certainty, run_seed=1)
    trajectory = in_one_pass(p)
    np.testing.assert_allclose(realised(p, trajectory, 1, 20).rates, trajectory, atol=1e-12)


@pytest.mark.parametrize(
    ("shares", "verdict"),
    [
        ((1, 1), "agrees"),
        ((1, 0.9), "mostly"),
        ((1, 0.1), "for some parameters"),
        ((0.2, 0.1), "differs"),
        ((1, 0.5), "inconclusive"),
    ],
)
def test_the_verdicts_on_always(shares, verdict):
    cells = [
        {"cell": i, "run_seed": 1, "yes": np.arange(100) < 100 * s} for i, s in enumerate(shares)
    ]
    sample = Sample(pd.concat(map(pd.DataFrame, cells)))
    assert Always("cell", (0, 1)).judge(Of("share", "yes"), sample).verdict == verdict
    assert Exactly(13.3, 1).judge(Computed("", lambda: 13.36), sample).verdict == "differs"
