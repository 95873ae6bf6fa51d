import inspect

import networkx as nx
import numpy as np
import pandas as pd
import pytest

from ca_mesa import Chooser, CumulativeAdvantage, ParameterError, simulate
from tests.support import assert_same_run

NAN = float("nan")
COMMON, CUSTOM = {"rationality": "common"}, {"rationality": "custom"}

REFUSED = [
    ({"n_choosers": 9, "k": 3}, "k=3: must be even when n_choosers=9 is odd"),
    ({"k": 400}, "k=400: must be 0, or from 2 to n_choosers - 1 = 399"),
    ({"k": 1}, "k=1: must be 0, or from 2 to"),
    ({"k": -2}, "k=-2: must be a whole number from 0"),
    ({"k": 2.5}, "k=2.5: must be a whole number"),
    ({"k": True}, "k=True: must be a whole number"),
    ({"k": "8"}, "k='8': must be a whole number"),
    ({"k": None}, "k=None: must be a whole number"),
    ({"k": np.arange(100).reshape(10, 10)}, "k=[[0, 1"),
    ({"p_low": 0.8}, "p_low=0.8: must be above 0 and below p_high=0.8"),
    ({"p_low": 0.8 - 1e-9}, "must be at least 1e-06 below p_high"),
    ({"p_high": 1}, "p_high=1: must be a number in (0, 1)"),
    ({"p_high": NAN}, "p_high=nan: must be a number in (0, 1)"),
    ({"n_choosers": NAN}, "n_choosers=nan: must be a whole number"),
    ({"max_rounds": float("inf")}, "max_rounds=inf: must be a whole number"),
    ({"certainty": 1}, "certainty=1: must be a number in (0, 1)"),
    ({"n_high": 20}, "n_high=20: must be from 1 to n_objects - 1 = 19"),
    ({"rationality": "optimum"}, "must be one of optimal, common, private, custom"),
    ({"epsilon": 0.5}, "epsilon=0.5: rationality='optimal' would ignore it"),
    ({"epsilon": 0}, "rationality='optimal' would ignore it"),
    ({"epsilon1": 0.1}, "use 'custom'"),
    ({**CUSTOM, "epsilon": 0.1}, "use 'common' or 'private'"),
    (COMMON, "epsilon=None: must be a number in [0, 1) under rationality='common'"),
    ({**COMMON, "epsilon": 1}, "epsilon=1: must be a number in [0, 1)"),
    ({"rationality": "private", "epsilon": 1.6}, "epsilon=1.6: must be a number in [0, 0.5]"),
    ({**COMMON, "epsilon": [0.1, NAN]}, "epsilon[1]=nan"),
    ({**COMMON, "epsilon": [0.1, 0.2]}, "must be one number, or 400 (one per chooser), not 2"),
    ({**COMMON, "epsilon": {0.1}}, "a list with one per chooser"),
    ({**CUSTOM, "epsilon0": 0.1, "epsilon0_trajectory": [0.5]}, "epsilon0 would override it"),
    ({**CUSTOM, "epsilon0_trajectory": []}, "epsilon0_trajectory=[]: must be a list"),
    ({"n_chosers": 10}, "unknown parameter 'n_chosers': did you mean n_choosers?"),
    ({"runseed": 1}, "did you mean run_seed?"),
    ({"run_seed": -1}, "run_seed=-1: must be a whole number from 0"),
    ({"run_seed": 2**63}, "to 9,223,372,036,854,775,807"),
    ({"run_seed": 1, "rng": 1}, "rng=1: must be left out when run_seed=1 is given"),
    ({"rng": "abc"}, "rng='abc': must be"),
    ({"n_choosers": 10**9}, "n_choosers=1000000000: must be a whole number from 1 to 2,000,000"),
    ({"n_choosers": 10**6, "n_objects": 51}, "n_objects=51: must be at most 50"),
    ({"n_choosers": 10**6, "k": 22}, "k=22: must be at most 20"),
    ({"k": 64, "max_rounds": 10**9}, "max_rounds=1000000000: must be at most 68,944,"),
    ({"network": [(0, 1)]}, "or a networkx graph"),
    ({"network": nx.Graph()}, "len(network)=0"),
    ({"network": nx.path_graph(5), "k": 2}, "k=2: must be left out"),
    ({"network": nx.path_graph(5), "n_choosers": 6}, "n_choosers=6: must be left out, or 5"),
]


@pytest.mark.parametrize("entry", [simulate, CumulativeAdvantage])
@pytest.mark.parametrize(("keywords", "message"), REFUSED)
def test_one_clear_line(entry, keywords, message):
    with pytest.raises(ParameterError) as refusal:
        entry(**keywords)
    assert message in str(refusal.value)
    assert "\n" not in str(refusal.value)


@pytest.mark.parametrize("given", [int, "Chooser", [Chooser], {"nobody": Chooser}, lambda m: None])
def test_a_bad_chooser_class(given):
    with pytest.raises(ParameterError, match="chooser_class="):
        CumulativeAdvantage(chooser_class=given)


def test_history_columns():
    run = simulate(history=["epsilon0"], max_rounds=5)
    assert list(run.history) == ["round", "epsilon0"]
    with pytest.raises(AttributeError, match="history=True"):
        _ = run.share_history
    with pytest.raises(ParameterError, match="did you mean gini"):
        simulate(history=["ginni"])


def test_values_as_numpy_and_pandas_give_them():
    plain = {"n_choosers": 6, "k": 2, "run_seed": 3, "epsilon": [0.5] * 6, **COMMON}
    typed = {"n_choosers": 6.0, "k": np.int8(2), "run_seed": np.uint64(3), **COMMON}
    assert_same_run(simulate(**plain), simulate(epsilon=pd.Series([0.5] * 6), **typed))


@pytest.mark.parametrize(
    "edge",
    [
        {"p_low": 0.799999},
        {"p_low": 5e-324, "p_high": 1 - 1e-16},
        {**CUSTOM, "epsilon0": 0, "epsilon1": 1},
        {**CUSTOM, "epsilon0": 5e-324, "epsilon1": 1},
        {**CUSTOM, "epsilon0": 1, "epsilon1": 0},
        {"n_choosers": 1, "k": 0},
        {"n_choosers": 3, "k": 2, "n_objects": 10_000, "n_high": 9_999},
    ],
)
def test_the_edges_of_what_is_allowed(edge):
    run = simulate(max_rounds=20, certainty=None, run_seed=1, **edge)
    assert np.abs(run.log_odds).max() < 20 * 9 * 745
    assert run.counts.sum() == run.parameters.n_choosers


def test_the_longest_allowed_run_stays_inside_the_integers():
    extreme = {"n_choosers": 100, "k": 99, "p_low": 1e-300, "p_high": 0.999999, "certainty": None}
    with pytest.raises(ParameterError, match="at most 14,476"):
        simulate(max_rounds=14_477, **extreme, **COMMON, epsilon=0)
    run = simulate(max_rounds=14_476, **extreme, **COMMON, epsilon=0, run_seed=1)
    assert 0.99e9 < run.log_odds.max() < 1e9
    assert run.all_high


def test_signatures_list_the_parameters():
    for entry in (simulate, CumulativeAdvantage):
        assert inspect.signature(entry).parameters["p_high"].default == 0.8
