"""Settings of the three stock models, and a digest of each thing that a run gives.

The tables beside this file hold the digests that version 0.1.0 (commit 17f1349) gives. To add a
case, add it here and run this file with that version first on PYTHONPATH.
"""

import csv
import hashlib
import itertools
from pathlib import Path

import networkx as nx
import numpy as np

import ca_mesa

HERE = Path(__file__).parent
NETWORKS = {
    **{name: {"network": name, "k": 4} for name in ("regular", "ring", "scale_free")},
    "small_world": {"network": "small_world", "k": 6, "rewiring": 0.3},
    "communities": {"network": "communities", "k": 3, "n_communities": 3},
    "complete": {"network": "complete"},
    "star": {"network": nx.star_graph(59)},
    "one_way": {"network": nx.DiGraph((i, i * j % 59) for i in range(60) for j in (2, 3, 7))},
}


def crossed(*axes, **shared):
    """Each way to take one named setting from every axis."""
    return {
        " ".join(name for name, _ in picks): shared
        | {key: value for _, setting in picks for key, value in setting.items()}
        for picks in itertools.product(*(axis.items() for axis in axes))
    }


def each(name, *values):
    return {f"{name}={value}": {name: value} for value in values}


def _herding():
    ramp, small = [i / 128 for i in range(60)], {"n_choosers": 60, "max_rounds": 400}
    custom = {"rationality": "custom"}
    usual = {
        "optimal": {},
        "common": {"rationality": "common", "epsilon": 0.5},
        "private": {"rationality": "private", "epsilon": 0.1},
    }
    trusts = {
        "gullible": {"rationality": "common", "epsilon": 0.0},
        "wary": {"rationality": "common", "epsilon": 0.99},
        "common_each": {"rationality": "common", "epsilon": ramp},
        "private_each": {"rationality": "private", "epsilon": ramp},
        "private_deaf": {"rationality": "private", "epsilon": 0.5},
        "custom": custom | {"epsilon0": 0.7, "epsilon1": 0.1},
        "custom_each": custom | {"epsilon0": [None, 0.6, 1.0] * 20, "epsilon1": ramp},
        "trajectory": custom | {"epsilon0_trajectory": [0.0, 0.3, 0.9]},
    }
    changes = {
        "head_start": {"head_start": 2.0},
        "head_start_some": {"head_start": -1, "head_start_share": 0.3, "head_start_object": "high"},
        "head_start_each": {"head_start": ramp, "head_start_object": 3},
        **{f"change_{o}": {"change_round": 30, "change_object": o} for o in ("leader", "low", 2)},
        "deviators_more": {"n_deviators": 3, "deviator_k": 30},
        "deviators_less": {"n_deviators": 5, "deviator_k": 0, "deviator_epsilon0": 0.2},
        "endless": {"certainty": None},
        "hasty": {"certainty": 0.6},
        "two_objects": {"n_objects": 2, "n_high": 1},
        "many_objects": {"n_objects": 131, "n_high": 70},
        "far_apart": {"p_low": 0.1, "p_high": 0.95},
        "even_steps": {"p_low": 0.4, "p_high": 0.6},
        "one_round": {"max_rounds": 1},
    }
    two = {name: usual[name] for name in ("optimal", "common")}
    return (
        crossed(usual, each("k", 0, 2, 3, 8, 32, 64), max_rounds=3000)
        | crossed(trusts, each("k", 2, 16), **small)
        | crossed(two, NETWORKS, **small)
        | crossed(two, changes, **small)
        | crossed(each("n_choosers", 1, 65, 5000), k=0, max_rounds=50)
        | crossed(usual, each("n_choosers", 5000), k=12, max_rounds=40)
    )


