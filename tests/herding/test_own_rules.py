"""The world describes what choosers really do, whatever their rule and the order of turns."""

import functools
from collections import Counter

import mesa
import numpy as np
import pytest

from ca_mesa import (
    Chooser,
    CumulativeAdvantage,
    ParameterError,
    SteppingError,
    per_chooser,
    per_object,
    simulate,
)
from tests.support import Explorer, assert_same_run, python

SMALL = {"n_choosers": 20, "k": 4, "max_rounds": 12, "run_seed": 1}


class Majority(Chooser):
    def choose(self):
        votes = Counter(other.choice for other in self.neighbours)
        self.move_to(min(votes, key=lambda obj: (-votes[obj], obj)))


class LoseShift(Chooser, bayesian=False):
    shifts = per_chooser(0)

    def __init__(self, model):
        super().__init__(model)
        self.diary = {"rounds": []}

    def choose(self):
        self.diary["rounds"].append(self.model.round)
        if not self.success:
            self.shifts += 1
            self.move_to(int(self.draw() * self.model.n_objects))


def test_a_herd_of_majority_followers_is_measured_as_one():
    model = CumulativeAdvantage(chooser_class=Majority, **SMALL | {"n_choosers": 100, "k": 50})
    model.run_model()
    assert len({chooser.choice for chooser in model.choosers}) == 1
    assert (model.top_share, model.concentration, model.local_concentration) == (1, 1, 1)
    assert all(chooser.stayed for chooser in model.choosers)


@pytest.mark.parametrize("cls", [Majority, LoseShift, "copier", "thompson", "chart_follower"])
def test_shares_count_what_was_taken_and_a_leave_foretells_a_move(cls):
    model, signalled, totals = CumulativeAdvantage(chooser_class=cls, **SMALL), None, 0
    while model.running:
        before = np.array(model.agents.get("choice"))
        model.step()
        taken = np.array(model.agents.get("choice"))
        totals += np.bincount(taken, minlength=20)
        np.testing.assert_array_equal(model.counts, np.bincount(taken, minlength=20))
        np.testing.assert_array_equal(model.totals, totals)
        assert model.expected_search_cost == np.mean(~model.is_high[taken])
        if signalled:
            np.testing.assert_array_equal(signalled, taken == before)
        signalled = model.agents.get("stayed")


def test_the_trial_at_step_4_leaves_no_trace():
    model, failures = CumulativeAdvantage(chooser_class=LoseShift, **SMALL), 0
    chooser = model.choosers[0]
    while model.running:
        failures += not chooser.success
        model.step()
    assert (chooser.diary["rounds"], chooser.shifts) == (list(range(12)), failures)


@pytest.mark.parametrize("stage", Chooser.stages)
def test_nothing_read_of_others_depends_on_the_order_of_turns(stage):
    def snoop(self):
        model, others = self.model, self.neighbours
        names = "choice", "success", "stayed", "epsilon0", "stay_weight", "mood", "tally", "beliefs"
        seen = [getattr(other, name) for other in others for name in names]
        seen += [model.counts, model.totals, model.favourites, model.log_odds]
        views[model.round, model.stage, self.index] = np.concatenate(
            [np.ravel(value) for value in [*seen, model.memory_of("tally")]]
        )
        self.mood, self.epsilon0 = self.draw(), self.draw()
        self.tally[self.choice] += 1
        self.add_evidence(int(self.draw() * 20), 1.0)
        getattr(Explorer, stage)(self)

    members = {stage: snoop, "mood": per_chooser(0.0), "tally": per_object()}
    cls, orders = type("Snoop", (Explorer,), members), []
    for order in (list, reversed):
        orders.append(views := {})
        model = CumulativeAdvantage(chooser_class=dict.fromkeys(range(20), cls), **SMALL)
        for _ in range(3 * 5):
            for chooser in order(model.choosers):
                model.step_agent(chooser)
    np.testing.assert_equal(*orders)


