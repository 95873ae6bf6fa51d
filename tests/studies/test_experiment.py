import math
import re

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from ca_mesa import simulate
from ca_mesa.experiments.pools import Pool
from ca_mesa.rooms.games import READY_GAMES
from ca_mesa.studies.experiment import TASKS, classes
from ca_mesa.studies.experiment.power import FEWEST, groups_needed, power
from ca_mesa.studies.runner import Runner

NORMAL = stats.norm.ppf((np.arange(4000) + 0.5) / 4000)


@pytest.mark.parametrize("effect", [0.3, 1, -2])
def test_power_against_the_noncentral_t(effect):
    n = np.arange(FEWEST, 101)
    exact = stats.nct.sf(stats.t.ppf(0.975, 2 * n - 2), 2 * n - 2, abs(effect) * np.sqrt(n / 2))
    np.testing.assert_allclose(power(NORMAL, NORMAL + effect), exact, atol=0.04)


@pytest.mark.parametrize(("effect", "cohens"), [(0.5, 64), (0.8, 26), (1.2, 12), (0.2, math.inf)])
def test_groups_against_cohens_table(effect, cohens):
    assert groups_needed(NORMAL, NORMAL + effect) == pytest.approx(cohens, rel=0.09)


def test_undefined_groups_are_left_out_and_equal_ones_show_nothing():
    assert groups_needed([*NORMAL, math.nan], NORMAL + 1) == groups_needed(NORMAL, NORMAL + 1)
    assert groups_needed([0.1] * 9, [0.1] * 9) == math.inf


def test_the_report(study, tmp_path, monkeypatch):
    monkeypatch.setattr("ca_mesa.studies.experiment.power.TRIALS", 100)
    study("experiment", 0.01, figures=2)
    designs = pd.read_csv(tmp_path / "designs.csv")
    question = "task == 'easy' and rule == 'conformist' and effect == 'k' and outcome == 'cost'"
    row = designs.query(f"{question} and size == 12 and rounds == 25").iloc[0]
    settings = TASKS["easy"] | {"chooser_class": "conformist", "n_choosers": 12, "k": 8}
    runs = pd.read_parquet(tmp_path / "data/groups/runs.parquet")
    seeds = runs["run_seed"][(runs[list(settings)] == pd.Series(settings)).all(axis=1)]
    replayed = [simulate(**settings, max_rounds=25, run_seed=seed) for seed in seeds]
    assert row["treated"] == pytest.approx(
        np.mean([run.total_expected_search_cost for run in replayed]) / 25
    )
    fewest = designs.groupby(["task", "rule", "effect", "outcome"])["people"].min()
    smallest = pd.read_csv(tmp_path / "smallest.csv").set_index(fewest.index.names)["people"]
    assert smallest.to_dict() == fewest[fewest < math.inf].to_dict()


def test_the_ready_games_show_their_effects_as_often_as_they_say(tmp_path):
    """On another seed than the one that the sentences are from."""
    table = classes.section(Runner(tmp_path, Pool(), seed=2, scale=0.125)).tables["classes"]
    seen = table.set_index(["game", "people"])["sees_it"]
    for name, ready in READY_GAMES.items():
        said = [int(percent) / 100 for percent in re.findall(r"(\d+)%", ready.how_often)]
        for people, share in zip(("conformist", "bayesian"), said, strict=True):
            least, most = stats.binom.interval(0.999, 50, min(share, 0.99))
            assert least <= round(50 * seen[name, people]) <= most, (name, people)
        assert seen[name, "conformist"] > 0.6
