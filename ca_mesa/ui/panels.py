"""What a scene shows, as data. The browser draws it, live and in downloaded pictures."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from numpy.typing import NDArray

from ca_mesa import palette
from ca_mesa.charts.parts import Panel, Series, line

SIDES = "Left", "Right"


def side_by_side(histories: Sequence[Any], column: str) -> list[Series]:
    sides = zip(SIDES, histories, (palette.INK, palette.OTHER), strict=True)
    return [line(side.lower(), history, column, colour) for side, history, colour in sides]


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
    lit: bool = False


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
