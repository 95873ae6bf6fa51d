import dataclasses
import errno
import json
import os
from pathlib import Path

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal
from scipy import stats

from ca_mesa import (
    CumulativeAdvantage,
    Design,
    Results,
    SweepError,
    plot_summary,
    simulate,
    summarise,
)
from ca_mesa.experiments import jobs, sweeps
from ca_mesa.experiments.models import HERDING
from tests.experiments import support
from tests.experiments.support import command, contents

SMALL = {"n_choosers": 20, "max_rounds": 30}
DESIGN = {"replicates": 3, "fixed": SMALL, "grid": {"k": [2, 4]}, "history": ["gini", "shares"]}


def run(design=DESIGN, out=None, workers=1):
    return support.run(design, out, workers)


def test_workers_change_nothing(tmp_path):
    for workers in (1, 2):
        run(out=tmp_path / str(workers), workers=workers)
    one, two = (Results(tmp_path / name) for name in "12")
    assert (one.folder / "runs.parquet").read_bytes() == (two.folder / "runs.parquet").read_bytes()
    assert_frame_equal(one.histories(), two.histories())
    assert list(one.runs["replicate"]) == [0, 0, 1, 1, 2, 2]
    assert one.manifest["format_version"] == 1
    assert {"ca-mesa", "mesa", "numba"} <= one.manifest["versions"].keys()


def test_every_row_replays_from_the_folder_alone(tmp_path):
    (edges := tmp_path / "net.csv").write_text("from,to\nann,bo\nbo,cy\ncy,ann\nann,di\n")
    cases = [
        {"k": 4, "n_choosers": 10, "certainty": None},
        {"network": "small_world", "n_choosers": 30},
        {"network": edges, "rationality": "custom", "epsilon0": [0.5, None, 0.1, None]},
        {"network": nx.karate_club_graph(), "rationality": "custom", "epsilon0_trajectory": [0.3]},
        {"rationality": "custom", "epsilon0": 0.25, "n_choosers": 10},
    ]
    run({"fixed": {"max_rounds": 40}, "cases": cases, "history": True}, tmp_path / "out")
    edges.unlink()
    results = Results(tmp_path / "out")
    for number, row in results.runs.iterrows():
        again = simulate(history=True, **results.parameters(row))
        model = CumulativeAdvantage(**results.parameters(number))
        model.run_model()
        assert row["mean_confidence"] == again.mean_confidence == model.mean_confidence
        assert row["final_epsilon0"] == again.epsilon0
        history = results.histories(number)
        assert_frame_equal(history[again.history.columns], again.history)
        np.testing.assert_array_equal(np.stack(history["shares"]), again.share_history)
    assert results.parameters(2)["network"].labels == ("ann", "bo", "cy", "di")


def test_history_at_keeps_the_named_rounds(tmp_path):
    run({**DESIGN, "history_at": [20, 1, 500]}, tmp_path)
    assert list(Results(tmp_path).histories(0)["round"]) == [1, 20]


def test_a_wider_design_adds_to_the_folder(tmp_path, monkeypatch):
    wider = {**DESIGN, "replicates": 4, "grid": {"k": [6, 4, 2]}}
    fresh = run(wider, tmp_path / "fresh")
    run(out=tmp_path / "grown")
    made, real = [], jobs._run
    monkeypatch.setattr(jobs, "_run", lambda *args: made.append(real(*args)))
    assert_frame_equal(run(wider, tmp_path / "grown"), fresh)
    assert len(made) == 12 - 6
    assert_frame_equal(*(Results(tmp_path / name).histories() for name in ("fresh", "grown")))


@pytest.mark.parametrize(
    "change", [{"seed": 2}, {"replicates": 2}, {"grid": {"k": [2, 6]}}, {"history": False}]
)
def test_another_sweeps_folder_is_refused_and_untouched(change, tmp_path):
    run(out=tmp_path)
    before = contents(tmp_path)
    with pytest.raises(SweepError, match="holds another sweep"):
        run({**DESIGN, **change}, tmp_path)
    assert contents(tmp_path) == before


@pytest.mark.parametrize("name", ["thesis.docx", "runs.parquet", "manifest.json"])
def test_a_folder_of_other_work_is_refused(name, tmp_path):
    (tmp_path / name).write_text("{}")
    with pytest.raises(SweepError, match=r"holds (other work|no sweep)"):
        run(out=tmp_path)
    assert (tmp_path / name).read_text() == "{}"


def test_a_newer_format_is_not_misread(tmp_path):
    (tmp_path / "manifest.json").write_text(json.dumps({"format_version": 2, "design": {}}))
    with pytest.raises(SweepError, match="needs a newer ca-mesa"):
        Results(tmp_path)


