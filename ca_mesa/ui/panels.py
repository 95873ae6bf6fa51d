"""What a scene shows, as data. The browser draws it, live and in downloaded pictures."""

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


SIDES = "Left", "Right"
SHARE = Axis(most=1, scale="percent")


def line(
    name: str, history: Any, column: str, colour: str = palette.INK, style: Any = "line"
) -> Series:
    """One measure against the round."""
    return Series(name, history["round"], [history[column]], [colour], style)


def side_by_side(histories: Sequence[Any], column: str) -> list[Series]:
    sides = zip(SIDES, histories, (palette.INK, palette.OTHER), strict=True)
    return [line(side.lower(), history, column, colour) for side, history, colour in sides]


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


@dataclass(frozen=True, kw_only=True)
class Dots(Panel):
    """A dot per agent, on a canvas 2 wide and 1 high. A click reports the agent's number."""

    points: NDArray[Any]
    radii: NDArray[Any]
    shades: NDArray[Any]  # indices into the palette
    palette: Sequence[str]
    links: NDArray[Any] | None = None  # pairs of agents
    labels: Sequence[tuple[float, str]] = ()  # along the top
    can_pick: bool = False
    picked: int | None = None
    neighbours: Sequence[int] = ()


@dataclass(frozen=True)
class Card:
    title: str
    lines: Sequence[str] = ()
    lit: bool = False
    colour: str | None = None
    value: int | None = None  # what a click reports; a card without one cannot be clicked


@dataclass(frozen=True, kw_only=True)
class Words(Panel):
    cards: Sequence[Card] = ()
    text: str = ""
    table: Sequence[Sequence[str]] = ()


@dataclass(frozen=True)
class Button:
    """A press calls the scene's ``on_<action>(value)``."""

    label: str
    action: str
    value: Any = None
    enabled: bool = True
    primary: bool = False
    options: Sequence[str] = ()  # these make it a menu


@dataclass(frozen=True)
class Frame:
    buttons: Sequence[Button]
    status: str
    panels: Sequence[Panel]
    timeline: tuple[int, int] | None = None  # the position, and the furthest one
    is_settled: bool = True  # if not, a screen reader is spared the status
