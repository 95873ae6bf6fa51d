import functools
import gc
import types
import weakref
from unittest import mock

import mesa
import networkx as nx
import numpy as np
import pytest

from ca_mesa import Chooser, CumulativeAdvantage, SteppingError, simulate
from tests.support import Explorer, assert_same_run

SMALL = {"n_choosers": 20, "k": 4, "max_rounds": 30, "run_seed": 1}


def finished(model_class=CumulativeAdvantage, **keywords):
    model = model_class(**{**SMALL, **keywords})
    model.run_model()
    return model


def counting(stage, calls):
    stock = getattr(Chooser, stage)

    def method(self):
        calls.append(self.index)
        stock(self)

    return method


@pytest.mark.parametrize("stage", Chooser.stages)
def test_an_override_that_calls_the_stock_stage_changes_nothing(stage):
    calls = []
    subclass = type("Counted", (Chooser,), {stage: counting(stage, calls)})
    assert_same_run(finished(chooser_class={3: subclass, 19: subclass}), simulate(**SMALL))
    assert calls == [3, 19] * 30


@pytest.mark.parametrize("how", ["instance", "class", "base", "mixin", "__class__", "replacement"])
def test_an_override_made_mid_run_is_noticed(how, monkeypatch):
    class Mixin:
        pass

    class Plain(Mixin, Chooser):
        pass

    calls = []
    method, model = (
        counting("reinforce", calls),
        CumulativeAdvantage(chooser_class={7: Plain}, **SMALL),
    )
    model.step()
    chooser, subclass = model.choosers[7], type("Counted", (Plain,), {"reinforce": method})
    if how == "instance":
        chooser.reinforce = types.MethodType(method, chooser)
    elif how == "__class__":
        chooser.__class__ = subclass
    elif how == "replacement":
        chooser.remove()
        assert subclass(model).pos == 7
    else:
        target = {"class": Plain, "base": Chooser, "mixin": Mixin}[how]
        monkeypatch.setattr(target, "reinforce", method, raising=False)
    model.run_model()
    assert calls == (list(range(20)) if how == "base" else [7]) * 29
    assert_same_run(model, simulate(**SMALL))


def test_an_override_made_during_its_own_stage_is_noticed():
    spy = mock.Mock()

    class Persuader(Chooser):
        def choose(self):
            self.model.choosers[9].choose = spy

    CumulativeAdvantage(chooser_class={2: Persuader}, **SMALL).step()
    assert spy.call_count == 2  # its turn, and the trial at step 4


def test_one_who_never_observes_is_still_seen_and_learns_alone():
    class Loner(Chooser):
        def observe(self):
            pass

    model, alone = finished(chooser_class={0: Loner}), simulate(**{**SMALL, "k": 0})
    np.testing.assert_array_equal(model.log_odds[0], alone.log_odds[0])
    assert not np.array_equal(model.log_odds[1], alone.log_odds[1])


def test_observing_twice_doubles_the_neighbours_evidence():
    class Gullible(Chooser):
        def observe(self):
            super().observe()
            super().observe()

    once, twice = finished(max_rounds=1), finished(max_rounds=1, chooser_class=Gullible)
    for one, other in zip(once.choosers, twice.choosers, strict=True):
        for obj in range(20):
            assert other.evidence(obj).neighbours == 2 * one.evidence(obj).neighbours


def test_setting_success_and_stayed():
    class Stoic(Chooser):
        def experience(self):
            self.success = False

        def rechoose(self):
            self.stayed = True

    table = finished(chooser_class=Stoic).datacollector.get_model_vars_dataframe()
    assert (table["false_stay_rate"] == 1).all()
    np.testing.assert_allclose(table["search_cost"], 0.8 / 0.05)


def test_added_evidence_moves_the_next_choice():
    model = CumulativeAdvantage(**SMALL)
    chooser = model.choosers[0]
    other = (chooser.choice + 1) % 20
    chooser.add_evidence(other, 2.5)
    model.step()
    assert chooser.choice == other
    assert chooser.evidence(other).added == 2.5


def test_epsilons_set_on_choosers_equal_those_given_as_parameters():
    class Sceptic(Chooser):
        def __init__(self, model):
            super().__init__(model)
            self.epsilon0, self.epsilon1 = 0.9, 0.05

    given = {"epsilon0": [None] * 19 + [0.9], "epsilon1": [0] * 19 + [0.05]}
    assert_same_run(
        finished(chooser_class={19: Sceptic}), simulate(rationality="custom", **given, **SMALL)
    )


def test_draws_are_fresh_uniform_and_unrelated_to_success():
    from scipy.stats import kstest

    class Drawer(Chooser):
        def experience(self):
            super().experience()
            seen.append((self.draw(), self.draw(), self.success))

    seen = []
    finished(chooser_class=Drawer, max_rounds=200)
    first, second, _ = columns = np.array(seen).T
    assert kstest([*first, *second], "uniform").pvalue > 0.001
    assert np.abs(np.triu(np.corrcoef(columns), 1)).max() < 4 / len(seen) ** 0.5


