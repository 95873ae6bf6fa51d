"""Sweeps of a user's learning rule."""

import shutil

import pytest
from pandas.testing import assert_frame_equal

from ca_mesa import ParameterError, Results, SweepError, learn
from tests.experiments.support import command, contents, run

RULE = """
from typing import NamedTuple
from numba.extending import register_jitable

STEP = 0.5

@register_jitable
def gain(reward):
    return STEP * reward

class Mine(NamedTuple):
    rate: float = 1.0

    def learn(self, weights, lesson):
        weights[lesson.chosen] += self.rate * gain(lesson.reward)
        return 0.0
"""
DESIGN = """model = "learning"
replicates = {}
[fixed]
max_rounds = 5
[grid]
rule = ["my.py:Mine", "my.py:Mine(rate=2.5)", "reinforcement"]
"""


@pytest.fixture
def swept(tmp_path):
    def again(rule=RULE, replicates=1):
        (tmp_path / "my.py").write_text(rule)
        (tmp_path / "d.toml").write_text(DESIGN.format(replicates))
        return run(tmp_path / "d.toml", tmp_path / "out")

    return again


def test_a_row_replays_from_the_folder_alone_and_only_that_runs_the_code(swept, tmp_path):
    runs = swept()
    assert list(runs["rule"]) == ["Mine(rate=1.0)", "Mine(rate=2.5)", "reinforcement"]
    (tmp_path / "my.py").unlink()
    folder = shutil.move(tmp_path / "out", tmp_path / "moved (1), a=b")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("ca_mesa.learning.choices.load_class", pytest.fail)
        settings = Results(folder).parameters(1)
        command("summary", folder)
        command("export", folder, tmp_path / "runs.csv")
    assert learn(**settings).total_payoff == runs["total_payoff"][1]


@pytest.mark.parametrize("edit", [("0.5", "0.6"), ("STEP * r", "STEP + r"), ("+= self", "= self")])
def test_an_edited_rule_is_refused(edit, swept, tmp_path):
    swept()
    before = contents(tmp_path / "out")
    for replicates in (1, 2):
        with pytest.raises(SweepError, match="Mine, or a function or value that it uses, has chan"):
            swept(RULE.replace(*edit), replicates)
    assert contents(tmp_path / "out") == before
    assert len(swept(f"# A new comment.\n{RULE}", replicates=2)) == 6


@pytest.mark.parametrize("text", [None, "", RULE.replace("0.5", "0.6")])
def test_kept_code_that_is_missing_or_altered_is_named_and_mended(text, swept, tmp_path):
    runs, kept = swept(), tmp_path / "out" / "code" / "Mine.py"
    original = kept.read_text()
    kept.unlink() if text is None else kept.write_text(text)
    with pytest.raises(SweepError, match=r"Mine\.py is (missing|damaged)"):
        Results(tmp_path / "out").parameters(0)
    assert_frame_equal(swept(), runs)
    assert kept.read_text() == original


def test_a_rule_that_cannot_be_compiled_stops_the_sweep_and_may_be_corrected(swept, tmp_path):
    with pytest.raises(SweepError, match=r"cannot run \(.*rule=Mine.*Numba can compile"):
        swept(RULE.replace("return 0.0", "return open('x')"), replicates=50)
    assert len((tmp_path / "out" / "failures.txt").read_text().splitlines()) == 1
    assert len(swept()) == 3


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("my.py:Yours", "has no class Yours; it has Mine"),
        ("no.py:Mine", "cannot read"),
        ("my.py:Mine(speed=2)", r"as in Mine\(rate=1\)"),
        ("my.py:Mine(rate=", r"as in Mine\(rate=1\)"),
        ("bad.py:Mine", "bad.py, line 2: ZeroDivisionError"),
    ],
)
def test_mistakes_in_naming_a_rule(text, message, tmp_path):
    (tmp_path / "my.py").write_text(RULE)
    (tmp_path / "bad.py").write_text("\n1 / 0")
    with pytest.raises(ParameterError, match=message):
        learn(rule=f"{tmp_path}/{text}")
