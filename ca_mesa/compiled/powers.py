"""Powers in a user's compiled code, with the bits that Python gives, however they are written.

Numba multiplies out a whole exponent, and LLVM turns ``x ** 2`` into ``x * x``. Both round
otherwise than C's ``pow``, which Python calls.
"""

import math
import operator
from types import ModuleType
from typing import Any

from numba import types
from numba.extending import overload, register_jitable

# C's own, under a name that LLVM does not know
_POW = types.ExternalFunction("numba_pow", types.float64(types.float64, types.float64))
_WHOLE = types.Integer, types.Boolean
_INLINED = {"forceinline": True}


def power(base: Any, exponent: Any) -> Any:
    return base**exponent


def _power_in_place(base: Any, exponent: Any) -> Any:
    base **= exponent
    return base


@register_jitable(**_INLINED)
def _of_real_numbers(base: Any, exponent: Any) -> Any:
    return float(base) if exponent == 1 else _POW(float(base), float(exponent))


def _of_whole_numbers(base: Any, exponent: Any) -> Any:
    if exponent < 0:  # Numba would make 0 of it
        raise ValueError("a whole number to a negative power: write one of them as a float")
    return base**exponent


def _compile(function: Any) -> Any:
    @overload(function, jit_options=_INLINED, strict=False)
    def _(base, exponent):  # type: ignore[no-untyped-def]
        if isinstance(base, _WHOLE) and isinstance(exponent, _WHOLE):
            return _of_whole_numbers
        is_real = all(isinstance(one, (*_WHOLE, types.Float)) for one in (base, exponent))
        return _of_real_numbers if is_real else function

    return function


OPERATORS = {operator.pow: _compile(power), operator.ipow: _compile(_power_in_place)}
_MATH = ModuleType("math")
vars(_MATH).update(vars(math), pow=_of_real_numbers)


def stand_in(value: Any) -> Any:
    """For a global that is ``math`` or its ``pow``. Any other stands for itself."""
    return _MATH if value is math else _of_real_numbers if value is math.pow else value
