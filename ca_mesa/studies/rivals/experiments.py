"""Each rule of the library on its own, and as a few newcomers among each other rule."""

import itertools
from typing import Any

import pandas as pd

from ca_mesa.studies.paper.experiments import KS, LONG_HERD
from ca_mesa.studies.runner import Runner

WATCHERS = (
    "bayesian",
    "literal",
    "explorer",
    "results_seen",
    "forgetful",
    "averager",
    "conformist",
    "copier",
)
RULES = (*WATCHERS, "chart_follower", "thompson")  # these two read no neighbours
NEWCOMERS = tuple(rule for rule in RULES if rule != "literal")  # the Bayesian, but for rounding
HORIZON, USUAL_K, FEW = 500, 8, 0.05


def _fixed(**others: Any) -> dict[str, Any]:
    return {"certainty": None, "max_rounds": HORIZON, **others}


def alone(runner: Runner) -> pd.DataFrame:
    """A row per run in which all follow one ``rule``. Those that k cannot affect are run once."""
    cases = [
        ({"rule": rule, "k": k}, {"chooser_class": rule, "k": k if rule in WATCHERS else USUAL_K})
        for rule, k in itertools.product(RULES, KS)
    ]
    runs = runner.compare("alone", cases, replicates=100, fixed=_fixed())
    return runs.assign(
        part="alone",
        cost=runs["total_expected_search_cost"] / HORIZON,
        bad_herd=runs["low_majority_rounds"] >= LONG_HERD,
    )


def mixed(runner: Runner) -> pd.DataFrame:
    """A row per run with a few of one ``newcomer`` among one ``rule``, and their ``gain``."""
    cases = [
        ({"rule": rule, "newcomer": newcomer}, {"chooser_class": {newcomer: FEW, rule: 1 - FEW}})
        for rule, newcomer in itertools.permutations(NEWCOMERS, 2)
    ]
    runs = runner.compare("mixed", cases, replicates=30, fixed=_fixed(k=USUAL_K))
    saved = [
        run[f"{run['rule']}_cost"] - run[f"{run['newcomer']}_cost"]
        for run in runs.to_dict("records")
    ]
    return runs.assign(part="mixed", gain=pd.Series(saved) / HORIZON)
