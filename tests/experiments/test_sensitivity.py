"""Ranges, samples and Sobol indices, on functions whose answers are known."""

import math
import random
from dataclasses import dataclass
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal

from ca_mesa import Design, ParameterError, Results, plot_sensitivity, sensitivity, simulate
from ca_mesa.domains import Real
from ca_mesa.experiments.models import Model
from ca_mesa.parameters import Settings, parameter
from tests.experiments.support import command, counting_runs, run

QUICK = {"n_choosers": 10, "max_rounds": 2}
NOISE = 2.0


@dataclass(frozen=True, kw_only=True)
class Point(Settings):
    x: float = parameter(0.0, Real(-4, 4), "")
    y: float = parameter(0.0, Real(-4, 4), "")
    z: float = parameter(0.0, Real(-4, 4), "")
    idle: float = parameter(0.0, Real(-4, 4), "")

    @classmethod
    def checked(cls, **given):
        return cls(**given)


def known(history, **settings):
    """As in the models, a change of any parameter gives new luck."""
    p = Point(**settings)
    ishigami = math.sin(p.x) + 7 * math.sin(p.y) ** 2 + 0.1 * p.z**4 * math.sin(p.x)
    outcomes = {
        "exact": ishigami,
        "noisy": ishigami + random.Random(repr(p)).gauss(0, NOISE),
        "partial": p.x if p.y > -math.pi / 2 else math.nan,
        "flat": 0.1,
        "never": math.nan,
    }
    return SimpleNamespace(parameters=p, outcomes=outcomes)


NAMES = ("exact", "noisy", "partial", "flat", "never")
KNOWN = Model("known", Point, known, dict.fromkeys(NAMES, float), headline=NAMES)


@pytest.fixture(scope="module")
def indices():
    ranges = {name: [-math.pi, math.pi] for name in ("x", "y", "z", "idle")}
    return sensitivity(Design(KNOWN, ranges=ranges, samples=1024), workers=1, progress=False)


def assert_close(table, outcome, **expected):
    rows = table[table["outcome"] == outcome]
    assert list(rows["parameter"]) == ["x", "y", "z", "idle", "seed"]
    for name, values in expected.items():
        np.testing.assert_allclose(rows[name], values, atol=0.06)
        assert (rows[f"{name}_low"] - 0.01 <= values).all()
        assert (values <= rows[f"{name}_high"] + 0.01).all()
        assert (rows[f"{name}_high"] - rows[f"{name}_low"] < 0.25).all()


@pytest.mark.parametrize(("outcome", "noise"), [("exact", 0), ("noisy", NOISE**2)])
def test_ishigamis_function_with_and_without_noise(outcome, noise, indices):
    x, y, xz = (1 + 0.1 * math.pi**4 / 5) ** 2 / 2, 49 / 8, 0.01 * math.pi**8 * 8 / 225
    first, total = np.array([[x, y, 0, 0, noise], [x + xz, y, xz, 0, noise]]) / (x + y + xz + noise)
    assert_close(indices, outcome, first_order=first, total=total)


def test_an_undefined_outcome_is_split_in_two_and_never_zeros(indices):
    """x times a coin of chance 3/4: the mean over y is 3x/4, so x alone explains 3/4."""
    assert_close(indices, "partial", first_order=[0.75, 0, 0, 0, 0], total=[1, 0.25, 0, 0, 0])
    assert_close(indices, "partial_undefined", total=[0, 1, 0, 0, 0])
    shares = indices.groupby("outcome")["undefined"].first()
    assert list(shares[["exact", "partial", "never"]]) == pytest.approx([0, 0.25, 1], abs=0.01)
    blank = indices[indices["outcome"].isin(["flat", "never"])].filter(regex="first|total")
    assert blank.shape == (10, 6)
    assert blank.isna().all(axis=None)


def test_the_plot_shows_the_table(indices):
    axes = {ax.get_title().split("\n")[0]: ax for ax in plot_sensitivity(indices).axes}
    noisy = indices.query("outcome == 'noisy'")
    widths = [bar.get_width() for bar in axes["noisy"].patches]
    assert widths == pytest.approx([*noisy["first_order"], *noisy["total"]])
    assert "undefined in 25" in axes["partial"].get_title()
    assert [text.get_text() for text in axes["flat"].texts] == ["never varies"]


def test_the_first_round_of_the_herding_model():
    """Each of n choosers takes a low object with chance q, so the cost is a binomial share."""
    n, q = 6, 1 - np.arange(1, 20) / 20
    seed = (q * (1 - q) / n).mean() / ((q * (1 - q) / n).mean() + q.var())
    design = {
        "samples": 400,
        "ranges": {"n_high": [1, 19]},
        "fixed": {"n_choosers": n, "k": 0, "max_rounds": 1},
    }
    table = sensitivity(design, outcomes="expected_search_cost", workers=1, progress=False)
    for name in ("first_order", "total"):
        assert (table[f"{name}_low"] < [1 - seed, seed]).all()
        assert (table[f"{name}_high"] > [1 - seed, seed]).all()
    assert seed == pytest.approx(0.28, abs=0.01)


