"""Baseline: the app's five charts in stock SolaraViz. It draws no choosers.

It keeps its default pause of 100 ms: with none, its thread can starve the page of frames.
"""

import os

import solara
from mesa.visualization import SolaraViz, make_plot_component

from ca_mesa import CumulativeAdvantage
from ca_mesa.ui import server

server.configure()
SHARES = {f"object {obj}": lambda model, obj=obj: model.shares[obj] for obj in range(20)}
PLOTS = (
    list(SHARES),
    ["epsilon0", "false_stay_rate"],
    "gini",
    "expected_search_cost",
    ["mean_confidence", "share_high"],
)


def model_under_way():
    model = CumulativeAdvantage(certainty=None, run_seed=1, model_reporters=SHARES)
    model.step_until(lambda model: model.round == int(os.environ.get("FIRST_ROUND", 1)))
    return model


@solara.component
def Page():
    components = [make_plot_component(measures) for measures in PLOTS]
    SolaraViz(solara.use_memo(model_under_way, []), components=components)