def test_a_turn_cannot_change_another_chooser():
    class Meddler(Chooser):
        def observe(self):
            self.neighbours[0].add_evidence(0, 1.0)

    with pytest.raises(SteppingError, match="the order of turns would matter"):
        simulate(chooser_class=Meddler, **SMALL)


def test_qualities_hold_in_every_seed_and_cost_is_regret():
    qualities = np.array([0.4, 0.9, 0.7, 0.9])
    for seed in range(3):
        model = CumulativeAdvantage(qualities=qualities, **SMALL | {"run_seed": seed})
        regret = wins = 0
        while model.running:
            model.step()
            regret += np.mean(0.9 - qualities[model.agents.get("choice")]) / 0.5
            wins += np.mean(model.agents.get("success"))
        assert model.is_high.tolist() == [False, True, False, True]
        assert (model.n_high, model.p_high) == (2, 0.8)
        assert model.total_expected_search_cost == pytest.approx(regret)
        assert model.total_search_cost == pytest.approx((12 * 0.9 - wins) / 0.5)


@pytest.mark.parametrize("more", [{}, {"change_round": 5}])
def test_two_qualities_are_the_papers_world(more):
    drawn = simulate(**SMALL, **more)
    assert_same_run(simulate(qualities=simulate(**SMALL).qualities, **SMALL, **more), drawn)


def test_a_mix_has_its_shares_and_outcomes_for_each_kind():
    mix = {Majority: 0.25, "copier": 0.1}
    run = simulate(chooser_class=mix, **SMALL)
    groups = run.chooser_table().groupby("kind")
    assert groups.size().to_dict() == {"bayesian": 13, "copier": 2, "majority": 5}
    (row,) = mesa.batch_run(
        CumulativeAdvantage, {"chooser_class": [mix], **SMALL}, display_progress=False
    )
    for name, cost in groups["total_expected_search_cost"].mean().items():
        assert run.outcomes[f"{name}_cost"] == row[f"{name}_cost"] == pytest.approx(cost)
        assert run.outcomes[f"{name}_share_high"] == groups["on_high"].mean()[name]


@pytest.mark.parametrize(
    "settings",
    [
        {"chooser_class": "explorer=0.5", "rate": [0.0] * 10 + [1.0] * 10},
        {"chooser_class": "copier", "max_rounds": 1_000_000, "n_choosers": 3, "k": 2},
        {"qualities": [0.5] * 19 + [0.9], "n_high": 5},
    ],
)
def test_the_recorded_parameters_repeat_the_run(settings):
    p = simulate(**SMALL | settings).parameters
    assert type(p).checked(**p.as_dict()) == type(p).checked(**p.changed()) == p


def test_a_parameter_is_each_choosers_own():
    class Picky(Chooser):
        pick: int = 3

        def choose(self):
            self.move_to(self.pick)

    picks = {node: node for node in reversed(range(20))}
    classes = [Picky, functools.partial(Picky)] * 10
    model = CumulativeAdvantage(chooser_class=classes, pick=picks, **SMALL)
    model.choosers[0].pick = 1
    model.step()
    assert model.agents.get("choice") == [1, *range(1, 20)]
    with pytest.raises(AttributeError, match="each agent's own"):
        model.pick = 2


