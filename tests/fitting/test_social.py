"""Social learners: the replay against the equations, written out here, and tables of all shapes."""

import functools
import math

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner

from ca_mesa import Chooser, ParameterError, fit
from ca_mesa.cli.main import cli
from ca_mesa.fitting.reading import read_sample
from ca_mesa.fitting.rules import model_of
from ca_mesa.fitting.simulated import simulated_table
from ca_mesa.fitting.trust import fitted_trust
from ca_mesa.rooms.table import room_table
from tests.rooms.support import play_at_random, started

WORLD = {"n_objects": 4, "n_high": 1, "p_low": 0.3, "p_high": 0.6, "k": 4, "run_seed": 1}
CONFORMING = {"learning_rate": 0.4, "sensitivity": 4, "social_weight": 0.4, "conformity": 2}
STAYS, LEAVES = ([f"seen_{act}_{o}" for o in range(4)] for act in ("stay", "leave"))


@functools.cache
def bayesians(n_choosers=60):
    settings = {"rationality": "common", "epsilon": 0.6, "sensitivity": 1} | WORLD
    return simulated_table(20, chooser_class="noisy_bayesian", n_choosers=n_choosers, **settings)


def ragged():
    """A room with missed rounds, bots' rounds, a chart, any degree, and two things told."""
    table, rng = bayesians(10).copy(), np.random.default_rng(0)
    for name in (*STAYS, *LEAVES, *(f"chart_{o}" for o in range(4))):
        table[name] = rng.poisson(1, len(table)) * (rng.random(len(table)) < 0.5)
    table["person"] = (rng.random(len(table)) < 0.8).astype(int)
    table.loc[table["seat"] < 4, ["p_high", "n_high"]] = 0.9, 2
    return table.sample(frac=0.9, random_state=1)


def by_hand(table, start, chances):
    """``chances(memory, row)`` learns from what was seen, gives chances, and learns the result."""
    total = 0
    for _, rows in table.sort_values("round").groupby("seat"):
        memory = start(rows.iloc[0])
        for _, row in rows.iterrows():
            weights = chances(memory, row)
            total += row["person"] * math.log(weights[int(row["choice"])] / weights.sum())
    return total


def replayed(table, rule, **values):
    model = model_of(rule, read_sample(table), {})
    assert list(model.free) == list(values)
    return model.score(np.array([list(values.values())])).sum()


def test_the_noisy_bayesian_follows_equations_1_to_4():
    def chances(beliefs, row):
        def update(o, if_high, if_low):
            beliefs[o] *= if_high / (beliefs[o] * if_high + (1 - beliefs[o]) * if_low)

        high, low, e0 = row["p_high"], row["p_low"], 0.7
        for o in range(4):
            for _ in range(int(row[STAYS[o]])):
                update(o, e0 * (1 - high) + high, e0 * (1 - low) + low)
            for _ in range(int(row[LEAVES[o]])):
                update(o, (1 - e0) * (1 - high), (1 - e0) * (1 - low))
        weights = (beliefs / (1 - beliefs)) ** 0.8
        update(int(row["choice"]), *((high, low) if row["payoff"] else (1 - high, 1 - low)))
        return weights

    expected = by_hand(ragged(), lambda row: np.full(4, row["n_high"] / 4), chances)
    assert replayed(ragged(), "noisy_bayesian", sensitivity=0.8, trust=0.3) == pytest.approx(
        expected
    )


@pytest.mark.parametrize("rule", ["conformist", "alone"])
def test_the_conformist_follows_its_equation_with_any_payoffs(rule):
    table = ragged().assign(payoff=lambda table: 0.7 * table["payoff"] - table["round"] / 30)

    def chances(values, row):
        seen = (row[STAYS].to_numpy() + row[LEAVES].to_numpy()) ** 2 * (rule == "conformist")
        own = np.exp(4 * values) / np.exp(4 * values).sum()
        values[int(row["choice"])] += 0.4 * (row["payoff"] - values[int(row["choice"])])
        return 0.6 * own + 0.4 * seen / seen.sum() if seen.any() else own

    values = dict(list(CONFORMING.items())[: 4 if rule == "conformist" else 2])
    expected = by_hand(table, lambda _: np.zeros(4), chances)
    assert replayed(table, rule, **values) == pytest.approx(expected)


