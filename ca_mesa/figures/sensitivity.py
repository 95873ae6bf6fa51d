"""The plot of Sobol indices: a panel per outcome, two bars per parameter."""

import math
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from ca_mesa.domains import check_names, refuse
from ca_mesa.figures.style import legend_below, panels, plain, series_colours

_MOST_PANELS = 48
_BARS = {"first_order": "alone (first order)", "total": "with its interactions (total)"}


def plot_sensitivity(table: pd.DataFrame) -> Figure:
    """Bars with their intervals.

    Args:
        table: What ``sensitivity`` returned, or some of its rows.

    >>> from ca_mesa import sensitivity
    >>> design = {"samples": 16, "ranges": {"n_high": [1, 19]}, "fixed": {"max_rounds": 1}}
    >>> table = sensitivity(design, outcomes="share_high", workers=1, progress=False)
    >>> [ax.get_title() for ax in plot_sensitivity(table).axes]
    ['share_high']
    """
    check_names(["outcome", "parameter", *_BARS], table.columns, "column")
    by = list(table.columns[: table.columns.get_loc("outcome")])
    groups = list(table.groupby([*by, "outcome"], sort=False, dropna=False))
    if not 0 < len(groups) <= _MOST_PANELS:
        reason = f"make {len(groups)} panels; a plot takes from 1 to {_MOST_PANELS}"
        raise refuse("outcomes", list(table["outcome"].unique()), reason)
    columns = 2 if len(groups) == 4 else min(3, len(groups))
    rows, height = math.ceil(len(groups) / columns), 1.2 + 0.36 * table["parameter"].nunique()
    figure, axes = panels(rows, columns, (1.2 + 3.4 * columns, 0.4 + height * rows))
    least, most = table[[f"{name}_low" for name in _BARS]].min(axis=None), table["total"].max()
    for ax, ((*key, outcome), group) in zip(axes, groups, strict=False):
        notes = [f"{n} = {v}"[:40] for n, v in zip(by, key, strict=True) if not pd.isna(v)]
        if share := group["undefined"].iloc[0]:
            notes.append(f"undefined in {100 * share:.3g}% of runs")
        ax.set_title(plain(f"{outcome}\n{', '.join(notes)}".strip()), fontsize=10)
        _draw_bars(ax, group)
        ax.set_xlim(np.clip(np.nan_to_num(least), -0.2, 0), np.fmax(1, most))
    for ax in axes[len(groups) :]:
        ax.remove()
    legend_below(figure, axes[0])
    return figure


def _draw_bars(ax: Any, group: pd.DataFrame) -> None:
    at = np.arange(len(group))
    for (name, label), shift, colour in zip(
        _BARS.items(), (-0.19, 0.19), series_colours(5)[1::2], strict=True
    ):
        ax.barh(at + shift, group[name], 0.36, color=colour, label=label)
        ax.hlines(at + shift, group[f"{name}_low"], group[f"{name}_high"], "black", linewidth=0.9)
    if group["total"].isna().all():
        ax.text(0.5, 0.5, "never varies", transform=ax.transAxes, ha="center", va="center")
    ax.set_yticks(at, map(plain, group["parameter"]))
    ax.set_ylim(len(group) - 0.4, -0.6)
    ax.grid(visible=False, axis="y")
    ax.grid(axis="x", color="#e8e8e8", linewidth=0.6)
    ax.set_xlabel("share of the variance")
