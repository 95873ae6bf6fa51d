"""Chooser classes and mixes, on the command line and in sweeps."""

import itertools
import json
import os
import shutil

import numpy as np
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal

from ca_mesa import (
    CumulativeAdvantage,
    Design,
    ParameterError,
    Results,
    SweepError,
    simulate,
    summarise,
)
from ca_mesa.class_files import load_class
from tests.experiments.support import command, counting_runs, run

SMALL = {"n_choosers": 10, "k": 2, "max_rounds": 8}
CLASSES = """
import os
from typing import Annotated
from ca_mesa import Chooser, Real, per_chooser

FLOOR = 0.05

def chance(rate, losses):
    return max(FLOOR, rate * losses / (1 + losses))

def noted(cls):
    '''Leaves a line whenever the class is defined.'''
    with open(LOG, "a") as file:
        print(os.getpid(), file=file)
    return cls

@noted
class Restless(Chooser, compiled=True):
    rate: Annotated[float, Real(0, 1), "How readily it wanders"] = 0.5
    losses = per_chooser(0)

    def choose(self):
        if self.draw() < chance(self.rate, self.losses):
            self.move_to(int(self.draw() * self.model.n_objects))
        else:
            super().choose()

    def reinforce(self):
        super().reinforce()
        self.losses += 0 if self.success else 1

class Plain(Chooser):
    T: int = 2
    direction: bool = False
    samples: int = 1

    def choose(self):
        self.move_to(self.T + self.direction + 1 // self.samples - 1)

class Wordy(Chooser, compiled=True):
    def choose(self):
        self.move_to(len(open("x").read()))
"""


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    folder = tmp_path_factory.mktemp("classes")
    (folder / "my.py").write_text(f"LOG = {str(folder / 'log')!r}\n{CLASSES}")
    return folder


def test_a_classs_parameters_are_options(home):
    start = "run", "--max-rounds", 2, "--T", 3, f"--chooser-class={home}/my.py:Plain"
    printed = json.loads(command(*start, "--chooser-direction", "yes", "--json").stdout)
    assert printed["counts"][4] == simulate(**printed["parameters"]).counts[4] == 400
    listed = command("run", "--chooser-class", f"{home}/my.py:Restless", "--help").stdout
    assert "How readily it wanders" in listed
    assert "--rate" not in command("run", "--help").stdout
    assert "lists that class's options" in command("run", "--wander", 0.1).stderr
    with pytest.raises(ParameterError, match=r"rate=2: must be a number in \[0, 1\]"):
        command("run", "--chooser-class", "explorer=0.5", "--rate", 2)


def test_workers_run_any_class_and_the_folder_alone_replays_it(home, tmp_path):
    shutil.copy(home / "my.py", tmp_path)
    (design := tmp_path / "d.toml").write_text(
        "replicates = 6\nhistory = ['gini', 'shares']\n"
        "[fixed]\nn_choosers = 10\nk = 2\nmax_rounds = 8\n"
        "[[cases]]\nchooser_class = 'my.py:Restless'\nrate = 0.9\n"
        "[[cases]]\nchooser_class = 'my.py:Restless=0.3'\nrate = 0.2\n"
        "[[cases]]\nchooser_class = {'my.py:Plain' = 0.5, 'my.py:Restless' = 0.5}\nT = 5\n"
        "[[cases]]\nchooser_class = 'my.py:Plain'\nsamples = 1\ndirection = true\n"
        "[[cases]]\nchooser_class = 'bayesian'\n"
    )
    (log := home / "log").write_text("")
    runs = run(design, tmp_path / "out", workers=2)
    definitions = [pid for pid in log.read_text().split() if int(pid) != os.getpid()]
    assert 0 < len(definitions) == len(set(definitions))  # once a worker, and so compiled once
    assert list(runs["chooser_class"][:5]) == [
        "Restless", "bayesian=0.7,Restless=0.3", "Plain=0.5,Restless=0.5", "Plain", "bayesian"
    ]  # fmt: skip
    np.testing.assert_array_equal(runs["rate"][:5], [0.9, 0.2, 0.5, np.nan, np.nan])
    assert list(runs["restless_cost"][:5].notna()) == [False, True, True, False, False]

    (tmp_path / "my.py").unlink()
    log.write_text("")
    results = Results(tmp_path / "out")
    settings = [results.parameters(row) for row in range(5)]
    assert "restless_share_high" in command("summary", results.folder).stdout
    command("export", results.folder, tmp_path / "r.csv", "--histories", tmp_path / "h.csv")
    assert log.read_text() == ""
    for row, own in enumerate(settings):
        again = simulate(history=True, **own)
        for name, value in again.outcomes.items():
            np.testing.assert_equal(runs.get(f"final_{name}", runs[name])[row], value)
        np.testing.assert_array_equal(
            np.stack(results.histories(row)["shares"]), again.share_history
        )
    (model := CumulativeAdvantage(**settings[0])).run_model()
    assert model.total_search_cost == runs["total_search_cost"][0]
    assert "rounds" in command("replay", results.folder, 1).stdout


