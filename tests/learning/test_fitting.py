import functools
import math

import pandas as pd
import pytest
from pandas.testing import assert_frame_equal

from ca_mesa import LearningModel, ParameterError, fit
from tests.support import cli

GAME = "rock_paper_scissors"


@functools.cache
def played(rounds=100, people=60, **rule):
    """The table of choices, and its log-likelihood by the model's own chances."""
    model = LearningModel(game=GAME, n_learners=people, max_rounds=rounds, run_seed=1, **rule)
    rows, log_likelihood = [], 0
    while model.running:
        chances = model.chances
        model.step()
        for i, one in enumerate(model.learners):
            other = one.actions[model.learners[i ^ 1].choice]
            rows.append((i, model.round, one.actions[one.choice], other, one.payoff))
            log_likelihood += math.log(chances[i, one.choice])
    return pd.DataFrame(
        rows, columns=["subject", "period", "choice", "opponent", "payoff"]
    ), log_likelihood


@pytest.mark.parametrize(
    "truth",
    [
        {"rule": "reinforcement", "gamma": 0.5, "aspiration": 0.5},
        {"rule": "roth_erev", "forgetting": 0.15, "experimentation": 0.2, "initial_weight": 4},
        {"rule": "ewa", "phi": 0.8, "delta": 0.3, "rho": 0.6, "sensitivity": 1.5},
    ],
    ids=lambda truth: truth["rule"],
)
def test_known_parameters_are_recovered(truth):
    table, at_the_truth = played(**truth)
    result = fit(table, rules=truth["rule"])
    best = result.models.iloc[0]
    assert best["model"] == truth["rule"]
    assert at_the_truth <= best["log_likelihood"] < at_the_truth + 8
    assert best["log_likelihood"] - 15 < best["held_out"] < best["log_likelihood"]
    assert best["bic"] == pytest.approx(
        best["parameters"] * math.log(6000) - 2 * best["log_likelihood"]
    )
    for row in result.estimates.query("parameter in @truth").itertuples():
        slack = (row.high - row.low) / 4  # 95% intervals miss at times
        assert row.low - slack < truth[row.parameter] < row.high + slack
        assert row.note == ""


def test_the_baselines_and_their_interval():
    table, _ = played(rule="ewa", sensitivity=0)
    result = fit(table.drop(columns="opponent"), rules="ewa")
    repeats = (table.groupby("subject")["choice"].shift() == table["choice"]).sum() / 5940
    inertia = result.estimates.iloc[0]
    assert inertia["estimate"] == pytest.approx(repeats, abs=1e-3)
    margin = 1.96 * math.sqrt(repeats * (1 - repeats) / 5940)
    assert (inertia["low"], inertia["high"]) == pytest.approx(
        (repeats - margin, repeats + margin), abs=1e-3
    )
    assert result.models.set_index("model")["log_likelihood"]["uniform"] == pytest.approx(
        -6000 * math.log(3)
    )
    notes = result.estimates.set_index("parameter")["note"]
    assert all(notes[name].startswith("not identified") for name in ("phi", "rho", "delta"))


def test_a_spreadsheets_file_gives_the_same_fit(tmp_path):
    table, _ = played(20, 6)
    messy = table.sample(frac=1, random_state=1).rename(
        columns={"subject": "Who", "choice": "CHOICE"}
    )
    messy["CHOICE"] = messy["CHOICE"].str[0].str.upper()
    messy["payoff"] = messy["payoff"].map({0: "lose", 1: "tie", 2: "win"})
    text = "Résultats\n\n" + messy.to_csv(sep=";", index=False) + ";;;;\n"
    (path := tmp_path / "lab.csv").write_bytes(text.replace("\n", "\r\n").encode("cp1252"))
    options = (
        "--subject",
        "who",
        "--game",
        GAME,
        "--values",
        "win=2,tie=1,lose=0",
        "--rules",
        "roth-erev",
    )
    result = cli("fit", path, *options, "--csv", tmp_path / "fit.csv")
    assert "120 choices by 6 people" in result.stdout, result.stderr
    expected = fit(table, game=GAME, rules="roth_erev").models
    assert_frame_equal(
        pd.read_csv(tmp_path / "fit.csv")[expected.columns].drop_duplicates(ignore_index=True),
        expected,
    )


@pytest.mark.parametrize(
    ("row", "reason"),
    [
        ("1,2,rock,rock,1", "line 4: subject 1 has period 2 twice"),
        ("1,3,lizard,rock,1", "line 4: unknown action 'lizard'"),
        ("1,3,rock,rock,2", "line 4: the payoff is 2, but 1 in the game"),
        ("1,3,rock,rock,won", "line 4: payoff must be a plain number"),
        ('1,3,rock,rock,"1,000"', "line 4: payoff must be a plain number, not '1,000'"),
    ],
)
def test_a_bad_row_is_named(row, reason, tmp_path):
    (path := tmp_path / "lab.csv").write_text(
        f"subject,period,choice,opponent,payoff\n1,1,rock,rock,1\n1,2,paper,rock,2\n{row}\n"
    )
    with pytest.raises(ParameterError, match=reason):
        fit(path, game=GAME)


def test_a_slip_of_the_finger_does_not_become_an_action():
    table = played(rule="ewa", sensitivity=0)[0].copy()
    table.loc[17, "choice"] = "rokc"
    with pytest.raises(ParameterError, match="row 17: unknown action 'rokc'"):
        fit(table)
    with pytest.raises(ParameterError, match="no column 'move'"):
        fit(table, choice="move")
