"""Where a parameter is sought. Each range maps the search's [0, 1] onto the parameter's values."""

import math
from dataclasses import dataclass
from typing import Any, Protocol

import numpy as np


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
