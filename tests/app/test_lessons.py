"""Each statement of each lesson, against the run that is shown and against other seeds."""

import functools
import re

import numpy as np
import pytest

from ca_mesa import CumulativeAdvantage, learn, simulate, spread, unpredictability
from ca_mesa.charts.herding import gini_by_chance
from ca_mesa.learning.analysis import tipping_point
from ca_mesa.learning.games import culture_strategy
from ca_mesa.ui.lessons import LESSONS
from ca_mesa.ui.tab import Tab

OTHER_SEEDS = range(101, 113)
EXAMPLES = {
    f"{name} {number}": example
    for name, lesson in LESSONS.items()
    for number, example in enumerate([lesson.start, *lesson.tries])
}


@functools.cache
def run(p, **changes):
    given = p.as_dict() | changes
    if "both_innovate" in given:
        del given["both_innovate"]
        return spread(**given)
    return (learn if "game" in given else simulate)(**given)


def game(p):
    start = [p.buy_in, 1 - p.buy_in]
    return learn(game=culture_strategy(p.both_innovate), rule="replicator", start=start)


def hundred(p, name, **changes):
    return np.array([getattr(run(p, run_seed=p.run_seed + i, **changes), name) for i in range(100)])


def wins(p):
    return np.bincount(hundred(p, "shares").argmax(axis=1), minlength=p.n_objects)


def stays(p, in_round, **changes):
    return run(p, max_rounds=in_round, certainty=None, **changes).false_stay_rate


def gap(p, in_round):
    return stays(p, in_round) - stays(p, in_round, k=0)


def neighbours_swamp_own(p):
    model = CumulativeAdvantage(**p.as_dict())
    model.run_model()
    parts = [chooser.evidence(chooser.choice) for chooser in model.choosers]
    return all(part.neighbours > 3 * abs(part.own) for part in parts)


def spite_pays(p):
    (both_generous, generous_alone), (spiteful_alone, both_spiteful) = p.table.tables(10)[0]
    return both_generous - spiteful_alone == generous_alone - both_spiteful == 1


def few_all_low(p):
    return 1 <= hundred(p, "all_low").sum() <= 9


def cost(p, **changes):
    return run(p, **changes).total_expected_search_cost