def test_a_room_needs_no_options_and_gives_back_its_rule():
    result = fit(bayesians())
    assert result.models["model"][0] == "noisy_bayesian"
    assert {"bayesian_alone", "conformist", "alone"} < set(result.models["model"])
    found = result.estimates.set_index(["model", "parameter"]).loc["noisy_bayesian"]
    for name, truth in {"sensitivity": 1, "trust": 0.4}.items():
        low, high, note = found.loc[name, ["low", "high", "note"]]
        assert (
            low - (high - low) / 4 < truth < high + (high - low) / 4
        )  # 95% intervals miss at times
        assert note == ""
    trust = fitted_trust(bayesians())
    assert trust == pytest.approx(
        found.loc["trust", ["estimate", "low", "high"]].tolist(), abs=0.01
    )
    assert f"about {trust.estimate:.0%}" in str(trust)


def test_a_trust_that_the_data_cannot_tell_is_none():
    table = bayesians(10)
    assert fitted_trust(table.assign(person=0)) is None
    assert fitted_trust(table.assign(**dict.fromkeys(STAYS + LEAVES, 0))) is None
    assert fitted_trust(table.query("round <= 2")) is None
    at_random = np.random.default_rng(0).integers(4, size=len(table))
    assert fitted_trust(table.assign(choice=at_random)) is None


def test_the_chart_follower_reads_the_chart():
    def chances(_, row):
        return (1.0 + row.filter(like="chart_").to_numpy()) ** 1.5

    expected = by_hand(ragged(), lambda _: None, chances)
    assert replayed(ragged(), "chart_follower", power=1.5) == pytest.approx(expected)


def lab_table():
    """The same room as a lab might save it: objects from 1, and a column for each neighbour."""
    room = bayesians(10)
    table = room[["round", "payoff"]].assign(subject=room["seat"], choice=room["choice"] + 1)
    acts = [np.repeat(np.arange(8), row) for row in room[STAYS + LEAVES].to_numpy()]
    for at in range(4):
        table[f"seen{at}"] = [act[at] % 4 + 1 if len(act) else 0 for act in acts]
        table[f"stayed{at}"] = [
            ("yes" if act[at] < 4 else "no") if len(act) else "" for act in acts
        ]
        table[f"n{at + 1}"] = room[STAYS[at]] + room[LEAVES[at]]
        table[f"s{at + 1}"] = room[STAYS[at]]
    return table


SEEN, STAYED = ([f"{word}{at}" for at in range(4)] for word in ("seen", "stayed"))
COUNTS, COUNTS_STAYING = ([f"{letter}{at}" for at in range(1, 5)] for letter in "ns")


def test_every_layout_is_read_alike(tmp_path):
    lab_table().sample(frac=1, random_state=1).to_csv(path := tmp_path / "lab.csv", sep=";")
    room = read_sample(bayesians(10)).seen
    by_neighbour = read_sample(path, seen=SEEN, stayed=STAYED)
    for seen in by_neighbour.seen, read_sample(path, counts=COUNTS, stayed=COUNTS_STAYING).seen:
        np.testing.assert_array_equal([seen.counts, seen.leaves], [room.counts, room.leaves])
    assert "0 is nobody (40 times)" in by_neighbour.description


def test_the_usual_rules_say_what_they_lack():
    notes = " ".join(fit(lab_table(), seen=SEEN, intervals=False).notes)
    assert "Not fitted: noisy_bayesian needs p_low and p_high" in notes
    told = {"p_low": 0.3, "p_high": 0.6}
    result = fit(lab_table(), rules="noisy_bayesian", seen=SEEN, fixed=told, intervals=False)
    assert "takes everyone seen to have stayed" in result.notes[1]


