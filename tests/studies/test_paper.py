import numpy as np
import pandas as pd
import pytest
from scipy import stats

from ca_mesa import simulate
from tests.studies.conftest import written_claims
from tests.support import cli

# What does not agree at 20 times the paper's runs. Nothing else may be found to differ.
DOUBTED = (
    "Optimal: convergence time rises with k, in the typical run",
    "Optimal: runs that end with someone on a low object, k = 32",
    "Optimal: runs that end with someone on a low object, k = 64",
    "Optimal: no more than one or two choosers",
    "Optimal: costs fit Figure 4's axis of 8,000",
    "Common: at e0 = 0.95,",
    "k = 2, e0 = 0.95: the false-stayer rate grows much as under optimal",
    "k = 2, e0 = 0.95: the false-stayer rate passes 0.95",
    "RC1a: inequality varies more",
    "RC1a: search cost varies more",
)
# Per k: the paper's footnotes 9 and 10.
FOOTNOTES = {
    ("common", "all_low"): (0, 0, 0, 0.0262, 0.0714, 0.1238),
    ("common", "all_high"): (0.1667, 0.2071, 0.431, 0.8167, 0.8857, 0.8548),
    ("private", "all_low"): (0, 0, 0, 0.12, 0.26, 0.39),
    ("private", "all_high"): (0, 0, 0.12, 0.59, 0.68, 0.59),
}


def test_the_report(tmp_path):
    """One test, so that the report is made once however the tests are shared out."""
    result = cli("reproduce", "paper", "--quick", "--workers", 1, "--out", tmp_path)
    assert result.returncode == 0, result.stderr
    claims = written_claims(tmp_path, figures=9 + 7 + 28).set_index("claim")
    assert len(claims) == 113
    assert claims["ours"].notna().all()
    check_the_verdicts(claims)
    check_the_footnotes(claims, tmp_path)
    check_the_statistics(claims, tmp_path)
    assert "holds another report" in cli("reproduce", "rounding", "--out", tmp_path).stderr


def check_the_verdicts(claims):
    held = claims[~claims.index.str.startswith(DOUBTED)]
    assert list(held.index[held["verdict"] == "differs"]) == []
    main = held.filter(regex="inequality (rises|falls)|search cost (rises|falls)|likelier", axis=0)
    assert len(main) == 28
    assert list(main["ours"] > 0) == list(main["published"] == "above 0")
    # A median of 20 runs is too loose to confirm anything at k = 64.
    assert set(main["verdict"][~main.index.str.contains("median")]) == {"agrees"}
    for clear_difference in DOUBTED[6:8]:
        assert starting(claims, clear_difference)["verdict"].item() == "differs"


def check_the_footnotes(claims, folder):
    """All 24 shares at once, by the binomial variance of both sides' runs."""
    chi_square = freedom = 0
    for (scenario, column), published in FOOTNOTES.items():
        runs = pd.read_parquet(folder / f"data/{scenario}/runs.parquet")
        runs = runs if scenario == "common" else runs.query("epsilon < 0.5")
        ours, n, their_n = runs.groupby("k")[column].mean(), len(runs) / 6, len(runs) / 6 * 5
        words = "in herding" if column == "all_low" else "with all on high"
        rows = starting(claims, f"{scenario.capitalize()}: runs that end {words}")
        assert list(rows["ours"]) == pytest.approx(list(ours))
        assert list(rows["published"].astype(float)) == list(published)
        pooled = (ours * n + np.array(published) * their_n) / (n + their_n)
        terms = (ours - np.array(published)) ** 2 / (pooled * (1 - pooled) * (1 / n + 1 / their_n))
        chi_square, freedom = chi_square + terms.sum(), freedom + terms.count()
    assert chi_square < stats.chi2.ppf(0.99, freedom)


def check_the_statistics(claims, folder):
    runs = pd.read_parquet(folder / "data/optimal/runs.parquet")
    by_k = runs.query("n_high == 5 and p_low == 0.75").groupby("k")
    for claim, values in (
        ("Optimal: inequality rises with k", by_k["gini"].mean()),
        ("Optimal: search cost falls with k", by_k["total_search_cost"].median()),
    ):
        slope = np.polyfit(np.log2(values.index), values, 1)[0]
        assert starting(claims, claim)["ours"].item() == pytest.approx(slope)


def starting(claims, words):
    return claims[claims.index.str.startswith(words)]


def test_rounding_pairs_the_two_versions(study, tmp_path):
    claims = study("rounding", 0.02, figures=1).set_index("claim")
    runs = pd.read_parquet(tmp_path / "data/versions/runs.parquet")
    assert (
        runs.groupby(["run_seed", "k"])["chooser_class"].agg(set) == {"bayesian", "literal"}
    ).all()
    table = pd.read_csv(tmp_path / "rounding.csv").set_index(["version", "k"])
    exact = [simulate(k=64, run_seed=seed) for seed in runs["run_seed"].unique()]
    assert table["longest_run"]["exact", 64] == max(run.rounds for run in exact)
    left = np.mean([run.share_high < 1 for run in exact])
    assert starting(claims, "Exact:")["ours"].iloc[1] == left
