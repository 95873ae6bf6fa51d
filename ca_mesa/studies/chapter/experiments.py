"""The runs that test the chapter's claims, as one table. Where it gives no value, ours span one."""

from typing import Any

import pandas as pd

from ca_mesa.learning.games import Game
from ca_mesa.studies.runner import Runner

GAMMAS = (0.1, 1 / 3, 1.0)
GROUPS = (2, 10, 100)
R0S = (0.5, 0.8, 1.0, 1.25, 1.5, 2.0, 3.0)
LEARNED = 0.9  # an action is learned if it has this chance at the end
HORIZON = 20_000
POPULATIONS: dict[str, dict[str, Any]] = {
    "well mixed": {},
    "superspreaders": {"superspreaders": 0.05},
    "regular network": {"mixing": "network"},
    "scale-free network": {"network": "scale_free"},
}
_PANCAKES = {"game": "pancakes", "max_rounds": HORIZON, "n_learners": 1}
_PARENT = _PANCAKES | {"initial_weight": 50, "gamma": 1, "aspiration": 5}
_GENEROUS = {"game": "generous_spiteful", "max_rounds": HORIZON}
_REINFORCING = ("reinforcement", "endogenous")
_MENUS = Game([20, 10]), Game([20] + [10] * 9)
_LEARNING: dict[str, dict[str, Any]] = {
    "parent": {"fixed": _PARENT, "grid": {"rule": _REINFORCING}},
    "surprise": {"fixed": _PANCAKES | {"rule": "endogenous"}, "grid": {"gamma": GAMMAS}},
    "menu": {
        "fixed": {k: v for k, v in _PARENT.items() if k != "game"},
        "cases": [{"game": menu} for menu in _MENUS],
    },
    "early": {
        "fixed": {"game": "pancakes", "max_rounds": 5},
        "cases": [{"rule": "finite_replicator"}, _PARENT | {"rule": "endogenous", "max_rounds": 5}],
    },
    "pairs": {"fixed": {"n_learners": 2, "max_rounds": HORIZON}, "grid": {"gamma": GAMMAS}},
    "hundred": {"fixed": {"rule": "finite_replicator", "max_rounds": 100}},
    "generous": {"fixed": _GENEROUS, "grid": {"rule": _REINFORCING, "n_learners": GROUPS}},
    "spiteful": {
        "fixed": _GENEROUS | {"max_rounds": 2000},
        "grid": {"rule": ("replicator", "finite_replicator"), "n_learners": GROUPS},
    },
}


def gather(runner: Runner) -> pd.DataFrame:
    """A row per run, with its ``experiment`` and the columns that the claims need."""
    learning = pd.concat(
        runner.sweep(name, "learning", replicates=200, **design).runs.assign(experiment=name)
        for name, design in _LEARNING.items()
    )
    grid = {"spread": [r0 / 10 for r0 in R0S]}
    weak = {"network": "scale_free", "spread": 0.06, "buy_in": 0.005}
    contagion = [
        runner.sweep(
            name.replace(" ", "-"), "contagion", replicates=200, fixed=fixed, grid=grid
        ).runs.assign(experiment=name)
        for name, fixed in POPULATIONS.items()
    ]
    advocates = {"advocates": ("best_connected", "least_connected")}
    champions = runner.sweep("advocates", "contagion", replicates=200, fixed=weak, grid=advocates)
    spreading = pd.concat([*contagion, champions.runs.assign(experiment="advocates")])
    first, settled = learning["first_share"], learning["settled_at"]
    learning = learning.assign(
        learned_first=first > LEARNED,
        learned_second=first < 1 - LEARNED,
        n_alternatives=learning["game"].map({str(menu): len(menu.actions) for menu in _MENUS}),
        periods_to_99=settled.fillna(learning["max_rounds"]),
        guzzlers_by_7=(settled <= 7) & (first < 0.5),
    )
    spreading = spreading.assign(r0=spreading["r0"].round(3), took_hold=~spreading["died_out"])
    return pd.concat([learning, spreading], ignore_index=True)
