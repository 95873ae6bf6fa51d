"""In all three models, a Mesa idiom takes effect or is refused, and rewinding is true."""

import copy
import pickle
import threading

import mesa
import numpy as np
import pandas as pd
import pytest

from ca_mesa import (
    Chooser,
    ContagionModel,
    CumulativeAdvantage,
    LearningModel,
    ParameterError,
    SteppingError,
    simulate,
)
from ca_mesa.herding.parameters import Parameters

MODELS = [CumulativeAdvantage, LearningModel, ContagionModel]
each_model = pytest.mark.parametrize("cls", MODELS)
SHORT = {"max_rounds": 10, "run_seed": 1}


def finished(cls, **more):
    model = cls(**SHORT | more)
    model.run_model()
    return model


def table(model):
    frame = model.datacollector.get_model_vars_dataframe()
    return frame.assign(**{name: frame[name].map(tuple) for name in {"shares"} & set(frame)})


def advanced(model, rounds):
    model.step_until(lambda model: model.round == rounds)
    return model


class AlsoInStep(CumulativeAdvantage):
    def step(self):
        super().step()
        self.datacollector.collect(self)


class AlsoAtFirst(CumulativeAdvantage):
    def __init__(self, **settings):
        super().__init__(**settings)
        self.datacollector.collect(self)


class BeforeTheStep(CumulativeAdvantage):
    def step(self):
        self.datacollector.collect(self)
        super().step()


class TwiceAStep(CumulativeAdvantage):
    def step(self):
        super().step()
        super().step()


class Sparse(CumulativeAdvantage):
    def __init__(self, agent_reporters, **settings):
        super().__init__(**settings)
        self.datacollector = mesa.DataCollector({"round": "round"}, agent_reporters)

    def step(self):
        super().step()
        if self.round % 4 == 0:
            self.datacollector.collect(self)


@pytest.mark.parametrize("period", [-1, 1])
@pytest.mark.parametrize("cls", [AlsoInStep, AlsoAtFirst, BeforeTheStep, TwiceAStep, Sparse])
def test_batch_run_has_each_round_once_with_its_own_agents(cls, period):
    reporters = [{"when": lambda chooser: chooser.model.round}]
    settings = SHORT | {"n_choosers": 3, "k": 2, "agent_reporters": reporters}
    rows = pd.DataFrame(
        mesa.batch_run(cls, settings, data_collection_period=period, display_progress=False)
    ).query("round > 0")
    assert (rows["when"] == rows["round"]).all()
    assert rows["round"].tolist() == list(np.repeat(range(1, 11) if period == 1 else 10, 3))


def test_a_row_collected_at_the_start_is_kept():
    assert table(finished(AlsoAtFirst))["round"].tolist() == list(range(11))


@each_model
def test_the_table_is_the_same_however_early_it_is_read(cls):
    watched = cls(**SHORT)
    column = watched.datacollector.model_vars["round"]
    watched.run_model()
    assert column == list(range(1, 11))
    pd.testing.assert_frame_equal(table(watched), table(finished(cls)), check_exact=True)


@each_model
def test_mesas_keywords(cls):
    assert cls(seed=7).run_seed == 7
    with pytest.raises(ParameterError, match="must be left out when run_seed=1"):
        cls(seed=7, run_seed=1)
    agent_class = cls().agent_types[0]
    model = finished(cls, agenttype_reporters={agent_class: {"index": "index"}})
    frame = model.datacollector.get_agenttype_vars_dataframe(agent_class)
    assert len(frame) == 10 * len(model.agents)
    assert frame.index[-1][0] == 10


@each_model
def test_what_would_be_ignored_is_refused(cls):
    model = advanced(cls(**SHORT), 1)
    agent = next(iter(model.agents))
    values = {"choice": 1, "success": False, "stayed": False, "risk": 0.5, "adopted": True}
    values |= {"payoff": 1.0} if cls is LearningModel else {}
    for name in [name for name in values if hasattr(agent, name)]:
        with pytest.raises(SteppingError):
            setattr(agent, name, values[name])
    for name, value in {"index": 10**6, "pos": -1, "model": None, "step": print}.items():
        with pytest.raises(AttributeError):
            setattr(agent, name, value)
    for idiom in (lambda: model.reset_rng(5), model.reset_randomizer, agent.step):
        with pytest.raises(SteppingError):
            idiom()
    with pytest.raises(AttributeError, match="collects every round itself"):
        model.datacollector.collect = print
    model.run_model()
    pd.testing.assert_frame_equal(table(model), table(finished(cls)))


def test_a_setting_by_hand_that_can_stand_does():
    model = CumulativeAdvantage(**SHORT)
    model.step_agent()
    model.choosers[0].choice = 7
    model.step_stage()
    model.step_stage()
    model.choosers[0].success = False
    model.step()
    assert (model.favourites[0], model.choosers[0].evidence(7).failures) == (7, 1)


