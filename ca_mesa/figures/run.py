"""One run's charts, as the app shows them, in a figure."""

import textwrap
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator, PercentFormatter

from ca_mesa.charts import herding, learning
from ca_mesa.charts.parts import Axis, Chart, line
from ca_mesa.figures.style import ShownFigure, log_axis, plain, styled

_MOST_POINTS = 4000
_MOST_KEYS = 20
_STYLES: dict[str, dict[str, Any]] = {
    "line": {"linewidth": 1.4},
    "thin": {"linewidth": 0.9},
    "dashed": {"linewidth": 1, "linestyle": "--"},
}


class Layout(NamedTuple):
    """The history's columns that a model's figure needs, and its rows of charts."""

    columns: tuple[str, ...]
    rows: Callable[[Any, Any, Axis], Sequence[Sequence[Chart]]]


def _herding(run: Any, history: Any, x: Axis) -> list[list[Chart]]:
    title = "Share of choosers on each object"
    shares = herding.shares(run, history, key="shares", title=title, span=12, x=x)
    return [[shares], herding.measures(run, history, x)]


def _learning(run: Any, history: Any, x: Axis) -> list[list[Chart]]:
    p, title = run.parameters, "Chance of each action"
    shares = learning.shares(p.table, history, key="shares", title=title, span=7, x=x)
    return [[shares, learning.payoffs([p], [line("", history, "mean_payoff")], span=5, x=x)]]


def _contagion(run: Any, history: Any, x: Axis) -> list[list[Chart]]:
    return [[learning.adopters(run, history, title="Share who have adopted", span=12, x=x)]]


LAYOUTS = {
    "herding": Layout(herding.COLUMNS, _herding),
    "learning": Layout(("round", "shares", "mean_payoff"), _learning),
    "contagion": Layout(("round", "share"), _contagion),
}


def plot_run(run: Any, history: Mapping[str, Any], layout: Layout, title: str) -> Figure:
    """A long history is thinned, evenly along the logarithmic axis."""
    rounds = np.asarray(history["round"])
    at = np.flatnonzero(rounds > 0)
    if len(at) > _MOST_POINTS:
        at = at[np.unique(np.geomspace(1, len(at), _MOST_POINTS).round().astype(int)) - 1]
    thinned = {name: np.array([history[name][i] for i in at]) for name in layout.columns}
    last = int(rounds[-1])
    x = Axis("Round (log scale)", 1, last, "log") if last > 30 else Axis("Round", 0, last, "whole")
    rows = layout.rows(run, thinned, x)
    figure = ShownFigure(figsize=(10, 1.2 + 2.8 * len(rows)))
    figure.suptitle(plain(textwrap.fill(title, 115)), fontsize=11)
    bands = figure.add_gridspec(len(rows), 1, height_ratios=[3, 2][: len(rows)])
    for row, charts in enumerate(rows):
        places = bands[row].subgridspec(1, len(charts), width_ratios=[one.span for one in charts])
        for column, chart in enumerate(charts):
            _draw(styled(figure.add_subplot(places[column])), chart)
    return figure


def _draw(ax: Any, chart: Chart) -> None:
    for series in chart.series:
        dot = "o" if len(series.x) == 1 else None
        for y, colour in zip(series.y, series.colours, strict=True):
            ax.plot(series.x, y, color=colour, marker=dot, clip_on=False, **_STYLES[series.style])
    title = ("\n" if chart.span < 5 else ": ").join(filter(None, [chart.title, chart.note]))
    ax.set_title(plain(title), loc="left", fontsize=10)
    if chart.x.scale == "log":
        log_axis(ax, "x")
    else:
        ax.xaxis.set_major_locator(MaxNLocator(5, integer=True))
    ax.set_xlabel(chart.x.name, fontsize=9)
    ax.set_xlim(chart.x.least, chart.x.most)
    ax.set_ylim(chart.y.least, chart.y.most if chart.y.most != chart.y.least else None)
    if chart.y.scale == "percent":
        ax.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    if 0 < len(chart.legend) <= _MOST_KEYS:
        keys = [Line2D([], [], color=colour, **_STYLES[style]) for _, colour, style in chart.legend]
        names = [plain(name) for name, *_ in chart.legend]
        ax.legend(keys, names, frameon=False, fontsize=8, ncols=1 + len(keys) // 8)
