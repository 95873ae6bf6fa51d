"""Normal and Beta numbers, made from an agent's own draws."""

import math

import numpy as np

from ca_mesa.compiled.kernels import inlined, inlined_kernel
from ca_mesa.compiled.progress import Progress, draw
from ca_mesa.compiled.structs import Vector
from ca_mesa.domains import ParameterError

_LAYERS = 256
_TAIL = 3.6541528853610088  # where the tail starts, for that many layers


def _ziggurat() -> tuple[Vector[np.float64], Vector[np.float64]]:
    """Each layer's half-width and floor. They have one area, and cover exp(-x^2 / 2)."""
    floor = math.exp(-_TAIL * _TAIL / 2)
    area = _TAIL * floor + math.sqrt(math.pi / 2) * math.erfc(_TAIL / math.sqrt(2))
    widths, floors = [area / floor, _TAIL], [0.0, floor]
    while len(widths) < _LAYERS:
        floors.append(floors[-1] + area / widths[-1])
        widths.append(math.sqrt(-2 * math.log(floors[-1])))
    return np.array([*widths, 0.0]), np.array([*floors, 1.0])


_WIDTHS, _FLOORS = _ziggurat()


@inlined_kernel
def draw_normal(s: Progress, i: int) -> float:
    """By Marsaglia and Tsang's ziggurat: nearly always one draw, and no logarithm."""
    while True:
        spot = draw(s, i) * _LAYERS
        layer = int(spot) & (_LAYERS - 1)
        x: float = (2 * (spot - layer) - 1) * _WIDTHS[layer]
        if abs(x) < _WIDTHS[layer + 1]:
            return x
        if layer == 0:
            return math.copysign(_draw_tail(s, i), x)
        height = _FLOORS[layer] + draw(s, i) * (_FLOORS[layer + 1] - _FLOORS[layer])
        if height < math.exp(-x * x / 2):
            return x


@inlined_kernel
def draw_beta(s: Progress, i: int, a: float, b: float) -> float:
    if not (0 < a < math.inf and 0 < b < math.inf):
        raise ParameterError("draw_beta needs two shapes that are above 0")
    x, y = _draw_gamma(s, i, a + (a < 1)), _draw_gamma(s, i, b + (b < 1))
    if a < 1 or b < 1:  # a small shape is one larger, scaled down; in logarithms, for the tiniest
        lead = _draw_exponential(s, i) / b * (b < 1) - _draw_exponential(s, i) / a * (a < 1)
        x *= math.exp(min(lead, 600.0))
    return x / (x + y)


@inlined
def _draw_exponential(s: Progress, i: int) -> float:
    return -math.log(1 - draw(s, i))


@inlined
def _draw_tail(s: Progress, i: int) -> float:
    while True:
        beyond = _draw_exponential(s, i) / _TAIL
        if beyond * beyond < 2 * _draw_exponential(s, i):
            return _TAIL + beyond


@inlined
def _draw_gamma(s: Progress, i: int, shape: float) -> float:
    """By Marsaglia and Tsang's method, for a shape of 1 or more."""
    d = shape - 1 / 3
    c = 1 / math.sqrt(9 * d)
    while True:
        x = draw_normal(s, i)
        root = 1 + c * x
        if root > 0:
            cube, u, square = root * root * root, 1 - draw(s, i), x * x
            if u < 1 - 0.0331 * square * square:
                return d * cube
            if math.log(u) < square / 2 + d * (1 - cube + math.log(cube)):
                return d * cube
