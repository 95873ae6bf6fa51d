"""Every declared parameter of every model changes the run, or is refused, in each kind of run."""

import networkx as nx
import numpy as np
import pytest

from ca_mesa import ParameterError, learn, simulate, spread
from ca_mesa.domains import Ignored
from ca_mesa.learning.rules import RULES
from ca_mesa.parameters import declarations
from tests.same_seeds.cases import digest

NETWORKS = {
    "regular": {"network": "regular"},
    "ring": {"network": "ring"},
    "thin small_world": {"network": "small_world", "k": 2},
    "communities": {"network": "communities", "k": 4},
    "scale_free": {"network": "scale_free"},
    "complete": {"network": "complete"},
    "own": {"network": nx.barabasi_albert_graph(60, 3, 1)},
}
RUNS = {
    simulate: NETWORKS
    | {
        "alone": {"k": 0},
        "common": {"rationality": "common", "epsilon": 0.5},
        "private": {"rationality": "private", "epsilon": 0.1},
        "custom": {"rationality": "custom"},
        "head start": {"head_start": 1.0},
        "change": {"change_round": 20},
        "deviators": {"n_deviators": 6},
    },
    learn: NETWORKS
    | {rule: {"rule": rule} for rule in RULES}
    | {game: {"game": game} for game in ("pancakes", "generous_spiteful")}
    | {"copying alternatives": {"game": "pancakes", "rule": "finite_replicator"}},
    spread: NETWORKS | {"well mixed": {}, "superspreaders": {"superspreaders": 0.1}},
}
SMALL = {
    simulate: {"n_choosers": 60, "p_low": 0.4, "max_rounds": 60},
    learn: {"n_learners": 60, "max_rounds": 20},
    spread: {"n_people": 60, "buy_in": 0.3, "spread": 0.3, "max_rounds": 20},
}
# A value that none of the runs above has. A new parameter needs one.
OTHER_VALUES = {
    **dict.fromkeys(["n_choosers", "n_learners", "n_people"], (70,)),
    **dict.fromkeys(["epsilon", "epsilon0", "epsilon1", "deviator_epsilon0"], (0.3,)),
    **dict.fromkeys(["gamma", "aspiration", "initial_weight", "initial_experience"], (0.7,)),
    **dict.fromkeys(["forgetting", "experimentation", "phi", "delta", "rho"], (0.7,)),
    **dict.fromkeys(["sensitivity", "contact", "spread", "abandonment", "buy_in"], (0.7,)),
    **dict.fromkeys(["rewiring", "head_start", "head_start_share", "certainty"], (0.5,)),
    **dict.fromkeys(["k", "n_communities", "n_high", "n_deviators", "boost"], (3, 6)),
    **dict.fromkeys(["change_round", "deviator_k", "run_seed"], (2,)),
    **dict.fromkeys(["head_start_object", "change_object"], ("high", "low")),
    "network": ("regular", "ring", "scale_free", "none"),
    "max_rounds": (1,),
    "n_objects": (9,),
    "p_low": (0.3,),
    "p_high": (0.9,),
    "qualities": ([0.9, 0.5, 0.2],),
    "chooser_class": ("explorer",),
    "rationality": ("optimal", "common", "private"),
    "epsilon0_trajectory": ([0.1, 0.9],),
    "game": ("prisoners_dilemma",),
    "rule": ("endogenous", "ewa"),
    "matching": ("pairs", "random", "all", "network"),
    "start": ([0.9, 0.1], [0.8, 0.1, 0.1]),
    "mixing": ("well_mixed", "network"),
    "advocates": ("best_connected",),
    "superspreaders": (0.001, 0.2),
}
# Settings that are used, and rightly come to the same run.
SAME_RUN = {
    # An infinite population draws nothing, and has no size but that of a group with spillover.
    (learn, "replicator"): {"run_seed", "n_learners", "matching"},
    (simulate, "alone"): {"network"},  # a ring with no neighbours is the first point of a curve
    (simulate, "custom"): {"rationality"},  # until an epsilon is given, it is the optimal one
    # With two neighbours each, only a ring is connected.
    **{(function, "thin small_world"): {"network"} for function in RUNS},
}


def result(run):
    return {
        name: digest(np.round(values.astype(float), 9))
        for name, values in run.history_arrays.items()
    }


@pytest.mark.parametrize("function", RUNS, ids=lambda function: function.__name__)
def test_a_parameter_changes_the_run_or_is_refused(function):
    ignored, used = [], set()
    for kind, settings in RUNS[function].items():
        given = SMALL[function] | settings | {"run_seed": 1, "history": True}
        usual = function(**given)
        declared = declarations(type(usual.parameters))
        for name in declared.keys() - SAME_RUN.get((function, kind), set()):
            for value in OTHER_VALUES[name]:
                if value == getattr(usual.parameters, name):
                    continue
                try:
                    other = function(**given | {name: value})
                except ParameterError:
                    continue
                if result(other) == result(usual):
                    ignored.append(f"{kind}: {name}={value!r}")
                else:
                    used.add(name)
    assert not ignored, "\n".join(sorted(ignored))
    assert used == set(declared)


@pytest.mark.parametrize(("function", "how"), [(learn, "matching"), (spread, "mixing")])
def test_a_regular_network_is_used_when_it_is_named(function, how):
    named, by_degree = function(network="regular", run_seed=1), function(k=8, run_seed=1)
    unlinked = function(run_seed=1)
    assert repr(named) == repr(by_degree) != repr(unlinked)
    assert (getattr(named.parameters, how), unlinked.parameters.network) == ("network", "none")
    for run in (named, unlinked):
        assert function(**run.parameters.as_dict()).parameters == run.parameters
        assert function(**run.parameters.changed()).parameters == run.parameters
    with pytest.raises(Ignored, match=r"network=.regular.: .* would ignore it"):
        function(network="regular", **{how: getattr(unlinked.parameters, how)})
