import numpy as np
import pandas as pd
import pytest

from ca_mesa import simulate
from ca_mesa.studies.literal import simulate_literally
from tests.support import cli


def test_the_report(report, tmp_path):
    claims = report("reproduce", "paper", figures=9 + 7 + 28)
    assert claims["ours"].notna().all()
    runs = pd.read_parquet(tmp_path / "data/common/runs.parquet")
    herding = claims[claims["claim"].str.startswith("Common: runs that end in herding")]
    assert list(herding["ours"]) == pytest.approx(list(runs.groupby("k")["all_low"].mean()))
    assert (claims["verdict"] == "agrees").mean() > 0.5
    assert "holds another report" in cli("reproduce", "rounding", "--out", tmp_path).stderr


def test_the_literal_version_agrees_until_rounding_matters():
    """One round has no ties between sums taken in different orders."""
    setting = {"k": 8, "run_seed": 5, "max_rounds": 1}
    literal, exact = simulate_literally(**setting), simulate(**setting)
    np.testing.assert_allclose(literal.beliefs, exact.beliefs, rtol=1e-7)
    assert literal.outcomes["total_search_cost"] == pytest.approx(exact.total_search_cost)
    assert simulate_literally(k=8, run_seed=5, n_choosers=40).outcomes["converged"]