# Each check takes the settings of the page's one or two runs.
STATEMENTS = {
    "alone 0": {
        "Everyone ends on a high-quality object": lambda p: run(p).all_high,
        "share the market evenly": lambda p: run(p).gini < 0.1,
        "thousands of rounds": lambda p: 2000 < run(p).round < 10_000,
        "one success in twenty": lambda p: p.p_high - p.p_low == pytest.approx(1 / 20),
    },
    "alone 1": {
        "half as often": lambda p: 2 * p.p_low == p.p_high,
        "About 100 rounds": lambda p: 75 < run(p).round < 130,
        "as even as before": lambda p: run(p).gini < 0.1,
    },
    "alone 2": {
        "a third or more lower": lambda p: cost(p) < 2 / 3 * cost(p, k=0),
        "fairly even": lambda p: run(p).gini < 0.2,
    },
    "inequality 0": {
        "they share the market": lambda a, b: run(a).gini < 0.2,
        "With 16 (right) early luck is copied, and one or two take most": lambda a, b: (
            b.k == 16 and np.sort(run(b).shares)[-2:].sum() > 0.65
        ),
    },
    "inequality 1": {
        "one good object takes nearly everyone": lambda a, b: (
            run(b).all_high and run(b).top_share > 0.9
        ),
        "close to its ceiling of 0.8": lambda a, b: run(b).gini > 0.77,
    },
    "inequality 2": {
        "nearly always is one": lambda p: (hundred(p, "top_share") > 0.4).mean() > 0.9,
        "about 0.7": lambda p: 0.65 < np.median(hundred(p, "gini")) < 0.75,
        "at random gives 0.1": lambda p: round(gini_by_chance(p), 1) == 0.1,
    },
    "bad-herd 0": {
        "half the market by round 15": lambda p: run(p, max_rounds=15).peak_low_share > 0.5,
        "everyone by round 20": lambda p: run(p, max_rounds=20).peak_low_share == 1,
        "swamps its own": neighbours_swamp_own,
    },
    "bad-herd 1": {
        "hundreds of rounds": lambda p: 200 < run(p).round < 1000,
        "everyone ends on high": lambda p: run(p).all_high,
    },
    "bad-herd 2": {
        "Most herds are right": lambda p: hundred(p, "all_high").mean() > 0.8,
        "a few in a hundred": few_all_low,
    },
    "sure-but-wrong 0": {
        "Everyone ends 99% sure": lambda p: run(p).converged and p.certainty == 0.99,
        "about a third are wrong": lambda p: 0.27 < run(p).sure_but_wrong < 0.4,
        "assume that half": lambda p: run(p).epsilon0 == 0.5,
        "almost none do": lambda p: run(p).false_stay_rate > 0.95,
    },
    "sure-but-wrong 1": {
        "thousands of rounds": lambda p: 2000 < run(p).round < 10_000,
        "everyone is right": lambda p: run(p).all_high,
    },
    "sure-but-wrong 2": {
        "Every run ends mixed": lambda p: not any(hundred(p, "all_high") | hundred(p, "all_low")),
    },
    "externality 0": {
        "In round 10, over 80%": lambda p: stays(p, 10) > 0.8,
        "about half would": lambda p: 0.38 < stays(p, 10, k=0) < 0.62,
    },
    "externality 1": {
        "close to the grey one": lambda p: np.mean([gap(p, r) for r in (5, 10, 20, 50)]) < 0.1,
        "over 90% by round 1,000": lambda p: stays(p, 1000) > 0.9,
    },
    "externality 2": {
        "opens later": lambda p: gap(p, 10) < stays(p, 10, k=64) - stays(p, 10, k=0),
        "10 points or more by round 50": lambda p: gap(p, 50) >= 0.1,
    },
    "restraint 0": {
        "They end right": lambda a, b: run(a).all_high,
        "share the market": lambda a, b: run(a).gini < 0.2,
        "within 30 rounds": lambda a, b: run(b).round <= 30,
        "one object takes everything": lambda a, b: run(b).top_share == 1,
    },
    "restraint 1": {
        "everyone ends on high": lambda a, b: run(b).all_high,
        "still takes most": lambda a, b: run(b).top_share > 0.6,
    },
    "restraint 2": {"a few in a hundred": few_all_low},
    "restraint 3": {
        "roughly half": lambda p: 0.3 < run(p).deviator_cost / run(p).others_cost < 0.7,
    },
    "topology 0": {
        "eight neighbours": lambda a, b: a.k == b.k == 8,
        "about a tenth end on low": lambda a, b: 0.05 < 1 - run(a).share_high < 0.18,
        "the herds are right": lambda a, b: run(b).share_high > 0.99,
        "less equal": lambda a, b: run(b).gini > run(a).gini,
    },
    "topology 1": {
        "Fewer end on low": lambda a, b: run(a).share_high > run(a, rewiring=0).share_high,
        "some bad herds survive": lambda a, b: not run(a).all_high,
    },
    "topology 2": {
        "everyone ends on high": lambda a, b: run(a).all_high and run(b).all_high,
        "fairly even": lambda a, b: max(run(a).gini, run(b).gini) < 0.2,
    },
    "copying 0": {
        "nearly all end on high": lambda a, b: run(a).share_high > 0.9,
        "all end on the same one": lambda a, b: run(b).top_share == 1,
        "here it is a bad one": lambda a, b: run(b).all_low,
    },
    "copying 1": {
        "About one run in four": lambda p: 0.17 < hundred(p, "all_high").mean() < 0.33,
        "one object in four": lambda p: p.n_objects == 4 * p.n_high,
    },
    "copying 2": {
        "One in ten": lambda a, b: run(b).kind_table()["n_choosers"]["copier"] == b.n_choosers / 10,
        "more than doubles": lambda a, b: cost(b) > 2 * cost(a),
    },
    "worlds 0": {
        "the same eight songs": lambda p: len(p.qualities) == 8,
        "Nearly every world has a hit with over half": lambda p: (
            (hundred(p, "top_share") > 0.5).mean() > 0.9
        ),
        "only about half of them": lambda p: 38 <= wins(p)[0] <= 62,
        "The worst two almost never win": lambda p: wins(p)[-2:].sum() <= 3,
    },
    "worlds 1": {
        "leads in nearly every world": lambda p: wins(p)[0] >= 95,
        "a smaller share": lambda p: (
            hundred(p, "top_share").mean() < 0.7 * hundred(p, "top_share", k=16).mean()
        ),
        "about a fifth": lambda p: (
            4
            < unpredictability(hundred(p, "shares", k=16)) / unpredictability(hundred(p, "shares"))
            < 6
        ),
    },
    "worlds 2": {"about as often": lambda p: 5 <= min(wins(p)[[0, -1]]) <= max(wins(p)) <= 22},
    "guzzler 0": {
        "best in economy cars": lambda a, b: a.table.efficient() == [(0, 0)],
        "both end up in guzzlers": lambda a, b: run(a).first_share + run(b).first_share < 0.02,
        "far sooner": lambda a, b: 10 * run(b).settled_at < run(a).settled_at,
    },
    "guzzler 1": {
        "With 80%": lambda a, b: a.start[0] == b.start[0] == 0.8,
        "both sides end up in economy": lambda a, b: run(a).first_share * run(b).first_share > 0.98,
    },
    "guzzler 2": {"about a quarter": lambda a, b: 0.15 < run(a).first_share < 0.35},
    "spite 0": {
        "pays you 1 more": lambda a, b: spite_pays(a),
        "earn 1 more": lambda a, b: a.table.payoffs[1] - a.table.payoffs[0] == 1,
        "turn generous": lambda a, b: run(a).first_share > 0.75,
        "turn spiteful": lambda a, b: run(b).first_share < 0.01,
    },
    "spite 1": {
        "about two thirds": lambda a, b: 0.58 < run(a).first_share < 0.72,
        "over 100 rounds to turn": lambda a, b: run(b).settled_at > 100 > run(b).first_share * 1e4,
    },
    "spite 2": {
        "soon all do the same": lambda a, b: run(b).settled_at < 40,
        "here it is spite": lambda a, b: run(b).first_share == 0,
    },
    "culture 0": {
        "R0 is below 1": lambda p: run(p).r0 < 1,
        "the strategy dies out": lambda p: run(p).died_out,
        "a tenth buy in where a fifth": lambda p: (
            (p.buy_in, tipping_point(culture_strategy(p.both_innovate))) == (0.1, 0.2)
        ),
        "innovation dies out too": lambda p: game(p).first_share < 0.01,
    },
    "culture 1": {
        "R0 is still 0.7": lambda p: run(p).r0 == pytest.approx(0.7),
        "about 2": lambda p: 1.9 < run(p).effective_r0 < 2.1,
        "lives on in a minority": lambda p: 0 < run(p).share < 0.3,
    },
    "culture 2": {
        "R0 is now 2": lambda p: run(p).r0 == pytest.approx(2),
        "about half": lambda p: 0.4 < run(p).share < 0.6,
        "as before": lambda p: game(p).first_share < 0.01,
    },
    "culture 3": {
        "under 7%": lambda p: 0.06 < tipping_point(culture_strategy(p.both_innovate)) < 0.07,
        "everyone innovates": lambda p: game(p).first_share > 0.99,
        "still dies out": lambda p: run(p).died_out,
    },
}
# These speak of other seeds: the words, and how many of seeds 1 to 100 have the outcome.
FREQUENCIES = {
    "inequality 1": (
        "about one seed in five",
        lambda a, b: run(b, max_rounds=50).peak_low_share > 0.5,
        range(15, 26),
    ),
    "bad-herd 0": ("of seeds 1 to 100, 5 end", lambda p: run(p).all_low, [5]),
    "spite 2": (
        "with some seeds",
        lambda a, b: run(b, max_rounds=99).first_share == 1,
        range(5, 40),
    ),
}