class Crash(BaseException):
    pass


@pytest.mark.parametrize("fault", [Crash(), OSError(errno.ENOSPC, "No space left on device")])
def test_a_stop_at_any_write_resumes_to_the_same_result(fault, tmp_path, monkeypatch):
    monkeypatch.setattr(sweeps, "_MOST_UNSAVED_VALUES", 0)
    wider = {**DESIGN, "replicates": 4}
    expected = run(wider, tmp_path / "expected")
    for fatal in range(100):
        out, calls = tmp_path / str(fatal), iter(range(10**6))

        def failing(real, fatal=fatal, calls=calls):
            def operation(*arguments):
                if next(calls) >= fatal:  # and from then on, so that no clean-up can help
                    raise fault
                return real(*arguments)

            return operation

        with monkeypatch.context() as patch:
            patch.setattr(Path, "rename", failing(Path.rename))
            patch.setattr(Path, "replace", failing(Path.replace))
            try:
                for design in (DESIGN, wider):
                    run(design, out)
                break
            except (Crash, SweepError):
                pass
        run(design, out)
        assert_frame_equal(run(wider, out), expected)
        assert_frame_equal(Results(out).histories(), Results(tmp_path / "expected").histories())
    assert 15 < fatal < 99


def fragile(**settings):
    if settings["k"] == 4:
        raise MemoryError("too big")
    if settings["k"] == 6:
        os._exit(1)
    return simulate(**settings)


@pytest.mark.parametrize(("k", "reason"), [(4, "MemoryError: too big"), (6, "its worker died")])
def test_a_failing_run_is_named_and_the_others_are_kept(k, reason, tmp_path):
    model = dataclasses.replace(HERDING, simulate=fragile)
    with pytest.raises(
        SweepError, match=f"1 of 3 runs failed(?s:.*)k={k}, run_seed.*{reason}"
    ) as e:
        run(Design(model, fixed=SMALL, grid={"k": [2, k, 8]}), tmp_path, workers=2)
    assert list(e.value.runs["k"]) == [2, 8]
    assert reason in (tmp_path / "failures.txt").read_text()
    assert list(run(Design(fixed=SMALL, grid={"k": [2, k, 8]}), tmp_path)["k"]) == [2, k, 8]
    assert not (tmp_path / "failures.txt").exists()


def test_intervals_match_scipy():
    runs = pd.DataFrame({"k": [2] * 5 + [None], "x": [1, 4, 2, np.nan, 9, 3], "yes": [True] * 6})
    runs.loc[0, "yes"] = False
    x, alone, yes, _ = summarise(runs, "k", ["x", "yes"], 0.9).itertuples()
    assert (x.n, x.mean, x.median, alone.n) == (4, 4, 3, 1)
    student = stats.ttest_1samp([1, 4, 2, 9], 0).confidence_interval(0.9)
    wilson = stats.binomtest(4, 5).proportion_ci(0.9, "wilson")
    assert (x.low, x.high, yes.low, yes.high) == pytest.approx((*student, *wilson))


def test_the_plot_has_a_line_per_group():
    runs = run({"replicates": 2, "fixed": SMALL, "grid": {"k": [2, 4], "n_high": [1, 2, 3]}})
    summary = summarise(runs, ["k", "n_high"], "share_high")
    (ax,) = plot_summary(summary).axes
    assert list(ax.lines[2].get_ydata()) == list(summary.query("n_high == 3")["mean"])


def test_from_the_command_line(tmp_path):
    (tmp_path / "=cmd.csv").write_text("source,target\na,b\nb,c\n")
    (design := tmp_path / "d.toml").write_text(
        'replicates = 3\n[fixed]\nmax_rounds = 9\n[grid]\nnetwork = ["ring", "=cmd.csv"]'
    )
    out, table, plot = tmp_path / "out", tmp_path / "runs.csv", tmp_path / "plot.svg"
    made = command("sweep", design, "--out", out, "--workers", 1)
    assert "3 nodes and 2 two-way links" in made.stderr
    assert "6/6" in made.stderr
    assert "share_high" in command("summary", out, "--plot", plot).stdout
    assert plot.stat().st_size
    assert command("export", out, table).exit_code == 0
    exported = pd.read_csv(table)
    assert exported["network"][1].startswith("'=cmd.csv")
    columns = ["run_seed", "total_search_cost", "converged"]
    assert_frame_equal(exported[columns], pd.read_parquet(out / "runs.parquet")[columns])