def test_a_list_of_classes_and_a_factory():
    class Named(Chooser):
        def __init__(self, model, name):
            super().__init__(model)
            self.name = name

    classes = [functools.partial(Named, name="a"), *[Explorer] * 19]
    model = CumulativeAdvantage(chooser_class=classes, **SMALL)
    assert model.choosers[0].name == "a"
    assert len(model.agents_by_type[Explorer]) == 19


@pytest.mark.parametrize(
    ("stage", "misdeed", "message"),
    [
        ("rechoose", lambda c: c.move_to(0), "set stayed instead"),
        ("observe", lambda c: setattr(c, "stayed", False), "cannot set stayed after rechoose"),
        ("reinforce", lambda c: c.choose(), "in the middle of reinforce"),
        ("choose", lambda c: c.model.step(), "in the middle of choose"),
        ("choose", lambda c: c.move_to(20), "obj=20: must be a whole number from 0 to 19"),
        ("choose", lambda c: c.move_to(-1), "obj=-1"),
        ("choose", lambda c: c.add_evidence(0, float("inf")), "nats=inf"),
        ("choose", lambda c: [c.add_evidence(0, 9e6) for _ in "ab"], "all nats added"),
    ],
)
def test_what_an_override_may_not_do(stage, misdeed, message):
    with pytest.raises((SteppingError, ValueError), match=message):
        finished(chooser_class=type("Rogue", (Chooser,), {stage: misdeed}))


def test_the_population_is_fixed():
    model = CumulativeAdvantage(**SMALL)
    with pytest.raises(SteppingError, match="all 20 places are taken"):
        Chooser(model)
    assert len(model.agents) == 20
    model.grid.get_cell_list_contents([4])[0].remove()
    assert model.grid.is_cell_empty(4)
    with pytest.raises(SteppingError, match="place 4 is vacant"):
        model.step()
    newcomer = Explorer(model)
    assert model.grid.get_cell_list_contents([4]) == [newcomer]
    model.step()


def test_other_agents_may_join():
    model = CumulativeAdvantage(**SMALL)
    mesa.Agent(model)
    model.run_model()
    assert model.agents.get("unique_id") == list(range(1, 22))


@pytest.mark.parametrize("by", ["round", "stage", "agent"])
def test_round_hooks_run_however_the_model_is_stepped(by):
    class Advertised(CumulativeAdvantage):
        def before_round(self):
            self.choosers[0].add_evidence(5, 1.0)

        def after_round(self):
            self.running = self.round < 4

    model = Advertised(**SMALL)
    assert not model.step_until(lambda _: False, by=by)
    assert (model.round, model.choosers[0].choice) == (4, 5)
    assert model.choosers[0].evidence(5).added == 4


def test_reporters():
    model = finished(
        model_reporters={"best": lambda m: m.beliefs.max(), "gini": lambda m: -1},
        agent_reporters={"choice": "choice", "beliefs": "beliefs"},
    )
    table = model.datacollector.get_model_vars_dataframe()
    assert table["round"].tolist() == list(range(1, 31))
    assert table["best"].iloc[-1] == model.beliefs.max()
    assert set(table["gini"]) == {-1}
    agents = model.datacollector.get_agent_vars_dataframe()
    np.testing.assert_array_equal(np.stack(agents.loc[30, "beliefs"]), model.beliefs)
    np.testing.assert_array_equal(
        np.stack(agents.loc[1, "beliefs"]), finished(max_rounds=1).beliefs
    )
    assert not finished().datacollector._agent_records


def test_batch_run_pairs_each_round_with_its_own_agents():
    reporters = {"when": lambda chooser: chooser.model.round}
    rows = mesa.batch_run(
        CumulativeAdvantage,
        {**SMALL, "agent_reporters": [reporters]},
        data_collection_period=1,
        display_progress=False,
    )
    assert len(rows) == 20 * 30
    assert all(row["when"] == row["round"] for row in rows)


def test_a_model_is_freed():
    reference = weakref.ref(finished())
    gc.collect()
    assert reference() is None


def test_writes_fail_loudly():
    model = CumulativeAdvantage(**SMALL)
    for array in (model.beliefs, model.log_odds, model.is_high, model.choosers[0].beliefs):
        with pytest.raises(ValueError, match="read-only"):
            array[0] = 0
    for name in ("k", "gini", "p_high"):
        with pytest.raises(AttributeError):
            setattr(model, name, 2)
    with pytest.raises(nx.NetworkXError, match="Frozen"):
        model.grid.G.add_edge(0, 1)
    with pytest.raises(ValueError, match="the network is fixed"):
        model.grid.move_agent(model.choosers[0], 1)


def test_the_table_can_be_read_in_the_middle_of_collecting():
    def rows_so_far(model):
        return len(model.datacollector.get_model_vars_dataframe())

    model = CumulativeAdvantage(max_rounds=3, model_reporters={"k": "k", "rows": rows_so_far})
    model.run_model()
    assert model.datacollector.model_vars["rows"][-2:] == [1, 2]
