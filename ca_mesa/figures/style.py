"""The look that every figure has."""

import io
from typing import Any

import numpy as np
from matplotlib import colormaps
from matplotlib.figure import Figure
from matplotlib.ticker import EngFormatter, NullLocator

from ca_mesa import palette

_DOTS_PER_INCH, _SHOWN_DOTS_PER_INCH = 200, 90


class ShownFigure(Figure):
    """A notebook shows it without pyplot, and it is saved sharp enough to print."""

    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **{"layout": "constrained", **options})

    def savefig(self, *args: Any, **options: Any) -> None:
        super().savefig(*args, **{"dpi": _DOTS_PER_INCH, **options})

    def _repr_png_(self) -> tuple[bytes, dict[str, int]]:
        self.savefig(picture := io.BytesIO(), format="png")
        return picture.getvalue(), {"width": round(self.get_figwidth() * _SHOWN_DOTS_PER_INCH)}


def panels(
    rows: int, columns: int, size: tuple[float, float], **sharing: Any
) -> tuple[Figure, Any]:
    """A figure and its axes, as a flat list. The size is in inches."""
    figure = ShownFigure(figsize=size)
    return figure, list(map(styled, figure.subplots(rows, columns, squeeze=False, **sharing).flat))


def styled(ax: Any) -> Any:
    ax.spines[["top", "right"]].set_visible(False)
    ax.grid(axis="y", color="#e8e8e8", linewidth=0.6)
    ax.set_axisbelow(True)
    ax.tick_params(labelsize=9)
    return ax


def log_axis(ax: Any, which: str, linear_below: float | None = None) -> None:
    """With plain labels: 10k and not a power of ten."""
    scale = {"value": "symlog", "linthresh": linear_below} if linear_below else {"value": "log"}
    getattr(ax, f"set_{which}scale")(**scale)
    axis = getattr(ax, f"{which}axis")
    axis.set_major_formatter(EngFormatter(sep=""))
    axis.set_minor_locator(NullLocator())


def series_colours(count: int) -> list[Any]:
    """Ordered from dark to light, so that they also read in grey."""
    return [palette.INK] if count == 1 else list(colormaps["viridis"](np.linspace(0, 0.88, count)))


def legend_below(figure: Figure, ax: Any) -> None:
    handles, labels = ax.get_legend_handles_labels()
    if labels:
        fitting = int(figure.get_figwidth() / (0.65 + 0.075 * max(map(len, labels))))
        columns = max(1, min(len(labels), fitting))
        figure.legend(handles, labels, loc="outside lower center", ncols=columns, frameon=False)


def plain(text: str) -> str:
    """Keep matplotlib from reading a user's text as mathematics."""
    return text.replace("$", r"\$")
