"""Colours that the figures and the app share. Blue against orange survives colour blindness."""

from collections.abc import Iterable
from itertools import cycle, islice

HIGH = "#0072b2"
LOW = "#d55e00"
INK = "#222222"
OTHER = "#cc79a7"  # the second of two things that are neither high nor low
PALE = "#c6c6c6"
MUTED = "#777777"
_HIGH_SHADES = (HIGH, "#08306b", "#56b4e9", "#2a9d9f", "#5e5bc4")
_LOW_SHADES = (LOW, "#e69f00", "#8c3b00", "#f4a582", "#b8860b")
N_SHADES = len(_LOW_SHADES)


def object_colours(is_high: Iterable[bool]) -> list[str]:
    """Blues for high-quality objects, and oranges for low."""
    highs, lows = cycle(_HIGH_SHADES), cycle(_LOW_SHADES)
    return [next(highs if high else lows) for high in is_high]


def action_colours(count: int) -> list[str]:
    """Okabe and Ito's colours, over again if there are many actions."""
    return list(islice(cycle((HIGH, LOW, "#009e73", OTHER, "#56b4e9", "#e69f00", INK)), count))
