import io
import runpy
import warnings

import mesa
import pandas as pd
import pytest

from ca_mesa import CumulativeAdvantage, simulate
from tests.support import PROJECT, python

SHORT = {"rationality": "common", "epsilon": 0.5, "n_choosers": 40}


def batch(parameters, **options):
    return pd.DataFrame(
        mesa.batch_run(CumulativeAdvantage, parameters, display_progress=False, **options)
    )


@pytest.mark.parametrize(("processes", "period"), [(1, -1), (2, -1), (1, 7)])
def test_each_run_ends_with_its_true_last_round(processes, period):
    rows = batch(
        {**SHORT, "k": [4, 8], "run_seed": range(3)},
        number_processes=processes,
        data_collection_period=period,
        max_steps=10**6,
    )
    last = rows.sort_values("round").groupby("RunId").tail(1)
    assert len(last) == 6
    for row in last.itertuples():
        run = simulate(k=row.k, run_seed=row.run_seed, **SHORT)
        assert (row.round, row.total_search_cost) == (run.rounds, run.total_search_cost)
        assert row.converged


def test_unseeded_replicates_differ_and_record_seeds_that_repeat_them():
    with warnings.catch_warnings(action="ignore", category=DeprecationWarning):  # Mesa 3.5's
        rows = batch(SHORT, iterations=4, max_steps=10**6)
    assert rows["run_seed"].nunique() == 4
    assert [simulate(run_seed=s, **SHORT).rounds for s in rows["run_seed"]] == list(rows["round"])


def test_a_run_cut_by_max_steps_has_not_converged():
    (row,) = batch({"run_seed": 1}, max_steps=20).itertuples()
    assert not row.converged
    assert row.gini == simulate(run_seed=1, max_rounds=row.round).gini


def test_memory_stays_flat():
    script = """
import mesa, psutil
from ca_mesa import CumulativeAdvantage
for count in (60, 300):
    setting = dict(rationality="common", epsilon=0.5, k=64, run_seed=range(count))
    mesa.batch_run(CumulativeAdvantage, setting, display_progress=False)
    print(psutil.Process().memory_info().rss)
"""
    early, late = map(int, python("-c", script).stdout.split())
    assert late - early < 60e6  # 300 models would hold over 200 MB


@pytest.mark.parametrize("name", ["optimal", "common", "private"])
def test_the_scripts_summarise_whole_runs_of_their_scenario(name, monkeypatch, capsys):
    real, made = mesa.batch_run, []

    def last_values_alone(model, parameters, number_processes, **options):
        settings = {n: v if isinstance(v, str) else v[-1] for n, v in parameters.items()}
        made.append(simulate(**settings))
        return real(model, settings, display_progress=False, **options)

    monkeypatch.setattr(mesa, "batch_run", last_values_alone)
    runpy.run_path(PROJECT / "batch" / f"{name}.py", run_name="__main__")
    means = pd.read_csv(io.StringIO(capsys.readouterr().out), sep=r"\s+", index_col="outcome")[
        "mean"
    ]
    assert (made[0].parameters.rationality, means["converged"]) == (name, 1)
    assert means["total_search_cost"] == pytest.approx(made[0].total_search_cost, abs=1e-5)


def test_reporters_that_batch_run_took_apart_are_explained():
    settings = {"model_reporters": {"largest": max}}
    with pytest.raises(ValueError, match="wrap the dict in a list"):
        mesa.batch_run(CumulativeAdvantage, settings, display_progress=False)