def _learning():
    finite = "reinforcement endogenous finite_replicator roth_erev roth_erev_foregone ewa"
    finite = each("rule", *finite.split(), "fictitious_play")
    unequal = {"payoffs": [[3, 1, 0], [1, 2, 2]], "column_payoffs": [[1, 0, 2], [0, 3, 1]]}
    games = each("game", "pancakes", "objects", "guzzler", "generous_spiteful")
    games |= each("game", "rock_paper_scissors") | {"unequal": {"game": unequal}}
    tuned = {
        "reinforcement": {"gamma": 0.7, "aspiration": 1.5, "initial_weight": 2},
        "endogenous": {"gamma": 0.3, "aspiration": 2.5, "initial_weight": 9},
        "roth_erev": {"forgetting": 0.3, "experimentation": 0.05, "initial_weight": 1},
        "ewa": {"phi": 0.6, "delta": 0.2, "rho": 0.4, "sensitivity": 5, "initial_experience": 3},
        "fictitious_play": {"sensitivity": 3},
    }
    tuned = {f"tuned {rule}": {"rule": rule, **values} for rule, values in tuned.items()}
    linked = {name: shape for name, shape in NETWORKS.items() if name != "one_way"}
    small, copying = {"n_learners": 60, "max_rounds": 80}, each("rule", "finite_replicator")
    return (
        crossed(finite | each("rule", "replicator"), games, **small)
        | crossed(finite, each("matching", "pairs", "random", "all"), **small)
        | crossed(each("rule", "ewa", "finite_replicator"), linked, **small)
        | crossed(each("game", "objects", "generous_spiteful"), copying, k=4, **small)
        | crossed(tuned, game="prisoners_dilemma", start=[0.8, 0.2], **small)
    )


def _contagion():
    who = each("advocates", "random", "best_connected", "least_connected")
    rates = each("spread", 0.02, 1.0) | each("contact", 0, 7.5) | each("abandonment", 0.01, 1.0)
    rates |= each("buy_in", 0, 0.001, 1)
    small = {"n_people": 60, "spread": 0.3, "max_rounds": 100}
    unequal = {"superspreaders": {"superspreaders": 0.1, "boost": 4}}
    unequal |= {name: NETWORKS[name] for name in ("scale_free", "star", "one_way")}
    return (
        crossed(NETWORKS, **small)
        | crossed(who, unequal, **small)
        | crossed(rates, {"mixed": {}, "linked": {"k": 6}})
    )


# For each model: its function, its cases, and the arrays that a finished run has.
MODELS = {
    "herding": ("simulate", _herding(), ("log_odds", "favourites", "is_high", "counts")),
    "learning": ("learn", _learning(), ("weights", "chances")),
    "contagion": ("spread", _contagion(), ("adopted",)),
}


def settings_of(model, case):
    seed = int(hashlib.sha256(case.encode()).hexdigest()[:12], 16)
    return MODELS[model][1][case] | {"run_seed": seed}


def digest(values):
    numbers = np.asarray(values, "<f8")
    same_nans = np.where(np.isnan(numbers), np.nan, numbers)
    return hashlib.sha256(same_nans.tobytes()).hexdigest()[:6]


def final_digests(model, run):
    """Of a finished run, or of a Mesa model that has ended."""
    return {f"final {name}": digest(getattr(run, name)) for name in MODELS[model][2]}


def history_digests(columns):
    return {name: digest(list(values)) for name, values in columns.items()}


def recorded(model):
    with (HERE / f"{model}.csv").open(newline="") as file:
        return {row.pop("case"): row for row in csv.DictReader(file)}


def record(model):
    function, cases, _ = MODELS[model]
    rows = []
    for case in cases:
        run = getattr(ca_mesa, function)(history=True, **settings_of(model, case))
        rows.append(
            {"case": case} | history_digests(run.history_arrays) | final_digests(model, run)
        )
    with (HERE / f"{model}.csv").open("w", newline="") as file:
        table = csv.DictWriter(file, rows[0], lineterminator="\n")
        table.writeheader()
        table.writerows(rows)


if __name__ == "__main__":
    print("Recording", ca_mesa.__file__)
    for name in MODELS:
        record(name)
