import numpy as np
import pandas as pd
import pytest

from ca_mesa import simulate
from ca_mesa.studies.rivals import experiments


def test_the_report(study, tmp_path, monkeypatch):
    monkeypatch.setattr(experiments, "HORIZON", 20)
    claims = study("rivals", 0.02, figures=2)
    assert claims["ours"].notna().all()
    short = {"certainty": None, "max_rounds": 20}

    alone = pd.read_parquet(tmp_path / "data/alone/runs.parquet")
    seeds = alone.query("chooser_class == 'averager' and k == 16")["run_seed"]
    runs = [simulate(chooser_class="averager", k=16, run_seed=seed, **short) for seed in seeds]
    rules = pd.read_csv(tmp_path / "rules.csv").set_index(["rule", "k", "outcome"])["mean"]
    cost = np.mean([run.total_expected_search_cost for run in runs]) / 20
    assert rules["averager", 16, "cost"] == pytest.approx(cost)

    # Thompson's rule is still choosing almost blindly, while those who see results have learned.
    gains = pd.read_csv(tmp_path / "gains.csv").set_index(["newcomer", "rule"])["mean"]
    assert len(gains) == 9 * 8
    assert gains["thompson", "results_seen"] < 0 < gains["results_seen", "thompson"]


@pytest.mark.parametrize("rule", sorted(set(experiments.RULES) - set(experiments.WATCHERS)))
def test_k_cannot_affect_the_rules_that_are_run_at_one_k(rule):
    few, many = (simulate(chooser_class=rule, k=k, max_rounds=10, run_seed=1) for k in (2, 64))
    assert list(few.counts) == list(many.counts)
