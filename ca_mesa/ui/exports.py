"""A frame's charts as one matplotlib figure."""

import io
import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.collections import EllipseCollection, LineCollection
from matplotlib.ticker import MaxNLocator, PercentFormatter

from ca_mesa.figures.style import log_axis, panels, plain
from ca_mesa.ui.panels import Axis, Chart, Dots, Panel

_LINES: dict[str, dict[str, Any]] = {
    "line": {"lw": 1.6},
    "thin": {"lw": 0.8},
    "wide": {"lw": 3},
    "dashed": {"lw": 1, "ls": "--"},
    "dots": {"ls": "", "marker": "o", "ms": 3},
}


def picture(shown: Sequence[Panel], caption: str, kind: str) -> bytes:
    drawable = [panel for panel in shown if isinstance(panel, Chart | Dots)]
    columns = min(2 if len(drawable) == 4 else 3, len(drawable))
    rows = math.ceil(len(drawable) / columns)
    figure, axes = panels(rows, columns, (max(8, 4.2 * columns), 0.4 + 3.2 * rows))
    figure.suptitle(plain(caption), fontsize=10, wrap=True)
    for ax, panel in zip(axes, drawable, strict=False):
        ax.set_title(plain(panel.title), fontsize=10)
        if isinstance(panel, Chart):
            _chart(ax, panel)
        else:
            _dots(ax, panel)
    for ax in axes[len(drawable) :]:
        ax.remove()
    figure.savefig(content := io.BytesIO(), format=kind)
    return content.getvalue()


def _chart(ax: Any, chart: Chart) -> None:
    for series in chart.series:
        for number, (y, colour) in enumerate(zip(series.y, series.colours, strict=True)):
            style = {"color": colour, "label": None if number else plain(series.name) or None}
            if series.style == "bars":
                ax.bar(series.x, y, **style)
            else:
                ax.plot(series.x, y, **style, **_LINES[series.style])
    _axis(ax, "x", chart.x)
    _axis(ax, "y", chart.y)
    if ax.get_legend_handles_labels()[1]:
        ax.legend(frameon=False, fontsize=8)


def _axis(ax: Any, which: str, axis: Axis) -> None:
    ticks = getattr(ax, f"{which}axis")
    if axis.scale == "log":
        log_axis(ax, which)
    elif axis.scale == "percent":
        ticks.set_major_formatter(PercentFormatter(1))
    elif axis.scale == "whole":
        ticks.set_major_locator(MaxNLocator(integer=True))
    ax.set(**{f"{which}lim": (axis.least, axis.most), f"{which}label": plain(axis.name)})


def _dots(ax: Any, dots: Dots) -> None:
    if dots.links is not None:
        ax.add_collection(LineCollection(dots.points[dots.links], color="#0002", lw=0.4, zorder=0))
    size, colours = 2 * dots.radii, np.array(dots.palette)[dots.shades.astype(int)]
    place = {"offsets": dots.points, "offset_transform": ax.transData, "units": "xy"}
    ax.add_collection(EllipseCollection(size, size, 0, color=colours, **place))
    ax.set(xlim=(-0.06, 2.06), ylim=(1.06, -0.06), aspect="equal")
    ax.set_axis_off()
