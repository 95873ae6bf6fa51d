"""Folders that 0.1.0 wrote open whole, and their rows replay to the same values."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal

from ca_mesa import Design, Results

OLD = Path(__file__).with_name("format_1")
STOCK = ["herding", "learning", "contagion"]


def assert_replays(results, number, **changes):
    """Counts are exact. The last digits of an exponential may depend on the machine."""
    row = results.runs.iloc[number]
    again = results.model.simulate(history=True, **results.parameters(number), **changes)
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
