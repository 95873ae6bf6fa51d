import os
import random
import re
import signal
import subprocess
import sys
import time

import numpy as np
import pytest

from ca_mesa import Chooser, CumulativeAdvantage, ParameterError, SteppingError, simulate
from tests.support import Explorer, assert_same_run, python

SMALL = {"n_choosers": 10, "k": 4, "max_rounds": 40, "run_seed": 1}


def test_step_agent_reports_each_turn_in_order():
    model = CumulativeAdvantage(**SMALL)
    for round_number in (1, 2):
        for stage in Chooser.stages:
            for chooser in model.choosers:
                before = model.beliefs
                turn = model.step_agent()
                assert (turn.round, turn.stage, turn.chooser) == (round_number, stage, chooser)
                np.testing.assert_array_equal(turn.belief_before, before[chooser.index])
                np.testing.assert_array_equal(turn.belief_after, chooser.beliefs)
                assert set(np.nonzero(before != model.beliefs)[0]) <= {chooser.index}
                assert str(turn).startswith(
                    f"Round {round_number}, {stage}: Chooser {chooser.pos} "
                )


def test_a_turn_says_why():
    model = CumulativeAdvantage(n_choosers=1, k=0, run_seed=1)
    choose, experience, reinforce, rechoose, observe = (model.step_agent().why for _ in range(5))
    assert "20 objects are tied" in choose
    assert "had a failure" in experience
    assert "from 25.00% to 21.05% (-0.223 nats)" in reinforce  # .25 * .2 / (.25 * .2 + .75 * .25)
    assert rechoose.startswith("left")
    assert observe == "watches nobody."
    explorer = CumulativeAdvantage(chooser_class=Explorer, **SMALL)
    assert "its own choose method" in explorer.step_agent().why


def test_turns_out_of_order_are_refused_and_do_no_harm():
    model = CumulativeAdvantage(**SMALL)
    first = model.choosers[0]
    with pytest.raises(SteppingError, match="the stage is choose"):
        first.observe()
    first.choose()
    with pytest.raises(SteppingError, match="has had its turn"):
        model.step_agent(first)
    with pytest.raises(SteppingError, match="not one of this model's"):
        model.step_agent(CumulativeAdvantage(**SMALL).choosers[1])
    model.run_model()
    assert_same_run(model, simulate(**SMALL))


def test_a_finished_model_stays_as_it_is():
    model = CumulativeAdvantage(**SMALL)
    model.run_model()
    assert model.step_agent() is None
    model.step_stage()
    model.step()
    assert model.steps == 40
    model.running = True
    model.step()
    assert len(model.datacollector.get_model_vars_dataframe()) == 40
    assert_same_run(model, simulate(**SMALL))


def test_step_until():
    model, run = CumulativeAdvantage(run_seed=1), simulate(run_seed=1, history=True)
    assert model.step_until(lambda m: m.share_high > 0.9)
    assert model.round == run.history.query("share_high > 0.9")["round"].iloc[0]
    assert model.step_until(lambda m: not m.choosers[7].stayed or m.stage == "observe", by="agent")
    assert not model.step_until(lambda m: m.all_low)
    with pytest.raises(ParameterError, match="by='tick'"):
        model.step_until(bool, by="tick")


def test_evidence_adds_up_and_matches_what_happened():
    model = CumulativeAdvantage(chooser_class=Explorer, rationality="common", epsilon=0.5, **SMALL)
    chooser, experiences, social = model.choosers[2], np.zeros((20, 2), int), np.zeros(20)
    while model.running:
        model.step()
        experiences[chooser.choice, int(chooser.success)] += 1
        for other in model.grid.get_neighbors(chooser.pos):
            social[other.choice] += np.log(0.9 / 0.875 if other.stayed else 0.2 / 0.25)
    for obj in range(20):
        e = chooser.evidence(obj)
        assert [e.failures, e.successes] == experiences[obj].tolist()
        assert e.own == pytest.approx(experiences[obj] @ np.log([0.2 / 0.25, 0.8 / 0.75]), abs=1e-7)
        assert e.neighbours == pytest.approx(social[obj], abs=1e-7)
        assert e.prior + e.own + e.neighbours == e.log_odds == chooser.log_odds[obj]


def test_explain_shows_sums_beside_the_runner_up():
    model = CumulativeAdvantage(**SMALL)
    assert "tied with 19 other objects" in model.choosers[0].explain()
    model.run_model()
    for chooser in model.choosers:
        text = chooser.explain()
        prior, own, neighbours, total = np.array(re.findall(r"[+-]\d+\.\d+", text), float).reshape(
            4, 2
        )
        np.testing.assert_allclose(prior + own + neighbours, total, atol=0.002)
        rivals = np.delete(chooser.log_odds, chooser.choice)
        np.testing.assert_allclose(
            total, [chooser.log_odds[chooser.choice], rivals.max()], atol=1e-3
        )