@pytest.mark.parametrize(
    ("options", "cell", "message"),
    [
        ({"seen": SEEN}, ("seen1", 7), "row 15: unknown action '7'"),
        ({"seen": SEEN, "stayed": STAYED}, ("stayed1", ""), "row 15: stayed1 must be yes or no"),
        ({"counts": COUNTS}, ("n2", 0.25), "row 15: n2 must be a whole number"),
        ({"counts": COUNTS, "stayed": COUNTS_STAYING}, ("s2", 9), "row 15: s2 is more than n2"),
        ({"counts": COUNTS[:3]}, None, "must name a column for each action"),
        ({"counts": COUNTS[::-1]}, None, "must be in the actions' order: 1, 2, 3, 4"),
        ({"seen": ["seen1", "seen1"]}, None, "must name each column once"),
        ({"seen": ["choice"]}, None, "the person's own choice"),
        ({"seen": SEEN, "counts": COUNTS}, None, "must be left out with seen"),
        ({"stayed": STAYED}, None, "needs seen or counts"),
        ({"rules": "conformist"}, None, "needs seen= or counts="),
        ({"rules": "bayesian", "seen": SEEN}, None, "gives no chances"),
        (
            {"rules": "noisy_bayesian", "seen": SEEN},
            ("payoff", 5),
            "needs payoffs of 1 for a success",
        ),
        ({"rules": "conformist", "seen": SEEN, "fixed": {"gamma": 1}}, None, "unknown parameter"),
        ({"rules": "alone", "fixed": {"learning_rate": 2}}, None, "learning_rate=2: must be"),
    ],
)
def test_what_cannot_be_fitted_is_named(options, cell, message):
    table = lab_table().astype(object)
    if cell:
        table.loc[15, cell[0]] = cell[1]
    with pytest.raises(ParameterError, match=message):
        fit(table, **options)


class Habit(Chooser, bayesian=False):
    """The inertia baseline, in plain Python."""

    loyalty: float = 1.0

    def choose(self):
        weights = np.ones(self.model.n_objects)
        if self.model.round:
            weights[self.choice] = math.exp(self.loyalty)
        self.move_by_weights(weights)


class Envious(Chooser, bayesian=False, compiled=True):
    def choose(self):
        weights = np.ones(self.model.n_objects)
        for other in self.neighbours:
            weights[other.choice] += other.success
        self.move_by_weights(weights)


def test_a_users_class_is_fitted_as_it_is_written():
    result = fit(bayesians(10), rules=Habit)
    models = result.models.set_index("model")
    for column in ("log_likelihood", "held_out"):
        assert models.loc["habit", column] == pytest.approx(models.loc["inertia", column], abs=0.02)
    repeat, loyalty = result.estimates[["estimate", "low_if_alike", "high_if_alike"]].to_numpy()
    assert loyalty == pytest.approx(np.log(3 * repeat / (1 - repeat)), abs=0.01)
    with pytest.raises(ParameterError, match="reads its neighbours' results"):
        fit(bayesians(10), rules=Envious)


def test_a_rule_that_gives_a_choice_no_chance_is_ruled_out():
    table = pd.DataFrame({"subject": 1, "round": range(4), "choice": list("abab"), "payoff": 0})
    options = {"rules": "conformist", "seen": "friend", "fixed": {"social_weight": 1}}
    result = fit(table.assign(friend=["", "b", "b", "a"]), **options)
    assert result.models.iloc[-1][["model", "log_likelihood"]].tolist() == ["conformist", -math.inf]
    assert "gives no chance to 2 of the choices" in result.notes[1]


def test_a_real_rooms_table_is_read_as_it_was_played():
    table = room_table(play_at_random(started(6)))
    sample, played = read_sample(table), table.query("person == 1")
    assert (sample.n_people, sample.scored.sum()) == (6, len(played))
    seen = played.filter(regex="seen_(stay|leave)").sum(axis=1)
    assert sample.seen.counts[sample.scored].sum() == seen.sum() > 0
    assert set(sample.told["p_high"]) == set(table["p_high"])


def test_the_command_fits_saves_and_keeps_its_input(tmp_path):
    lab_table().to_csv(path := tmp_path / "lab.csv", index=False)
    before, run = path.read_bytes(), functools.partial(CliRunner().invoke, cli)
    options = ["fit", str(path), "--counts", ",".join(COUNTS), "--rules", "conformist"]
    options += ["--fixed", "conformity=1", "--no-intervals", "--csv"]
    assert "would be written over" in run([*options, str(path)]).output
    assert path.read_bytes() == before
    assert "Seen: n1 at 1, n2 at 2" in run([*options, str(tmp_path / "fit.csv")]).output
    saved = pd.read_csv(tmp_path / "fit.csv").set_index("parameter")
    assert saved.loc["conformity", ["estimate", "note"]].tolist() == [1, "held as asked"]
    best = saved.query("model == 'conformist'")["estimate"][list(CONFORMING)]
    at_best = replayed(bayesians(10), "conformist", **best)
    assert saved.loc["conformity", "log_likelihood"] == pytest.approx(at_best)
