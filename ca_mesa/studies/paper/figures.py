"""The five kinds of figure in the paper."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure

from ca_mesa import palette
from ca_mesa.experiments.summaries import summarise
from ca_mesa.figures.style import legend_below, log_axis, panels, series_colours
from ca_mesa.figures.summary import draw_means

LABELS = {
    "share_high": "Share on high-quality objects",
    "gini": "Gini among high-quality objects",
    "total_search_cost": "Total search cost",
    "cost_if_all_high": "Total search cost",
}
_RATE = "Share of failures who stay"
_MOST_LINES = 100


def rates(traces: Mapping[str, pd.DataFrame], assumed: float | None = None) -> Figure:
    """A panel of runs for each title. ``assumed`` is marked in the last."""
    columns = min(3, len(traces))
    rows = len(traces) // columns
    figure, axes = panels(rows, columns, (7.5, 0.8 + 2.1 * rows), sharex=True, sharey=True)
    for ax, (title, table) in zip(axes, traces.items(), strict=True):
        table = table.dropna(axis="columns", how="all")
        lines = [np.column_stack([table.columns, run]) for run in table.to_numpy()[:_MOST_LINES]]
        ax.add_collection(LineCollection(lines, colors="#bbbbbb", lw=0.4, rasterized=True))
        ax.plot(table.mean(), color=palette.INK, lw=1.2)
        ax.set(title=title, ylim=(0, 1.03))
        log_axis(ax, "x")
    if assumed is not None:
        axes[-1].axhline(assumed, color=palette.LOW, linestyle=":", lw=1.2)
    return _labelled(figure, "Round", _RATE)


def mean_rates(means: Mapping[str, pd.Series]) -> Figure:
    """A line for each mean false-stayer rate, over 500 rounds and over 100."""
    figure, axes = panels(1, 2, (7.5, 3.3), sharey=True)
    for ax, last in zip(axes, (500, 100), strict=True):
        for (label, mean), colour in zip(means.items(), series_colours(len(means)), strict=True):
            ax.plot(mean.loc[:last], color=colour, lw=1.2, label=label)
        ax.set(title=f"First {last} rounds", xlabel="Round", xlim=(0, last), ylim=(0, 1.03))
    axes[0].set_ylabel(_RATE)
    legend_below(figure, axes[0])
    return figure


def boxes(groups: Mapping[Any, pd.Series], column: str, x_label: str) -> Figure:
    """Costs that span decades get a log scale, with a linear part for those near or below 0."""
    figure, (ax,) = panels(1, 1, (3 + 0.55 * len(groups), 3.3))
    ax.boxplot(
        [values.dropna() for values in groups.values()],
        tick_labels=list(groups),
        widths=0.55,
        patch_artist=True,
        boxprops={"facecolor": "#dcecf7", "linewidth": 0.8},
        medianprops={"color": palette.HIGH, "linewidth": 1.6},
        flierprops={"markersize": 2.5, "markeredgewidth": 0.5},
    )
    everything = pd.concat(groups.values())
    if everything.max() > 20 * max(everything.median(), 10):
        log_axis(ax, "y", linear_below=10)
        ax.set_ylim(min(0, 1.4 * everything.min() - 1), 1.5 * everything.max())
    else:
        ax.set_ylim(bottom=min(0, 1.3 * everything.min()))
    ax.set(xlabel=x_label, ylabel=LABELS[column])
    return figure


def against_epsilon(runs: pd.DataFrame, column: str, x_label: str) -> Figure:
    """A panel for each k, with a dot for each run."""
    figure, axes = panels(2, 3, (7.5, 5), sharex=True, sharey=True)
    sideways = np.random.default_rng(0)
    for ax, (k, group) in zip(axes, runs.groupby("k"), strict=True):
        x = group["epsilon"] + runs["epsilon"].max() * sideways.uniform(-0.01, 0.01, len(group))
        ax.plot(x, group[column], ".", color=palette.HIGH, alpha=0.3, ms=4, mew=0)
        ax.plot(group.groupby("epsilon")[column].mean(), color=palette.INK, lw=1.2)
        ax.set_title(f"k = {k}")
    if "cost" in column:
        log_axis(axes[0], "y", linear_below=10)
        axes[0].set_ylim(min(0, runs[column].min() - 1), 1.5 * runs[column].max())
    else:
        axes[0].set_ylim(-0.03, 1.03)
    return _labelled(figure, x_label, LABELS[column])


def means_by_k(runs: pd.DataFrame, columns: Sequence[str]) -> Figure:
    """A panel for each column, with a line for each k against e0."""
    figure, axes = panels(1, len(columns), (7.5, 3.4))
    for ax, column in zip(axes, columns, strict=True):
        draw_means(ax, summarise(runs, ["epsilon", "k"], column), "epsilon", ["k"])
        ax.set(xlabel="e0", ylabel=LABELS[column], ylim=(0, None))
        ax.set_xticks(runs["epsilon"].unique())
    legend_below(figure, axes[0])
    return figure


def _labelled(figure: Figure, x: str, y: str) -> Figure:
    figure.supxlabel(x, fontsize=10)
    figure.supylabel(y, fontsize=10)
    return figure