def test_the_command_resumes_and_gives_indices_for_each_point_of_the_grid(tmp_path):
    (tmp_path / "e.csv").write_text("source,target\na,b\nb,c\n")
    (design := tmp_path / "d.toml").write_text(
        "samples = 16\n[ranges]\nn_high = [1, 19]\n[fixed]\nmax_rounds = 1\n"
        "[[cases]]\nnetwork = 'e.csv'\n[[cases]]\nn_choosers = 10\n"
    )
    start = "sensitivity", design, "--out", tmp_path / "out", "--workers", 1
    assert "would be written over" in command(*start, "--csv", tmp_path / "e.csv").stderr
    with pytest.raises(ParameterError, match="did you mean gini"):
        command(*start, "--outcome", "ginny")
    assert not (tmp_path / "out").exists()
    printed = command(*start, "--outcome", "gini,rounds").stdout
    assert "undefined in" in printed
    assert printed.count("never varies") == 2
    with counting_runs() as made:
        command(*start, "--outcome", "share_high", "--csv", tmp_path / "t.csv")
    table = pd.read_csv(tmp_path / "t.csv")
    assert (made.call_count, list(table["n_choosers"])) == (0, [3, 3, 10, 10])
    alone = {"samples": 16, "ranges": {"n_high": [1, 19]}, "fixed": QUICK | {"max_rounds": 1}}
    expected = sensitivity(alone, outcomes="share_high", workers=1, progress=False)
    assert list(table["total"][2:]) == pytest.approx(list(expected["total"]))


def test_samples_fill_their_ranges_evenly():
    ranges = {
        "p_high": [0.8, 0.9],
        "n_high": [1, 4],
        "certainty": {"log": [0.0001, 0.99]},
        "network": {"among": ["ring", "Regular"]},
    }
    design = Design(ranges=ranges, samples=64)
    points = pd.DataFrame(map(design.settings, range(64)))
    assert list(np.histogram(points["p_high"], 8, (0.8, 0.9))[0]) == [8] * 8
    assert list(np.histogram(np.log(points["certainty"]), 4, np.log([1e-4, 0.99]))[0]) == [16] * 4
    assert points["n_high"].value_counts().to_dict() == {1: 16, 2: 16, 3: 16, 4: 16}
    assert points["network"].value_counts().to_dict() == {"ring": 32, "regular": 32}


def test_more_samples_add_to_a_folder_and_equal_ones_have_their_own_luck(tmp_path):
    design = {"fixed": QUICK, "ranges": {"n_high": [1, 2], "k": {"among": [2, 4]}}, "samples": 5}
    run(design, tmp_path)
    larger = design | {"samples": 9, "ranges": dict(reversed(design["ranges"].items()))}
    with counting_runs() as made:
        runs = run(larger, tmp_path)
    assert (made.call_count, runs["run_seed"].nunique()) == (4, 9)
    assert_frame_equal(runs, run(larger))
    assert simulate(**Results(tmp_path).parameters(8)).search_cost == runs["search_cost"][8]


def test_cases_from_a_dataframe_keep_their_order_and_may_repeat():
    cases = pd.DataFrame(
        {"K": [4, None, 4], "rationality": ["common", None, "common"], "epsilon": [0.5, None, 0.5]},
        index=[7, 3, 5],
    )
    runs = run({"fixed": QUICK | {"k": 2}, "cases": cases})
    assert list(runs["k"]) == [4, 2, 4]
    assert list(runs["rationality"]) == ["common", "optimal", "common"]
    assert runs["run_seed"].nunique() == 3


@pytest.mark.parametrize(
    ("design", "message"),
    [
        ({"ranges": {"p_high": [0.8, 0.9]}}, "needs samples"),
        ({"samples": 16}, r"needs \[ranges\]"),
        ({}, r"needs \[ranges\]"),
        ({"samples": 8, "ranges": {"p_high": [0.8, 0.9]}}, "at least 16"),
        ({"samples": 16, "ranges": {"p_hgh": [0.8, 0.9]}}, "did you mean p_high"),
        ({"samples": 16, "ranges": {"p_high": [0.9, 0.8]}}, "low end below"),
        ({"samples": 16, "ranges": {"p_high": [0.7, 0.9]}}, r"cannot run \(p_high=0.7"),
        ({"samples": 16, "ranges": {"k": [2, 8, 64]}}, "among"),
        ({"samples": 16, "ranges": {"k": [2.5, 8]}}, "whole numbers"),
        ({"samples": 16, "ranges": {"k": {"log": [0, 8]}}}, "above 0"),
        ({"samples": 16, "ranges": {"network": ["ring", "regular"]}}, "among"),
        ({"samples": 16, "ranges": {"run_seed": [1, 9]}}, "set seed and replicates"),
        ({"ranges": {"k": [2, 8], "samples": 16}}, "at the top"),
        ({"samples": 16, "ranges": {"k": [2, 8]}, "fixed": {"k": 4}}, "k is in the ranges"),
        ({"samples": 10**7, "ranges": {"k": [2, 8]}}, "the limit is"),
    ],
)
def test_mistakes_are_named(design, message):
    with pytest.raises(ParameterError, match=message):
        sensitivity(design)
