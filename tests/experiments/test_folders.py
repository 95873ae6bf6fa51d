"""A folder that is damaged, oddly named or on an odd disk loses nothing, and doubles nothing."""

import errno
import json
import shutil
import sys
from unittest import mock

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal

import ca_mesa
from ca_mesa import ParameterError, Results, SweepError, simulate
from ca_mesa.experiments import folders, jobs, store, sweeps
from tests.experiments.support import assert_same_results, command, contents, counting_runs, run

DESIGN = {
    "replicates": 2,
    "fixed": {"max_rounds": 3},
    "cases": [{"network": nx.path_graph(5), "n_objects": 6}, {"n_choosers": 10}],
    "history": ["gini", "shares"],
}


@pytest.fixture(scope="module")
def originals(tmp_path_factory):
    """A finished folder and an unfinished one, each with a part for every run."""
    root = tmp_path_factory.mktemp("originals")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(sweeps, "_MOST_UNSAVED_VALUES", 0)
        patch.setattr(jobs, "SECONDS_PER_BATCH", 0)
        run(DESIGN, root / "finished")
        patch.setattr(store.Store, "finish", lambda self: None)
        run(DESIGN, root / "unfinished")
    return root


@pytest.fixture
def finished(originals, tmp_path):
    return shutil.copytree(originals / "finished", tmp_path / "out")


def flip_a_byte(path):
    """Among the values, if it is a table."""
    data = bytearray(path.read_bytes())
    data[0] ^= 0xFF * (path.suffix == ".json")
    if path.suffix == ".parquet":
        with folders.opened(path) as file:
            column = file.metadata.row_group(0).column(0)
        start = column.dictionary_page_offset or column.data_page_offset
        data[start + column.total_compressed_size - 1] ^= 0xFF
    path.write_bytes(data)


