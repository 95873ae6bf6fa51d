"""The charts of one herding run."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import special

from ca_mesa import palette
from ca_mesa.herding.model import CumulativeAdvantage
from ca_mesa.herding.parameters import Parameters
from ca_mesa.ui.crowd import Crowd
from ca_mesa.ui.panels import SHARE, Axis, Chart, Dots, Series, level, line

History = NDArray[np.void]
_MOST_LINES = 20


class Choosers:
    """The choosers of one run, coloured by their favourite objects."""

    def __init__(self, model: CumulativeAdvantage) -> None:
        self._crowd = Crowd(model.parameters, model._network)
        self.on_network = self._crowd.has_structure
        self._at_first = model.is_high.copy()
        self._names = [f"object {obj}" for obj in range(model.n_objects)]

    def colours(self, model: CumulativeAdvantage) -> list[str]:
        colours = palette.object_colours(self._at_first)
        if (changed := model.changed_object) is not None:
            colours[changed] = palette.HIGH if model.is_high[changed] else palette.LOW
        return colours

    def dots(self, model: CumulativeAdvantage, **panel: Any) -> Dots:
        legend = [("high quality", palette.HIGH, "dots"), ("low quality", palette.LOW, "dots")]
        panel |= {"palette": self.colours(model), "legend": legend}
        if self.on_network:
            return self._crowd.on_network(model.favourites, **panel)
        order = np.argsort(~model.is_high, kind="stable")
        return self._crowd.sorted(model.favourites, order, self._names, **panel)

    def shares(self, model: CumulativeAdvantage, history: History, **chart: Any) -> Chart:
        peaks = history["shares"].max(axis=0, initial=0)
        shown = np.sort(np.argsort(-peaks, kind="stable")[:_MOST_LINES])
        series, every_colour = [], self.colours(model)
        for name, style, is_high in (
            ("low quality", "thin", False),
            ("high quality", "line", True),
        ):
            objects = shown[model.is_high[shown] == is_high]
            colours = [every_colour[obj] for obj in objects]
            y = history["shares"][:, objects].T
            series.append(Series(name, history["round"], y, colours, style))  # type: ignore[arg-type]
        top = max(0.25, math.ceil(4 * peaks.max()) / 4)
        chart.setdefault("y", Axis(most=top if top <= 0.5 else 1, scale="percent"))
        note = f"the top {_MOST_LINES}" if model.n_objects > _MOST_LINES else ""
        if model.changed_object is not None:
            note = f"{model.changed_object} changed in round {model.parameters.change_round:,}"
        return Chart(series=series, note=note, **chart)


def gini_by_chance(p: Parameters) -> float:
    """For Poisson counts, whose mean absolute difference has a closed form."""
    twice = 2 * p.n_choosers / p.n_objects
    return float((1 - 1 / p.n_high) * (special.i0e(twice) + special.i1e(twice)))


def gini(p: Parameters, lines: list[Series], x: Axis, note: str = "") -> Chart:
    series = [*lines, level("chance", x, gini_by_chance(p))]
    title = "Inequality (Gini)"
    return Chart(key="gini", title=title, note=note, span=3, series=series, x=x, y=Axis(most=1))


def cost(p: Parameters, lines: list[Series], x: Axis, note: str = "") -> Chart:
    series = [*lines, level("chance", x, 1 - p.n_high / p.n_objects)]
    title = "Search cost"
    return Chart(key="cost", title=title, note=note, span=3, series=series, x=x, y=Axis(most=1))


def against_learning_alone(
    model: CumulativeAdvantage, history: History, alone: History, x: Axis
) -> list[Chart]:
    def lines(column: str) -> list[Series]:
        return [
            line("alone", alone, column, palette.PALE, "wide"),
            line("this run", history, column),
        ]

    p, total = model.parameters, f"{model.total_expected_search_cost:,.0f} in all"
    if 0 < p.n_deviators < p.n_choosers:
        total = f"deviators {model.deviator_cost:,.0f}, others {model.others_cost:,.0f}"
    stays = [
        *lines("false_stay_rate"),
        line("assumed", history, "epsilon0", palette.OTHER, "dashed"),
    ]
    rate = "" if math.isnan(model.false_stay_rate) else f"{model.false_stay_rate:.0%}"
    return [
        Chart(
            key="stays",
            title="Staying after a failure",
            note=rate,
            span=3,
            series=stays,
            x=x,
            y=SHARE,
        ),
        gini(p, lines("gini"), x, gini_in_words(model)),
        cost(p, lines("expected_search_cost"), x, total),
    ]


def gini_in_words(model: CumulativeAdvantage) -> str:
    return "none: all are on low" if model.all_low else f"{model.gini:.2f}"


def confidence(model: CumulativeAdvantage, history: History, x: Axis) -> Chart:
    series = [
        line("how sure", history, "mean_confidence"),
        line("how often right", history, "share_high", palette.HIGH),
    ]
    note = f"{model.mean_confidence:.0%} sure, {model.share_high:.0%} right"
    return Chart(
        key="sure", title="Sure, and right", note=note, span=3, series=series, x=x, y=SHARE
    )