def with_seed(settings, seed):
    return [type(p).checked(**p.as_dict() | {"run_seed": seed}) for p in settings]


@pytest.mark.parametrize("name", EXAMPLES)
def test_what_a_lesson_says_is_true_of_its_run_and_of_most_seeds(name):
    example, tab = EXAMPLES[name], Tab()
    tab.handle("open", example.link)
    settings, unchecked = tab.reading.settings, example.notice
    assert tab.lesson.example_of(tab.page, settings) is example
    assert any(panel.key.startswith(example.chart) for panel in tab.scene.frame().panels)
    seeds = [] if example.rare else [101] if tab.page.path == "/many" else OTHER_SEEDS
    for words, holds in STATEMENTS[name].items():
        assert words in example.notice
        assert holds(*settings), words
        assert sum(holds(*with_seed(settings, seed)) for seed in seeds) >= 0.65 * len(seeds), words
        unchecked = unchecked.replace(words, "")
    assert not re.search(r"\d", unchecked), "a number has no check"
    assert name in FREQUENCIES or not example.rare


@pytest.mark.parametrize("name", FREQUENCIES)
def test_how_often_a_lesson_says_that_it_happens(name):
    (words, happens, counts), example = FREQUENCIES[name], EXAMPLES[name]
    assert words in example.notice + example.rare
    assert sum(happens(*with_seed(example.settings, seed)) for seed in range(1, 101)) in counts
