"""Where a parameter is sought. Each range maps the search's [0, 1] onto the parameter's values."""

import math
from dataclasses import dataclass
from typing import Any, Protocol

import numpy as np

from ca_mesa.domains import Real


class Range(Protocol):
    @property
    def is_open(self) -> tuple[bool, bool]:
        """Whether the parameter could go on past the lower end, and past the upper."""

    def at(self, fraction: Any) -> Any:
        """The value, or the values, at this fraction of the way."""


@dataclass(frozen=True)
class Between:
    """Evenly from one of the parameter's own limits to the other."""

    least: float = 0.0
    most: float = 1.0
    is_open = (False, False)

    def at(self, fraction: Any) -> Any:
        return self.least + (self.most - self.least) * fraction


@dataclass(frozen=True)
class Positive:
    """Evenly over the orders of magnitude."""

    least: float
    most: float
    is_open = (True, True)

    def at(self, fraction: Any) -> Any:
        return self.least * (self.most / self.least) ** fraction


@dataclass(frozen=True)
class Around:
    """Evenly within ``scale`` of the centre, and by orders of magnitude beyond."""

    centre: float
    scale: float
    least: float
    most: float
    is_open: tuple[bool, bool] = (True, True)

    def at(self, fraction: Any) -> Any:
        low, high = (
            math.asinh((end - self.centre) / self.scale) for end in (self.least, self.most)
        )
        values = self.centre + self.scale * np.sinh(low + (high - low) * fraction)
        return np.clip(values, self.least, self.most)


def range_of(domain: Real, default: float, payoff_spread: float) -> Range:
    """For a class's parameter. Its default, and the payoffs, hint at its order of magnitude."""
    size, leeway = abs(default) or 1.0, max(payoff_spread, 1 / (payoff_spread or 1.0))
    inset = 1e-6 * min(size, domain.most - domain.least)
    least = domain.least + inset * (domain.ends[0] == "(")
    most = domain.most - inset * (domain.ends[1] == ")")
    if most - least <= max(4 * size, 2):
        return Between(least, most)
    centre, reach = min(max(0, least), most), 100 * size * leeway
    least, most = max(least, centre - reach), min(most, centre + reach)
    is_open = centre - least > size, most - centre > size
    return Around(centre, size / (10 * leeway), least, most, is_open)