HARMS = {
    "missing": lambda path: path.unlink(),
    "cut short": lambda path: path.write_bytes(path.read_bytes()[: path.stat().st_size // 2]),
    "one byte changed": flip_a_byte,
}


def read_everything(folder):
    results = Results(folder)
    keys = ["cell", "replicate"]
    assert not results.runs.duplicated(keys).any()
    assert list(results.histories().groupby(keys).size()) == [3] * len(results.runs)
    for row in range(len(results.runs)):
        results.parameters(row)


@pytest.mark.parametrize("harm", HARMS)
@pytest.mark.parametrize("state", ["finished", "unfinished"])
def test_any_file_may_be_harmed(state, harm, originals, tmp_path):
    names = list(contents(originals / state))
    assert len(names) == {"finished": 7, "unfinished": 11}[state]
    for number, name in enumerate(names):
        if (harm, name.name) == ("one byte changed", "earlier.parquet"):
            continue  # it has no values
        folder = shutil.copytree(originals / state, tmp_path / str(number))
        HARMS[harm](folder / name)
        is_unsaved_run = (harm, name.parent.name) == ("missing", "runs.parquet")
        if is_unsaved_run:
            read_everything(folder)
        else:
            is_unknown = (harm, name.parent.name) == ("missing", "histories.parquet")
            with pytest.raises(SweepError, match=name.parent.name if is_unknown else name.name):
                read_everything(folder)
        if name.name == "manifest.json":
            before = contents(folder)
            with pytest.raises(SweepError, match=r"manifest\.json"):
                run(DESIGN, folder)
            assert contents(folder) == before
            continue
        with counting_runs() as made:
            run(DESIGN, folder)
        assert made.call_count == (4 if str(name) == "runs.parquet" else "part-" in name.name)
        assert_same_results(folder, originals / "finished")
        assert len(pd.read_parquet(folder / "histories.parquet")) == 4 * 3
        assert Results(folder).parameters(0)["network"].n_links == 8


def test_a_copied_part_is_not_counted_twice(finished, originals):
    part = next(finished.glob("histories.parquet/*"))
    shutil.copy(part, part.with_name("part-copy.parquet"))
    assert_same_results(finished, originals / "finished")
    run(DESIGN, finished)
    assert len(pd.read_parquet(finished / "histories.parquet")) == 4 * 3


def test_a_damaged_folder_is_not_handed_to_another_design(finished):
    HARMS["cut short"](finished / "runs.parquet")
    before = contents(finished)
    with pytest.raises(SweepError, match="holds another sweep"):
        run(DESIGN | {"fixed": {"max_rounds": 4}}, finished)
    assert contents(finished) == before


def test_a_whole_folder_is_left_as_it_is(finished):
    before = contents(finished)
    with counting_runs() as made:
        run(DESIGN, finished)
    assert (made.call_count, contents(finished)) == (0, before)


def test_a_run_that_ends_before_the_kept_rounds_lacks_nothing(tmp_path):
    design = {"grid": {"max_rounds": [2, 9]}, "history": "gini", "history_at": [5]}
    run(design, tmp_path)
    with counting_runs() as made:
        run(design, tmp_path)
    assert made.call_count == 0
    assert [len(Results(tmp_path).histories(row)) for row in (0, 1, None)] == [0, 1, 1]


def test_a_wider_design_may_change_a_columns_type(tmp_path):
    fixed = {"n_choosers": 3, "k": 2, "rationality": "common", "max_rounds": 3}
    narrow, wide = ({"fixed": fixed, "grid": {"epsilon": e}} for e in ([0.5], [0.5, [0, 0.1, 0]]))
    run(narrow, tmp_path)
    assert_frame_equal(run(wide, tmp_path), run(wide))


@pytest.mark.parametrize("name", ["summary", "export", "replay"])
def test_commands_name_a_damaged_file_and_keep_an_earlier_export(name, finished, tmp_path):
    (table := tmp_path / "good.csv").write_text("good")
    HARMS["cut short"](finished / "runs.parquet")
    rest = {"summary": ["--csv", table], "export": [table], "replay": [0]}[name]
    with pytest.raises(SweepError, match=r"runs\.parquet is damaged"):
        command(name, finished, *rest)
    assert table.read_text() == "good"


def test_an_export_that_fails_midway_keeps_the_earlier_one(finished, tmp_path):
    (table := tmp_path / "good.csv").write_text("good")
    max(finished.glob("histories.parquet/*")).unlink()
    with pytest.raises(SweepError, match=r"histories\.parquet is missing, with 1 of the runs"):
        command("export", finished, "--histories", table)
    with pytest.raises(ParameterError, match=r"must end in \.csv"):
        Results(finished).export(finished / "runs.parquet")
    assert table.read_text() == "good"


def test_exported_runs_and_histories_join_even_as_floats(finished, tmp_path):
    command("export", finished, tmp_path / "r.csv", "--histories", tmp_path / "h.csv")
    runs, histories = (pd.read_csv(tmp_path / name) for name in ("r.csv", "h.csv"))
    assert not pd.api.types.is_numeric_dtype(runs["cell"])  # 19 digits would be rounded
    last = runs.merge(histories.query("round == 3"), on=["cell", "replicate"], validate="1:1")
    assert len(last) == 4
    for number, row in last.iterrows():
        shares = row.filter(regex=r"^share_\d+$").dropna().astype(float)
        np.testing.assert_allclose(shares, simulate(**Results(finished).parameters(number)).shares)


@pytest.mark.parametrize("name", ["run-10:30", "~/res", "50%25 [é] #1"])
def test_any_name_that_the_system_takes(name, originals, tmp_path, monkeypatch):
    if ":" in name and sys.platform == "win32":
        pytest.skip("Windows has no colons in names")
    monkeypatch.chdir(tmp_path)
    for variable in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(variable, str(tmp_path))
    run(DESIGN, name)
    assert [path.name for path in tmp_path.iterdir()] == [name.removeprefix("~/")]
    assert_same_results(name, originals / "finished")
    assert "share_high" in command("summary", name).stdout
    command("export", name, f"{name}.csv")
    command("spread", "--max-rounds", 2, "--history", f"{name}.parquet")


def test_a_disk_without_locks_still_keeps_out_a_second_sweep(tmp_path):
    fcntl = pytest.importorskip("fcntl")
    with mock.patch.object(fcntl, "flock", side_effect=OSError(errno.ENOLCK, "No locks available")):
        refusal = pytest.raises(SweepError, match=r"another sweep is writing.*remove .*\.claimed")
        with folders.claimed(tmp_path, "manifest.json"), refusal:
            run(DESIGN, tmp_path)
        assert len(run(DESIGN, tmp_path)) == 4


def test_an_edited_model_is_not_mixed_in(finished):
    manifest = json.loads((path := finished / "manifest.json").read_text())
    path.write_text(json.dumps(manifest | {"source": "before the edit"}))
    before, wider = contents(finished), DESIGN | {"replicates": 3}
    with mock.patch.object(ca_mesa, "simulate", lambda **given: simulate(**given, p_high=0.9)):
        for design in (DESIGN, wider):
            with pytest.raises(SweepError, match=r"from other code, and a run that gave .* now"):
                run(design, finished)
    assert contents(finished) == before
    assert len(run(wider, finished)) == 6


def test_a_worker_with_other_code_stops_the_sweep(monkeypatch):
    monkeypatch.setattr(jobs, "source_digest", lambda: "another")
    with pytest.raises(SweepError, match="is not the code that started the sweep"):
        run(DESIGN | {"history": False})