class Diarist(Explorer):
    def __init__(self, model):
        super().__init__(model)
        self.diary = []

    def reinforce(self):
        super().reinforce()
        self.diary.append(self.random.random())


class Custom(CumulativeAdvantage):
    def __init__(self, size):
        super().__init__(n_choosers=size, k=4, max_rounds=40, chooser_class=Diarist)
        self.calls = 0

    def step(self):
        self.calls += 1
        super().step()


def test_rewind_resets_everything_even_with_a_drawn_seed():
    model = Custom(10)
    model.datacollector._new_model_reporter("calls", "calls")
    model.step_until(lambda m: m.round == 7)
    beliefs, diary = model.log_odds, list(model.choosers[0].diary)
    model.run_model()
    end = model.log_odds
    model.rewind(7)
    assert (model.round, model.steps, model.calls, len(model.agents)) == (7, 7, 7, 10)
    assert model.choosers[0].diary == diary
    assert model.datacollector.get_model_vars_dataframe()["calls"].tolist() == list(range(1, 8))
    np.testing.assert_array_equal(model.log_odds, beliefs)
    model.run_model()
    np.testing.assert_array_equal(model.log_odds, end)
    with pytest.raises(ParameterError, match="to_round=41: must be a whole number from 0 to 40"):
        model.rewind(41)


def test_rewind_refuses_a_past_that_it_cannot_replay():
    model = CumulativeAdvantage(**SMALL)
    model.step()
    model.choosers[0].add_evidence(0, -1e-6)
    model.step_until(lambda m: m.round == 5)
    beliefs = model.log_odds
    with pytest.raises(SteppingError, match="comes out differently"):
        model.rewind(3)
    np.testing.assert_array_equal(model.log_odds, beliefs)
    model.step()
    model.rewind(1)
    assert model.round == 1


def test_rewind_notices_unseeded_randomness():
    class Fickle(Chooser):
        def choose(self):
            self.move_to(random.SystemRandom().randrange(20))

    model = CumulativeAdvantage(chooser_class=Fickle, **SMALL)
    model.run_model()
    with pytest.raises(SteppingError, match="random numbers that the seed does not fix"):
        model.rewind(30)


@pytest.mark.parametrize("error", [ValueError, KeyboardInterrupt])
@pytest.mark.parametrize("by", ["round", "stage", "agent"])
def test_after_an_exception_the_model_says_how_to_go_on(error, by):
    class Faulty(Chooser):
        def reinforce(self):
            super().reinforce()
            if self.model.round == 3 and faults:
                raise faults.pop()

    faults = [error]
    model = CumulativeAdvantage(chooser_class={5: Faulty}, **SMALL)
    with pytest.raises(error):
        model.step_until(lambda _: False, by=by)
    ways = [model.step, model.step_stage, model.step_agent, model.run_model]
    if hasattr(model, "run_for"):
        ways.append(lambda: model.run_for(2))
    for way in ways:
        with pytest.raises(SteppingError, match=r"cannot go on.*rewind\(3\)"):
            way()
    model.rewind(3)
    model.run_model()
    assert_same_run(model, simulate(**SMALL))


def test_ctrl_c_leaves_a_model_that_can_go_on():
    class Interrupter(Chooser):
        def reinforce(self):
            if self.model.round == 3:
                signal.raise_signal(signal.SIGINT)
            super().reinforce()

    model = CumulativeAdvantage(chooser_class={5: Interrupter}, **SMALL)
    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt):
            model.run_model()
    finally:
        signal.signal(signal.SIGINT, previous)
    assert model.round == 4
    model.run_model()
    assert_same_run(model, simulate(**SMALL))


@pytest.mark.skipif(os.name == "nt", reason="needs POSIX signals")
def test_ctrl_c_stops_a_compiled_run_that_would_take_minutes():
    script = """
import signal
from ca_mesa import simulate
signal.signal(signal.SIGINT, signal.default_int_handler)
simulate(max_rounds=1)
print(flush=True)
simulate(n_choosers=5000, certainty=None, max_rounds=10**8)
"""
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", script], **pipes) as process:
        try:
            process.stdout.readline()
            time.sleep(0.5)
            process.send_signal(signal.SIGINT)
            assert b"KeyboardInterrupt" in process.communicate(timeout=20)[1]
        finally:
            process.kill()


def test_pdb_steps_into_the_rule():
    script = """
from ca_mesa import CumulativeAdvantage
from ca_mesa.herding import stages
model = CumulativeAdvantage(n_choosers=10, k=4, run_seed=1)
breakpoint()
model.step()
"""
    commands = (
        "break stages.reinforce\ncontinue\nstep\np 'tries', len(s.recent_tries)\nclear 1\nc\n"
    )
    result = python("-c", script, input=commands, env={"NUMBA_DISABLE_JIT": "1"})
    assert "add_experiences" in result.stdout
    assert "('tries', 10)" in result.stdout
