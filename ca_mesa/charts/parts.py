"""What a chart is made of."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from ca_mesa import palette


@dataclass(frozen=True, kw_only=True)
class Panel:
    key: str
    title: str
    span: int  # twelfths of the page's width
    note: str = ""
    legend: Sequence[tuple[str, str, str]] = ()  # words, colour, and a Series' style


@dataclass(frozen=True)
class Series:
    """``y`` has a row per colour. A click on a dot reports its entry in ``values``."""

    name: str
    x: NDArray[Any]
    y: Any
    colours: Sequence[str]
    style: Literal["line", "thin", "dashed", "wide", "dots", "rings", "bars"] = "line"
    values: Sequence[int] = ()
    labels: Sequence[str] = ()  # shown for the dot that is pointed at


@dataclass(frozen=True)
class Axis:
    name: str = ""
    least: float | None = 0
    most: float | None = None
    scale: Literal["linear", "log", "percent", "whole"] = "linear"
    ticks: Sequence[str] = ()  # words in place of 0, 1, 2...


SHARE = Axis(most=1, scale="percent")


def line(
    name: str, history: Any, column: str, colour: str = palette.INK, style: Any = "line"
) -> Series:
    """One measure against the round."""
    return Series(name, history["round"], [history[column]], [colour], style)


def level(name: str, x: Axis, height: float) -> Series:
    return Series(name, np.array([x.least, x.most]), [[height, height]], [palette.MUTED], "dashed")


@dataclass(frozen=True, kw_only=True)
class Chart(Panel):
    series: Sequence[Series]
    x: Axis
    y: Axis
    dot_size: int = 11

    def __post_init__(self) -> None:
        keys = [(s.name, s.colours[0], s.style) for s in self.series if s.name and s.colours]
        object.__setattr__(self, "legend", self.legend or keys)
