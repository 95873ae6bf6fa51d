import numpy as np
import pandas as pd
import pytest

from ca_mesa import simulate
from ca_mesa.experiments.pools import Pool
from ca_mesa.studies import equilibrium
from ca_mesa.studies.bench import Bench
from ca_mesa.studies.claims import Always, Exactly
from ca_mesa.studies.equilibrium import search
from ca_mesa.studies.equilibrium.search import Search, in_one_pass, realised
from ca_mesa.studies.statistics import Computed, Of, Sample


def test_the_chapter(report):
    claims = report("reproduce", "chapter", figures=4)
    assert claims["ours"].notna().all()
    assert set(claims[claims["source"] == "pancakes"]["verdict"]) == {"agrees"}
    assert {"mostly", "for some parameters"} <= set(claims["verdict"])


def test_topology(report, tmp_path):
    report("study", "topology", figures=6)
    aims = ["total_expected_search_cost", "gini", "herded"]
    means = pd.read_csv(tmp_path / "summary.csv").pivot_table(
        "mean", ["trust", "k", "rewiring"], "outcome"
    )
    frontier = pd.read_csv(tmp_path / "frontier.csv")[aims].to_numpy()
    for setting in means[aims].to_numpy():
        assert (frontier <= setting + 1e-9).all(axis=1).any()
        assert not (setting < frontier - 1e-9).all(axis=1).any()


def test_the_dilemma(report, tmp_path):
    report("study", "dilemma", figures=2)
    seeds = pd.read_parquet(tmp_path / "data/watch-64/runs.parquet")["run_seed"].unique()
    setting = {
        "k": 2,
        "rationality": "common",
        "epsilon": 0.95,
        "max_rounds": 100,
        "n_deviators": 8,
    }
    changes = [
        simulate(**setting, run_seed=seed, deviator_k=64).deviator_cost
        - simulate(**setting, run_seed=seed).deviator_cost
        for seed in seeds
    ]
    costs = pd.read_csv(tmp_path / "costs.csv").set_index(["deviation", "n_deviators", "horizon"])
    assert costs["deviator_change"]["watch 64", 8, 100] == pytest.approx(np.mean(changes))


def test_the_equilibrium(tmp_path, monkeypatch):
    """Smaller still than the quick mode."""
    monkeypatch.setattr(search, "RUNS_A_STEP", 3)
    report = equilibrium.run(Bench(tmp_path, Pool(), seed=1, scale=0.03))
    report.write(tmp_path, Pool(), is_quick=True)
    assert (report.claims["source"] == "footnote 8").sum() == 12
    assert pd.read_csv(tmp_path / "guesses.csv")["largest_gap_to_the_built_one"].max() < 0.2
    gains = pd.read_csv(tmp_path / "gains.csv")
    assert gains.query("deviator_epsilon0 == 1")["mean"].mean() < 0  # ignoring stays is costly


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