@each_model
def test_copies_share_nothing(cls):
    model, buffers = advanced(cls(**SHORT), 3), []
    pickled = pickle.dumps(model, 5, buffer_callback=buffers.append)
    for twin in [copy.copy(model), *(pickle.loads(pickled, buffers=buffers) for _ in "ab")]:
        assert twin.round == 3
        twin.run_model()
        pd.testing.assert_frame_equal(table(twin), table(finished(cls)))
    assert model.round == 3


def test_a_second_thread_is_refused():
    class Waiting(CumulativeAdvantage):
        def after_round(self):
            if self.round == 2:
                thread.start()
                thread.join()

    def intrude():
        with pytest.raises(SteppingError, match="another thread") as caught:
            model.run_model()
        errors.append(caught.value)

    model, thread, errors = Waiting(**SHORT), threading.Thread(target=intrude), []
    model.run_model()
    assert len(errors) == 1
    np.testing.assert_array_equal(model.log_odds, simulate(**SHORT).log_odds)


class Hoarder(Chooser):
    def __init__(self, model):
        super().__init__(model)
        self.notes, self.mood = [], 0


BY_HAND = {
    "trust": lambda model: model.agents.set("epsilon0", 0.9),
    "an agent's attribute": lambda model: setattr(model.choosers[0], "mood", 1),
    "the model's attribute": lambda model: setattr(model, "budget", 1),
    "a list, in place": lambda model: model.choosers[0].notes.append(1),
    "a swap": lambda model: (model.choosers[0].remove(), Chooser(model)),
    "a draw": lambda model: model.choosers[0].draw(),
    "a table's row": lambda model: model.datacollector.add_table_row("log", {"note": 1}),
}


@pytest.mark.parametrize("change", BY_HAND.values(), ids=BY_HAND)
def test_rewind_refuses_to_cross_a_change_by_hand(change):
    model = CumulativeAdvantage(chooser_class={0: Hoarder}, **SHORT)
    model.datacollector._new_table("log", ["note"])
    change(advanced(model, 4))
    beliefs = advanced(model, 8).log_odds
    with pytest.raises(SteppingError, match="by hand"):
        model.rewind(6)
    np.testing.assert_array_equal(model.log_odds, beliefs)


def test_rewind_notices_a_hook_that_has_been_steered_from_outside():
    class Steered(CumulativeAdvantage):
        def before_round(self):
            self.choosers[0].epsilon1 = trust[0]

    trust = [0.0]
    model = advanced(Steered(k=0, **SHORT), 4)  # alone, so that no measure shows it
    trust[0] = 0.1
    with pytest.raises(SteppingError, match="globals were edited"):
        model.rewind(3)


def test_rewind_keeps_tables_and_retires_the_old_agents():
    model = CumulativeAdvantage(**SHORT)
    model.datacollector._new_table("log", ["note"])
    old = advanced(model, 4).choosers[0]
    model.rewind(2)
    assert list(model.datacollector.tables) == ["log"]
    for change in (lambda: old.add_evidence(0, 5), old.remove, old.choose):
        with pytest.raises(SteppingError):
            change()


@pytest.mark.skipif(not hasattr(mesa.Model, "schedule_event"), reason="needs Mesa 3.5")
def test_rewind_refuses_to_drop_an_event():
    model = advanced(CumulativeAdvantage(**SHORT), 4)
    model.schedule_event(model.after_round, at=8)
    with pytest.raises(SteppingError, match="had events scheduled"):
        model.rewind(2)


@each_model
def test_a_fork_keeps_the_past_and_redraws_the_future(cls):
    model = advanced(cls(**SHORT), 4)
    same, other, again = (model.fork(run_seed=seed) for seed in (1, 2, 2))
    for one in (model, same, other, again):
        one.run_model()
    pd.testing.assert_frame_equal(table(same), table(model))
    pd.testing.assert_frame_equal(table(other), table(again))
    pd.testing.assert_frame_equal(table(other)[:4], table(model)[:4])
    assert table(other)["run_seed"].tolist() == [1] * 4 + [2] * 6
    assert not table(other).drop(columns="run_seed").equals(table(model).drop(columns="run_seed"))
    with pytest.raises(SteppingError, match="rewind the original"):
        other.rewind(3)
    other.rewind(7)
    pd.testing.assert_frame_equal(table(advanced(other, 10)), table(again))


@each_model
def test_max_rounds_can_be_raised_on_a_live_model(cls):
    model = finished(cls, max_rounds=4)
    with pytest.raises(ParameterError, match="max_rounds=3"):
        model.max_rounds = 3
    model.max_rounds = 10
    model.run_model()
    model.rewind(8)
    model.run_model()
    pd.testing.assert_frame_equal(table(model), table(finished(cls)))


@pytest.mark.parametrize("cls", [Chooser, Hoarder], ids=["compiled", "plain"])
def test_a_history_too_large_to_keep_is_refused_at_once(cls):
    with pytest.raises(ParameterError, match="or keep fewer columns"):
        simulate(
            n_choosers=10, k=2, n_objects=1000, certainty=None, history=True, chooser_class=cls
        )


def test_the_default_max_rounds_is_never_refused():
    assert 100_000 < Parameters.checked(network="scale_free", n_choosers=100_000).max_rounds < 10**6
