"""Intervals for people and rooms who differ, against the textbook formulas for clusters."""

import numpy as np
import pandas as pd
import pytest
from scipy import optimize, stats

from ca_mesa import ParameterError, fit
from ca_mesa.fitting.population import population_centre

ROUNDS = 101


def repeaters(chances, **columns):
    """Each person repeats the last of two actions in exactly this share of the later rounds."""
    switches = np.arange(ROUNDS - 1) >= np.round(np.array(chances) * (ROUNDS - 1))[:, None]
    choices = np.column_stack([np.zeros(len(chances), int), switches.cumsum(axis=1) % 2])
    subjects, periods = np.indices(choices.shape).reshape(2, -1)
    more = {name: np.repeat(each, ROUNDS) for name, each in columns.items()}
    return pd.DataFrame(
        {"subject": subjects, "period": periods, "choice": choices.ravel(), "payoff": 0, **more}
    )


def repeat_row(table, **options):
    result = fit(table, rules="endogenous", **options)
    return result.estimates.set_index("parameter").loc["repeat"], result


def t_interval(means):
    return stats.t.interval(0.95, len(means) - 1, np.mean(means), stats.sem(means))


def test_people_who_are_alike_get_the_plain_profile_interval():
    row, _ = repeat_row(repeaters([0.6] * 20))
    assert np.isnan(row["typical"])
    assert (row["low"], row["high"]) == (row["low_if_alike"], row["high_if_alike"])
    expected = stats.binomtest(1200, 2000).proportion_ci(method="wilson")
    assert (row["low"], row["high"]) == pytest.approx(expected, abs=3e-4)


def test_people_who_differ_get_the_interval_of_their_own_means():
    chances = np.linspace(0.2, 0.8, 21)
    row, result = repeat_row(repeaters(chances))
    assert (row["low"], row["high"]) == pytest.approx(t_interval(chances), abs=0.002)
    assert row["high"] - row["low"] > 3 * (row["high_if_alike"] - row["low_if_alike"])
    assert "people who differ" in result.notes[0]


def test_the_typical_person_is_the_centre_of_a_random_effects_model():
    """Those with high values are measured well, so one value for all is too high."""
    means = stats.norm.ppf(np.linspace(0.02, 0.98, 40), 0.5, 0.08)
    errors = np.linspace(0.08, 0.02, 40)
    pooled = np.average(means, weights=errors**-2)
    centre, height = population_centre(
        lambda points: stats.norm.logpdf(points, means, errors), np.array([pooled]), [0.01], 40
    )
    exact = optimize.minimize(
        lambda x: -stats.norm.logpdf(means, x[0], np.hypot(errors, x[1])).sum(), [0.5, 0.1]
    )
    assert pooled > exact.x[0] + 0.03
    assert centre == pytest.approx(exact.x[0], abs=0.003)
    assert height == pytest.approx(-exact.fun, abs=0.5)


def test_an_interval_follows_the_typical_person():
    """Half of the people, who repeat more, play 25 times as long."""
    long, short = repeaters(np.linspace(0.75, 0.95, 30)), repeaters([0.0, 1.0] * 5 + [0.0] * 20)
    row, _ = repeat_row(pd.concat([long, short.query("period < 5").eval("subject = subject + 30")]))
    assert row["low"] < row["typical"] < row["low_if_alike"] - 0.1
    assert row["high"] >= row["high_if_alike"]


@pytest.mark.parametrize("heading", ["room", "session"])
def test_rooms_that_differ_get_the_interval_of_the_rooms_means(heading):
    means = np.linspace(0.3, 0.65, 8)
    table = repeaters(means.repeat(4), **{heading: np.arange(32) // 4})
    row, result = repeat_row(table)
    assert (row["low"], row["high"]) == pytest.approx(t_interval(means), abs=0.01)
    assert "by 32 people in 8 rooms" in result.description
    by_people, _ = repeat_row(table, room="none")
    assert (by_people["low"], by_people["high"]) == pytest.approx(
        t_interval(means.repeat(4)), abs=0.002
    )


def test_a_person_is_in_one_room():
    table = repeaters([0.5, 0.6], room=["A", "B"])
    table.loc[50:100, "room"] = "B"
    with pytest.raises(ParameterError, match="row 50: subject 0 is in more than one room"):
        fit(table)


def test_held_out_scores_each_fold_at_the_maximum_for_the_others():
    chances = np.array([0.2, 0.4, 0.5, 0.7, 0.9])
    _, result = repeat_row(repeaters(chances))
    others = (chances.sum() - chances) / 4
    each = 100 * (chances * np.log(others) + (1 - chances) * np.log(1 - others)) - np.log(2)
    models = result.models.set_index("model")
    assert models.loc["inertia", "held_out"] == pytest.approx(each.sum(), abs=0.05)
    # Inertia has the best AIC, but does not carry over to new people.
    assert (models["aic"].idxmin(), models.index[-1]) == ("inertia", "inertia")
    gaps = -ROUNDS * np.log(2) - each
    assert models.loc["inertia", ["behind", "behind_se"]].tolist() == pytest.approx(
        [gaps.sum(), 5 * stats.sem(gaps)], abs=0.1
    )


def test_a_notebook_shows_the_tables_and_keeps_text_as_text():
    table = repeaters([0.6, 0.7]).replace({"choice": {0: "<b>tea", 1: "milk"}})
    page = repeat_row(table)[1]._repr_html_()
    assert page.count("<table") == 2
    assert "&lt;b&gt;tea" in page
    assert "<b>" not in page
    assert "<td>0.65</td>" in page