def test_a_newcomer_of_another_class_brings_its_memory():
    model = CumulativeAdvantage(**SMALL)
    model.step()
    model.choosers[3].remove()
    newcomer = LoseShift(model)
    model.run_model()
    assert newcomer.shifts == model.memory_of("shifts")[3] > 0
    assert np.isnan(model.beliefs[3]).all()
    assert "shifts = " in newcomer.explain()


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"chooser_class": "coppier"}, "did you mean copier"),
        ({"chooser_class": "copier", "certainty": 0.9}, "have no beliefs"),
        ({"chooser_class": "copier", "rationality": "common", "epsilon": 0.5}, "ignored by copier"),
        ({"chooser_class": "copier", "head_start": 1}, "ignored by copier"),
        ({"chooser_class": "copier", "qualities": [0.1, 0.2], "p_low": 0.1}, "ignored by copier"),
        ({"chooser_class": "explorer", "rate": 2}, r"rate=2: must be a number in \[0, 1\]"),
        ({"chooser_class": "explorer", "rate": [0.1, 0.2]}, "one number, or 20"),
        ({"rate": 0.1}, "unknown parameter 'rate'"),
        ({"chooser_class": {"copier": 0.7, "explorer": 0.7}}, "add up to 1"),
        ({"chooser_class": {"copier": 0.001}}, "would leave no copier"),
        ({"chooser_class": "copier=0.1,copier=0.2"}, "twice"),
        ({"chooser_class": "missing.py:Mine"}, "cannot read missing.py"),
        ({"chooser_class": {"copier": 3}}, "its share"),
        ({"chooser_class": {0: "copier"}, "head_start": [5] + [0] * 19}, "would reach no chooser"),
        ({"chooser_class": {0: "copier"}, "n_deviators": 1, "deviator_epsilon0": 0}, "deviators"),
        ({"chooser_class": type("Mine", (Chooser,), {"rate": 0.1}), "rate": 0.2}, "annotate it"),
        ({"chooser_class": int}, "a subclass of Chooser"),
        ({"qualities": [0.5]}, "must be 2 to"),
        ({"qualities": [0.5, 0.6], "n_objects": 3}, "must be left out, or 2"),
        ({"qualities": [0.1, 0.2, 0.3], "change_round": 2}, "just two qualities"),
    ],
)
def test_what_is_refused(settings, message):
    with pytest.raises(ParameterError, match=message):
        simulate(**SMALL | settings)


@pytest.mark.parametrize(
    ("members", "keywords", "message"),
    [
        ({"step": lambda self: None}, {}, "choose, experience, reinforce, rechoose, observe"),
        ({"epsilon0": 0.9}, {}, r"set it in start\(\)"),
        ({"choice": per_chooser(0)}, {}, "another name"),
        ({"confidence": per_chooser(0.0)}, {}, "is measured"),
        ({}, {"bayesian": False}, "must define choose"),
        ({"__init__": lambda self, model: None}, {"compiled": True}, "per_chooser"),
    ],
)
def test_a_class_that_would_mislead_is_refused_where_it_is_written(members, keywords, message):
    with pytest.raises(TypeError, match=message):
        type("Mine", (Chooser,), members, **keywords)


def test_a_returned_choice_and_an_impossible_confidence_are_refused():
    class Sure(LoseShift):
        confidence = per_chooser(0.0)

        def observe(self):
            self.confidence = 7

    with pytest.raises(ValueError, match="confidence is a probability"):
        simulate(chooser_class=Sure, **SMALL)
    with pytest.raises(TypeError, match="returns would be ignored"):
        simulate(chooser_class=type("Mine", (Chooser,), {"choose": lambda self: 2}), **SMALL)


def test_names_that_an_older_class_took_for_itself_still_work():
    class Old(Explorer):
        def __init__(self, model):
            super().__init__(model)
            self.memory, self.payoff, self.kind = [], 0, "old"

    assert_same_run(simulate(chooser_class=Old, **SMALL), simulate(chooser_class=Explorer, **SMALL))


def test_editing_one_equation_changes_no_other():
    script = """
from ca_mesa.herding.bayesian import evidence
from ca_mesa import CumulativeAdvantage
evidence.success_weight = lambda p_low, p_high: evidence.NAT
model = CumulativeAdvantage(n_choosers=4, k=2, rationality="common", epsilon=0.0, run_seed=1)
model.step()
chooser = next(chooser for chooser in model.choosers if chooser.success)
print(chooser.evidence(chooser.choice).own, round(chooser.stay_weight, 6))
"""
    printed = python("-c", script, env={"NUMBA_DISABLE_JIT": "1"}).stdout.split()
    assert printed == ["1.0", str(round(np.log(0.8 / 0.75), 6))]
