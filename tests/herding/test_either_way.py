"""One class gives the same bits compiled, in plain Python, in a mix, and however it is stepped."""

import math
import pickle
import random
from typing import Annotated

import numpy as np
import pandas as pd
import pytest

from ca_mesa import Chooser, CumulativeAdvantage, Real, per_chooser, per_object, simulate
from ca_mesa.herding.choosers import LIBRARY, library_class
from tests.support import assert_same_run

SMALL = {"n_choosers": 14, "k": 4, "max_rounds": 25, "run_seed": 5}
WORLD = {"qualities": [0.9, 0.5, 0.75, 0.9, 0.2], **SMALL}
PATIENCE = 2


def in_python(cls):
    return type(cls.__name__, (cls,), {})


def leader(chooser):
    """A helper outside the class, which is handed the chooser."""
    votes = np.zeros(chooser.model.n_objects)
    for other in chooser.neighbours:
        votes[other.choice] += other.mood + other.wins[other.choice] + other.beliefs[other.choice]
    return chooser.best_of(votes)


class Moody(Chooser):
    mood = per_chooser(0.5)

    def reinforce(self):
        super().reinforce()
        self.mood = 0.9 * self.mood + 0.1 * self.payoff**3


class Everything(Moody, compiled=True):
    """Uses the whole interface, and reads others in the very stages that change them."""

    daring: Annotated[float, Real(0, 1), "How often it strays"] = 0.3
    loyal: bool = True
    WEIGHTS = (0.25, 0.5)

    losses = per_chooser(0)
    is_sulking = per_chooser(False)
    wins = per_object()

    @property
    def is_fed_up(self):
        return self.losses >= PATIENCE

    @staticmethod
    def squash(x):
        return 1 / (1 + math.exp(-x))

    def start(self):
        self.wins = self.draw()
        self.epsilon0 = 0.5 if self.index % 2 else None
        self.add_evidence(self.index % self.model.n_objects, nats=0.25)

    def choose(self):
        self.mood += 0.01  # which the trial at step 4 must not add a second time
        if self.is_fed_up:
            self.choice = leader(self)
        elif self.draw() < self.daring:
            self.move_by_weights(self.model.totals + self.model.shares + self.beliefs)
        else:
            Chooser.choose(self)

    def experience(self):
        super().experience()
        if self.neighbours[-1].success and self.draw_normal() > 1:
            self.success = True

    def reinforce(self):
        super().reinforce()
        self.losses = 0 if self.success else self.losses + 1
        self.wins[self.choice] += self.success + self.WEIGHTS[0] * self.neighbours[0].mood

    def rechoose(self):
        super().rechoose()
        self.is_sulking = sum(other.stayed for other in self.neighbours[1:]) < 2
        self.stayed = self.stayed or (self.loyal and self.is_sulking)
        if all(other.success for other in self.neighbours if other.index % 2):
            self.mood = np.array([other.mood for other in self.neighbours]).max()

    def observe(self):
        super().observe()
        other = self.model.choosers[int(self.draw_beta(0.5, 2) * self.model.n_choosers)]
        pull = self.squash(other.log_odds[self.choice]) * other.epsilon0 + other.stay_weight
        self.add_evidence(self.choice, pull * self.model.counts[self.choice] / 100)
        self.epsilon1 = 0.01 * self.draw() * (other is not self.neighbours[0])


def assert_same(one, other):
    assert_same_run(one, other)
    for name in ("choice", "success", "stayed", "memory"):
        np.testing.assert_array_equal(getattr(one._state, name), getattr(other._state, name))


def shuffled_by_agent(model):
    order = random.Random(1)
    while model.running:
        for chooser in order.sample(model.choosers, len(model.choosers)):
            model.step_agent(chooser)


@pytest.mark.parametrize("name", [*LIBRARY[1:], "everything"])
def test_compiled_and_plain_and_stepped_are_one_run(name):
    cls = Everything if name == "everything" else library_class(name)
    compiled = simulate(chooser_class=cls, history=True, **WORLD)
    plain = simulate(chooser_class=in_python(cls), history=True, **WORLD)
    assert_same(compiled, plain)
    pd.testing.assert_frame_equal(compiled.history, plain.history, check_exact=True)
    assert_same(compiled, simulate(chooser_class=cls, **WORLD))
    for drive in (CumulativeAdvantage.run_model, shuffled_by_agent):
        model = CumulativeAdvantage(chooser_class=cls, **WORLD)
        drive(model)
        assert_same(compiled, model)
        model.rewind(7)
        assert model.gini_all == compiled.history["gini_all"][6]
        twin = pickle.loads(pickle.dumps(model))
        twin.run_model()
        assert_same(compiled, twin)


def test_a_mix_is_one_run_whichever_of_its_classes_are_compiled():
    classes = [library_class(name) for name in LIBRARY[1:]]
    settings = WORLD | {"n_choosers": 40}
    compiled = simulate(chooser_class=dict.fromkeys(classes, 1 / 16), **settings)
    for step in (1, 2):
        mixed = [cls if at % step else in_python(cls) for at, cls in enumerate(classes)]
        other = simulate(chooser_class=dict.fromkeys(mixed, 1 / 16), **settings)
        assert_same(compiled, other)
        np.testing.assert_equal(compiled.outcomes, other.outcomes)
