"""One seed, one result, whichever way the model is run."""

import copy
import pickle
import random
from concurrent.futures import ThreadPoolExecutor

import mesa
import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ca_mesa import Chooser, CumulativeAdvantage, simulate
from tests.herding.cases import small_runs
from tests.support import Explorer, assert_same_run, python


def by_agent(model):
    while model.running:
        model.step_agent()


def by_stage(model):
    while model.running:
        model.step_stage()


def by_round(model):
    while model.running:
        model.step()


def shuffled(model):
    while model.running:
        for stage in Chooser.stages:
            model.agents.shuffle_do(stage)


def haphazardly(model):
    rng = random.Random(1)
    while model.running:
        waiting = [c for c in model.choosers if not model._schedule.has_had_turn(c.index)]
        anyone = lambda: model.step_agent(rng.choice(waiting))  # noqa: B023, E731
        rng.choice([model.step_agent, anyone, anyone, anyone, model.step_stage, model.step])()


def history(model):
    table = model.datacollector.get_model_vars_dataframe()
    return table.assign(shares=table["shares"].map(tuple))


@settings(max_examples=40)
@given(small_runs(most_rounds=12), st.sampled_from([Chooser, Explorer]))
def test_every_way_of_stepping(case, chooser_class):
    reference = CumulativeAdvantage(chooser_class=chooser_class, **case)
    reference.run_model()
    for drive in (by_agent, by_stage, by_round, shuffled, haphazardly):
        model = CumulativeAdvantage(chooser_class=chooser_class, **case)
        drive(model)
        assert_same_run(model, reference)
        pd.testing.assert_frame_equal(history(model), history(reference), check_exact=True)
        assert model.steps == model.round


@settings(max_examples=60)
@given(small_runs(most_choosers=80, most_rounds=60))
def test_simulate_is_the_same_run(case):
    model, run = CumulativeAdvantage(**case), simulate(history=True, **case)
    model.run_model()
    assert_same_run(model, run)
    assert_same_run(simulate(**case), run)
    table = history(model)
    pd.testing.assert_frame_equal(table[run.history.columns], run.history, check_exact=True)
    np.testing.assert_array_equal(table["shares"].tolist(), run.share_history)


@pytest.mark.parametrize("k", [2, 8, 64])
def test_at_the_papers_settings(k):
    model, run = CumulativeAdvantage(k=k, run_seed=k), simulate(k=k, run_seed=k, history=True)
    model.run_model()
    assert run.converged
    assert_same_run(model, run)
    np.testing.assert_array_equal(history(model)["gini"], run.history["gini"])


def test_a_step_method_written_the_mesa_way():
    class Shuffled(CumulativeAdvantage):
        def step(self):
            for stage in Chooser.stages:
                self.agents.shuffle_do(stage)

    model = Shuffled(n_choosers=30, max_rounds=20, run_seed=2)
    model.run_model()
    assert model.steps == 20
    assert_same_run(model, simulate(n_choosers=30, max_rounds=20, run_seed=2))


@pytest.mark.parametrize("processes", [1, 2])
def test_batch_run(processes):
    grid = {"rationality": "common", "epsilon": 0.5, "k": [2, 64], "run_seed": range(3)}
    rows = mesa.batch_run(
        CumulativeAdvantage, grid, processes, max_steps=10**6, display_progress=False
    )
    assert len(rows) == 6
    for row in rows:
        run = simulate(**{name: row[name] for name in grid})
        row["rounds"] = row["round"]
        np.testing.assert_equal({name: row[name] for name in run.outcomes}, run.outcomes)
        np.testing.assert_array_equal(row["shares"], run.shares)


IN_ANOTHER_PROCESS = """
import json, networkx
from ca_mesa import CumulativeAdvantage, simulate
from tests.support import Explorer
runs = [simulate(n_choosers=20, k=k, max_rounds=30, run_seed=2**63 - 1) for k in (0, 2, 5, 16)]
runs += [simulate(network=networkx.les_miserables_graph(), rationality="custom", epsilon0=0.8,
                  epsilon1=0.4, max_rounds=9, run_seed=1)]
runs += [CumulativeAdvantage(n_choosers=20, chooser_class=Explorer, max_rounds=20, run_seed=3)]
runs[-1].run_model()
result = json.dumps([[run.log_odds.tolist(), run._record] for run in runs])
print(result)
"""


@pytest.mark.parametrize(
    "env", [{"PYTHONHASHSEED": "123"}, {"NUMBA_DISABLE_JIT": "1"}], ids=["compiled", "uncompiled"]
)
def test_another_process(env):
    here = {}
    exec(IN_ANOTHER_PROCESS, here)
    there = python("-W", "error", "-c", IN_ANOTHER_PROCESS, env=env)
    assert there.returncode == 0, there.stderr
    assert there.stdout.strip() == here["result"]


def test_threads():
    with ThreadPoolExecutor(4) as pool:
        runs = list(pool.map(lambda seed: simulate(run_seed=seed % 2), range(8)))
    for run in runs:
        assert_same_run(run, runs[run.run_seed])
    assert not np.array_equal(runs[0].log_odds, runs[1].log_odds)


@pytest.mark.parametrize("duplicate", [copy.deepcopy, lambda m: pickle.loads(pickle.dumps(m))])
def test_a_copy_made_mid_stage_goes_its_own_way_to_the_same_end(duplicate):
    model = CumulativeAdvantage(
        n_choosers=20, chooser_class={3: Explorer}, max_rounds=40, run_seed=1
    )
    model.step_until(lambda m: m.round == 5 and m.stage == "observe", by="stage")
    model.step_agent()
    assert model.grid
    twin = duplicate(model)
    twin.run_model()
    assert model.round == 5
    model.run_model()
    assert_same_run(model, twin)
    assert twin.steps == 40


def test_a_run_can_be_pickled():
    run = simulate(max_rounds=20)
    assert_same_run(pickle.loads(pickle.dumps(run)), run)


def test_seeds():
    drawn = simulate(max_rounds=5)
    assert_same_run(drawn, simulate(**drawn.parameters.as_dict()))
    assert drawn.run_seed != simulate(max_rounds=5).run_seed
    assert CumulativeAdvantage(rng=7).run_seed == CumulativeAdvantage(rng=np.int64(7)).run_seed == 7
    one, other = (CumulativeAdvantage(rng=np.random.default_rng(3)) for _ in range(2))
    assert one.run_seed == other.run_seed
    assert one.random.random() == other.random.random()
