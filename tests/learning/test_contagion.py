import math

import networkx as nx
import numpy as np
import pytest
from scipy import optimize

from ca_mesa import ContagionModel, Employee, ParameterError, spread
from tests.support import flip

ACTS = {
    (False, False): "kept to the culture.",
    (False, True): "adopted.",
    (True, False): "gave up.",
    (True, True): "kept to the new strategy.",
}


@pytest.mark.parametrize(
    "shape", [{"network": nx.karate_club_graph()}, {"superspreaders": 0.1, "n_people": 30}]
)
def test_each_round_follows_the_formula_however_it_is_stepped(shape):
    settings = {
        "spread": 0.4,
        "contact": 2,
        "buy_in": 0.3,
        "max_rounds": 30,
        "run_seed": 1,
        **shape,
    }
    model = ContagionModel(**settings)
    if "network" in shape:
        links = nx.to_numpy_array(shape["network"], weight=None)
    else:
        links = np.outer(*[[10] * 3 + [1] * 27] * 2)
    contacts = 2 * links / links.sum(axis=1).mean()
    each = contacts.sum(axis=1)
    assert model.effective_r0 == pytest.approx(8 * (each**2).mean() / each.mean() ** 2)
    while model.running:
        before, now = model.adopted, model.round + 1
        risks = 1 - np.exp(-0.4 * contacts @ before)
        draws = np.array([flip(1, now, 1, i) for i in range(len(before))])
        after = np.where(before, draws >= 0.1, draws < risks)
        model.agents.shuffle_do("meet")
        assert [agent.risk for agent in model.agents] == pytest.approx(risks)
        report = model.step_agent()
        assert report.startswith(f"Round {now}, decide: ")
        assert report.endswith(ACTS[before[0], after[0]])
        assert list(model.adopted) == [after[0], *before[1:]]  # only the first has had its turn
        model.step()
        assert list(model.adopted) == list(after)
        assert model.share == after.mean()
    assert model.round == 30
    assert list(model.adopted) == list(spread(**settings).adopted)


def test_the_threshold_and_the_endemic_share():
    assert spread(spread=0.08, n_people=20_000, run_seed=1).died_out
    expected = optimize.brentq(lambda x: (1 - x) * (1 - math.exp(-0.2 * x)) - 0.1 * x, 0.01, 1)
    assert spread(spread=0.2, n_people=20_000, run_seed=1).share == pytest.approx(
        expected, abs=0.02
    )


def test_advocates_and_a_subclass():
    class Believer(Employee):
        def decide(self):
            self.adopted = True

    star = {"network": nx.star_graph(9), "buy_in": 0.1, "spread": 0, "max_rounds": 99}
    model = ContagionModel(advocates="best_connected", employee_class={0: Believer}, **star)
    assert list(np.flatnonzero(model.adopted)) == [0]
    model.run_model()
    assert (model.round, model.share) == (99, 0.1)
    with pytest.raises(ParameterError, match="the hubs are the superspreaders"):
        spread(superspreaders=0.1, k=4)