def test_a_class_joins_a_folder_and_is_then_held_to(home, tmp_path, monkeypatch):
    plain = load_class("class", f"{home}/my.py:Plain")
    run({"fixed": SMALL}, tmp_path)
    each = [plain, "bayesian"] * 5
    cases = [{}, {"chooser_class": plain, "T": [0, 1] * 5}, {"chooser_class": each, "T": 3}]
    with counting_runs() as made:
        runs = run({"fixed": SMALL, "cases": cases}, tmp_path)
    assert made.call_count == 2
    assert_frame_equal(runs, run({"fixed": SMALL, "cases": cases}))
    for row in range(3):
        assert simulate(**Results(tmp_path).parameters(row)).gini_all == runs["gini_all"][row]
    monkeypatch.setattr(plain, "samples", 2)
    with pytest.raises(SweepError, match="Plain, or a function or value that it uses, has changed"):
        run({"fixed": SMALL, "cases": cases}, tmp_path)


def test_a_default_that_depends_on_others_replays(tmp_path):
    fixed = SMALL | {"qualities": [0.9] + [0.5] * 7, "n_high": 5}
    run({"fixed": fixed}, tmp_path)
    assert simulate(**Results(tmp_path).parameters(0)).parameters.n_high == 5


def test_a_classs_parameters_have_ranges():
    fixed, ranges = {"chooser_class": "explorer"}, {"rate": [0, 0.4]}
    design = Design(fixed=fixed, ranges=ranges, samples=4)
    assert sorted(int(10 * design.settings(cell)["rate"]) for cell in range(4)) == [0, 1, 2, 3]
    with pytest.raises(ParameterError, match=r"chooser_class=bayesian.*unknown parameter 'rate'"):
        Design(grid={"chooser_class": ["explorer", "bayesian"], "rate": [0.1]})


def test_a_failure_names_the_line(home):
    with pytest.raises(
        SweepError, match=r"ZeroDivisionError.*code/Plain\.py, line \d+: self\.move"
    ):
        run({"fixed": SMALL | {"chooser_class": f"{home}/my.py:Plain", "samples": 0}})
    line = (home / "my.py").read_text().count("\n")
    with counting_runs() as made, pytest.raises(SweepError, match=rf"my\.py, line {line}"):
        run({"replicates": 99, "fixed": SMALL | {"chooser_class": f"{home}/my.py:Wordy"}})
    assert made.call_count == 1


def test_unpredictability_from_a_sweep(tmp_path):
    grid = {"qualities": [[0.8, 0.7, 0.6], [0.9, 0.5]]}
    runs = run({"replicates": 9, "fixed": SMALL, "grid": grid}, tmp_path / "out")
    command(
        "summary", tmp_path / "out", "--outcome", "unpredictability", "--csv", tmp_path / "s.csv"
    )
    row = pd.read_csv(tmp_path / "s.csv").iloc[0]
    worlds = [simulate(**Results(tmp_path / "out").parameters(n)).shares for n in range(0, 18, 2)]

    def by_pairs(worlds):
        return np.mean([abs(one - other) for one, other in itertools.combinations(worlds, 2)])

    without = [by_pairs(worlds[:n] + worlds[n + 1 :]) for n in range(9)]
    assert (row["n"], row["mean"]) == (9, pytest.approx(by_pairs(worlds)))
    assert row["high"] - row["mean"] == pytest.approx(2.306 * np.sqrt(8 * np.var(without)), 1e-4)
    with pytest.raises(ParameterError, match="needs qualities among"):
        summarise(runs, outcomes="unpredictability")
    with pytest.raises(ParameterError, match="needs a sweep with qualities"):
        summarise(run({"fixed": SMALL}), outcomes="unpredictability")
    Results(tmp_path / "out").export(tmp_path / "r.csv")
    exported = pd.read_csv(tmp_path / "r.csv").filter(regex=r"share_\d")
    assert list(exported.count(axis=1)[:2]) == [3, 2]
    assert list(exported.iloc[0]) == list(worlds[0])
