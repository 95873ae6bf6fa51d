"""The standard plot of a summary: a panel per outcome, a line per group."""

import math
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from ca_mesa.domains import check_names, refuse
from ca_mesa.figures.style import legend_below, panels, plain, series_colours

_MOST_LINES = 40


def plot_summary(summary: pd.DataFrame, x: str | None = None) -> Figure:
    """Means with their intervals, in a panel for each outcome.

    Args:
        summary: What ``summarise`` returned, or some of its rows.
        x: The parameter along the axis. By default, the first that the summary is by. Each value
            of the others gets a line.

    >>> import pandas as pd
    >>> from ca_mesa import summarise
    >>> runs = pd.DataFrame({"k": [2, 2, 8, 8], "gini": [0.1, 0.2, 0.5, 0.6]})
    >>> [ax.get_title() for ax in plot_summary(summarise(runs, ["k"], ["gini"])).axes]
    ['gini']
    """
    check_names(["outcome", "mean", "low", "high"], summary.columns, "column")
    if summary.empty:
        raise refuse("summary", [], "has no rows to plot")
    by = list(summary.columns[: summary.columns.get_loc("outcome")])
    if not by:
        raise refuse("by", by, "must name a parameter to plot against")
    x = x or by[0]
    check_names([x], by, "x")
    outcomes = list(summary["outcome"].unique())
    columns = 2 if len(outcomes) == 4 else min(3, len(outcomes))
    rows = math.ceil(len(outcomes) / columns)
    figure, axes = panels(rows, columns, (0.8 + 3.4 * columns, 0.6 + 2.8 * rows))
    for ax, outcome in zip(axes, outcomes, strict=False):
        draw_means(ax, summary[summary["outcome"] == outcome], x, [n for n in by if n != x])
        ax.set_title(plain(outcome))
    for ax in axes[len(outcomes) :]:
        ax.remove()
    legend_below(figure, axes[0])
    return figure


def draw_means(ax: Any, table: pd.DataFrame, x: str, lines: list[str]) -> None:
    """Means and their intervals: as a band along numbers, and as bars along anything else."""
    groups = list(table.groupby(lines, dropna=False)) if lines else [((), table)]
    if len(groups) > _MOST_LINES:
        raise refuse("by", [x, *lines], f"gives {len(groups)} lines; a plot takes {_MOST_LINES}")
    values = table[x].drop_duplicates()
    is_scale = pd.api.types.is_numeric_dtype(values) and values.notna().all()
    for number, ((key, group), colour) in enumerate(
        zip(groups, series_colours(len(groups)), strict=True)
    ):
        label = plain(", ".join(f"{n} = {_short(v)}" for n, v in zip(lines, key, strict=True)))
        style = {"color": colour, "label": label or None, "marker": "o", "markersize": 3.5}
        if is_scale:
            ax.plot(group[x], group["mean"], **style)
            ax.fill_between(group[x], group["low"], group["high"], color=colour, alpha=0.2, lw=0)
        else:
            at = pd.Index(values).get_indexer(group[x]) + (number + 0.5) / len(groups) / 2 - 0.25
            errors = group["mean"] - group["low"], group["high"] - group["mean"]
            ax.errorbar(at, group["mean"], errors, linestyle="", **style)
    ax.set_xlabel(plain(x))
    if not is_scale:
        labels = [plain(_short(value)) for value in values]
        ax.set_xticks(np.arange(len(values)), labels, rotation=20, ha="right")
    elif values.min() > 0 and values.max() >= 16 * values.min() and len(values) <= 10:
        ax.set_xscale("log")
        ax.set_xticks(values, map(_short, values))
        ax.minorticks_off()


def _short(value: Any) -> str:
    if pd.isna(value):
        return "none"
    return f"{value:g}" if isinstance(value, float) else str(value)[:30]
