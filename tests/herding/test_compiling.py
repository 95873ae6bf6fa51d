"""What runs is the code that is written, and what cannot be compiled is named with its line."""

import math
import random

import numpy as np
import pytest

from ca_mesa import Chooser, CumulativeAdvantage, ParameterError, per_chooser, per_object, simulate
from tests.support import python

SMALL = {"n_choosers": 6, "k": 2, "max_rounds": 4, "run_seed": 1}
TARGET = 1


def by_counting(chooser):
    return len(chooser.neighbours) + chooser.unheard_of  # at fault


class Undeclared(Chooser, compiled=True):
    def choose(self):
        self.count = 1  # at fault


class Unseeded(Chooser, compiled=True):
    def choose(self):
        self.move_to(random.randrange(3))  # at fault


class UnseededByNumPy(Chooser, compiled=True):
    def choose(self):
        self.move_to(np.random.randint(3))  # at fault


class Helped(Chooser, compiled=True):
    def choose(self):
        self.move_to(by_counting(self))


class Meddling(Chooser, compiled=True):
    def rechoose(self):
        self.neighbours[0].stayed = False  # at fault


class Rigging(Chooser, compiled=True):
    def choose(self):
        self.model.counts[0] = 9  # at fault


class Ranking(Chooser, compiled=True):
    def choose(self):
        self.move_to(np.argsort(self.model.counts)[-1])  # at fault


class Inverting(Chooser, compiled=True):
    def choose(self):
        self.move_to(~self.success + 2)  # at fault


class Returning(Chooser, compiled=True):
    def choose(self):  # at fault
        return 2


class Reading(Chooser, compiled=True):
    def choose(self):
        self.move_to(0)
        open("choices.txt").close()  # at fault


@pytest.mark.parametrize(
    ("cls", "advice"),
    [
        (Undeclared, r"count = per_chooser\(0.0\)"),
        (Unseeded, r"use self.draw\(\)"),
        (UnseededByNumPy, r"use self.draw\(\)"),
        (Helped, "has no unheard_of"),
        (Meddling, "only its own chooser"),
        (Rigging, "readonly|immutable|read-only"),
        (Ranking, "mergesort"),
        (Inverting, "write not"),
        (Returning, "set self.choice"),
        (Reading, "open"),
    ],
)
def test_what_cannot_be_compiled_is_named_with_its_line(cls, advice):
    with pytest.raises(ParameterError, match=rf"line \d+:\n.*# at fault\n(?s:.*)({advice})"):
        simulate(chooser_class=cls, **SMALL)


class Careless(Chooser, compiled=True):
    slip: int = 0
    tally = per_object()
    whole = per_chooser(0)

    def choose(self):
        if self.slip == 1:
            self.tally[self.model.n_objects] += 1
        elif self.slip == 2:
            self.tally[0] = self.neighbours[2].choice
        elif self.slip == 3:
            self.move_to(-1)
        elif self.slip == 4:
            self.whole = 0.5
        elif self.slip == 5:
            self.move_to(1 // self.whole)
        elif self.slip == 6:
            self.add_evidence(0, math.nan)
        elif self.slip == 7:
            for other in self.neighbours:
                if other.success and other != self:
                    best = other.choice
            self.move_to(best)
        elif self.slip == 8:
            self.tally[0] = math.log(self.model.round)
        elif self.slip == 9:
            self.tally[0] = 1 / math.exp(800 + self.index)
        self.tally[-1] = 2.0**-self.index


ERRORS = [IndexError, IndexError, ValueError, TypeError, ZeroDivisionError, ValueError]
ERRORS += [UnboundLocalError, ValueError, OverflowError]


@pytest.mark.parametrize(("slip", "error"), list(enumerate(ERRORS, 1)))
def test_a_slip_raises_what_it_would_in_python(slip, error):
    with pytest.raises(error, match=r"the compiled Careless, at choose\(\) in round 1"):
        simulate(chooser_class=Careless, slip=slip, **SMALL)
    with pytest.raises(error):
        simulate(chooser_class=type("Plain", (Careless,), {}), slip=slip, **SMALL)


def test_a_compiled_instance_follows_its_parameters_and_refuses_its_own_methods():
    model = CumulativeAdvantage(chooser_class=Careless, **SMALL)
    model.step()
    np.testing.assert_array_equal(model.memory_of("tally")[:, -1], 0.5 ** np.arange(6))
    with pytest.raises(AttributeError, match="Make a subclass"):
        model.choosers[0].choose = print
    model.choosers[2].slip = 1
    with pytest.raises(IndexError):
        model.step()


def test_an_edit_is_compiled_and_nothing_else_is(monkeypatch):
    class Aimer(Chooser, compiled=True, bayesian=False):
        offset: int = 0

        def choose(self):
            self.move_to(TARGET + self.offset)

    first = simulate(chooser_class=Aimer, **SMALL)
    model = CumulativeAdvantage(chooser_class=Aimer, offset=2, **SMALL)
    model.step()
    assert (first.counts[1], model.counts[3]) == (6, 6)
    assert model._engine._rules() == first._engine._rules()
    monkeypatch.setitem(globals(), "TARGET", 5)
    model.step()
    assert model.counts[7] == 6
    Aimer.choose = lambda self: self.move_to(9)
    assert simulate(chooser_class=Aimer, **SMALL).counts[9] == 6


def test_a_class_with_no_source_compiles_and_pdb_stops_in_it():
    script = """
from ca_mesa import Chooser, CumulativeAdvantage, simulate
class Mine(Chooser, compiled=True):
    rate: float = 0.5
    def choose(self):
        if self.draw() < self.rate:
            self.move_to(0)
        else:
            super().choose()
print(simulate(chooser_class=Mine, rate=1, max_rounds=2).top_share)
model = CumulativeAdvantage(chooser_class=Mine)
def trace(frame, event, _):
    if frame.f_code.co_qualname == "Mine.choose":
        print(frame.f_locals["self"])
import sys
sys.settrace(trace)
model.step_agent()
"""
    result = python("-c", script)
    assert result.stdout.split() == ["1.0", "Mine", "0"], result.stderr
