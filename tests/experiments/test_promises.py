"""Folders that 0.1.0 wrote open whole, and their rows replay to the same values."""

import shutil
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal

from ca_mesa import Design, Results, SweepError
from tests.experiments.support import contents, run

OLD = Path(__file__).with_name("format_1")
STOCK = ["herding", "learning", "contagion"]


def assert_replays(results, number):
    """Counts are exact. The last digits of an exponential may depend on the machine."""
    row = results.runs.iloc[number]
    again = results.model.simulate(history=True, **results.parameters(number))
    measures = list(row.index[row.index.get_loc("run_seed") + 1 : -1])
    assert len(measures) >= 6
    for name in measures:
        value = again.outcomes[name.removeprefix("final_")]
        assert value == pytest.approx(row[name], rel=1e-13, abs=0, nan_ok=True), name
    if results.design["history"]:
        history = results.histories(number)
        for name in results.design["history"] if len(history) else ():
            values = again.history_arrays[name][history["round"] - 1]
            np.testing.assert_allclose(np.stack(history[name]), values, rtol=1e-13, err_msg=name)


@pytest.mark.parametrize("name", [*STOCK, "mislabelled", "unfinished"])
def test_an_old_folder_opens_whole_and_replays(name):
    results = Results(OLD / name)
    assert results.manifest["versions"]["ca-mesa"] == "0.1.0"
    keys = ["cell", "replicate"]
    raw = pd.read_parquet(OLD / name / "runs.parquet")
    assert_frame_equal(*(t.sort_values(keys, ignore_index=True) for t in (results.runs, raw)))
    if results.design["history"]:
        raw = pd.read_parquet(OLD / name / "histories.parquet")
        assert_frame_equal(
            results.histories(), raw.sort_values([*keys, "round"], ignore_index=True)
        )
    for number in range(len(results.runs)):
        assert_replays(results, number)


@pytest.mark.parametrize("name", STOCK)
def test_an_old_design_names_the_same_cells_and_seeds(name):
    design, runs = Design.of(OLD / f"{name}.toml"), Results(OLD / name).runs
    places = [(c, r) for r in range(design.replicates) for c in range(design.n_cells)]
    assert [design.cell_ids[cell] for cell, _ in places] == list(runs["cell"])
    assert [design.run_seed(*place) for place in places] == list(runs["run_seed"])


def copy_of(name, tmp_path):
    return shutil.copytree(OLD / name, tmp_path / name)


def wider(name):
    return Design.of(OLD / f"{name}.toml").as_dict() | {"replicates": 5}


@pytest.mark.parametrize("name", STOCK)
def test_the_command_that_made_a_finished_folder_leaves_it_as_it_is(name, tmp_path):
    run(OLD / f"{name}.toml", folder := copy_of(name, tmp_path))
    assert contents(folder) == contents(OLD / name)


@pytest.mark.parametrize("name", [*STOCK, "unfinished"])
def test_an_old_folder_is_finished_or_widened_with_the_measures_that_it_has(name, tmp_path):
    old, folder = Results(OLD / name), copy_of(name, tmp_path)
    design = wider(name) | ({"history": True} if name != "contagion" else {})
    runs, fresh = run(design, folder), run(design, tmp_path / "fresh")
    measures = slice("run_seed", None)
    assert list(runs.loc[:, measures]) == list(old.runs.loc[:, measures])
    assert_frame_equal(runs, fresh[runs.columns], rtol=1e-13)
    assert len(runs.merge(old.runs.loc[:, measures])) == len(old.runs)
    histories = Results(folder).histories()
    assert list(histories) == list(old.histories())
    assert_frame_equal(histories, Results(tmp_path / "fresh").histories()[histories.columns])
    assert Results(folder).manifest["started_with"]["ca-mesa"] == "0.1.0"
    assert_frame_equal(run(design, folder), runs)


def test_an_old_rule_of_ones_own_opens_but_is_not_added_to(tmp_path):
    class WinStay(NamedTuple):
        enough: float

        def learn(self, weights, lesson):
            return 0.0

    results = Results(folder := copy_of("own_rule", tmp_path))
    assert list(results.runs["rule"]) == ["WinStay(enough=2.5)"] * 2
    with pytest.raises(SweepError, match="no source for WinStay"):
        results.parameters(0)
    fixed = {"rule": WinStay(2.5), "max_rounds": 5}
    with pytest.raises(SweepError, match="kept no source of WinStay"):
        run({"model": "learning", "replicates": 3, "fixed": fixed}, folder)
    assert contents(folder) == contents(OLD / "own_rule")
