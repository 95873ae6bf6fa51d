"""Arithmetic in a user's compiled code, with the bits and the errors that Python gives.

Numba multiplies out a whole exponent, and LLVM turns ``x ** 2`` into ``x * x``. Both round
otherwise than C's ``pow``, which Python calls. And its ``math`` raises no errors.
"""

import math
import operator
from types import BuiltinFunctionType, ModuleType
from typing import Any

from numba import types
from numba.core.errors import TypingError
from numba.extending import overload, register_jitable

# C's own, under a name that LLVM does not know
_POW = types.ExternalFunction("numba_pow", types.float64(types.float64, types.float64))
REASON = "ca-mesa: "  # marks our own words among Numba's
_WHOLE = types.Integer, types.Boolean
_INLINED = {"forceinline": True}


def power(base: Any, exponent: Any) -> Any:
    return base**exponent


def _power_in_place(base: Any, exponent: Any) -> Any:
    base **= exponent
    return base


@register_jitable(**_INLINED)
def _of_real_numbers(base: Any, exponent: Any) -> Any:
    if exponent == 1:
        return float(base)
    result = _POW(float(base), float(exponent))
    if not math.isfinite(result) and math.isfinite(base) and math.isfinite(exponent):
        raise ArithmeticError("this power is too large, or is no real number")
    return result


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


def _checked(function: Any, may_overflow: bool) -> Any:
    @register_jitable(**_INLINED)
    def checked(x: Any) -> Any:
        result = function(float(x))
        if not math.isfinite(result):
            if may_overflow and math.isfinite(x):
                raise OverflowError("math range error")
            if math.isfinite(x) or (math.isnan(result) and not math.isnan(x)):
                raise ValueError("math domain error")
        return result

    return checked


def invert(value: Any) -> Any:
    return ~value


@overload(invert, jit_options=_INLINED)
def _compiled_invert(value):  # type: ignore[no-untyped-def]
    if isinstance(value, types.Boolean):  # Python's is a number, and NumPy's its opposite
        raise TypingError(f"{REASON}~ on a single truth value has two meanings: write not")
    return invert


OPERATORS = {operator.pow: _compile(power), operator.ipow: _compile(_power_in_place)}
_WITH_DOMAINS = ("log", "log2", "log10", "log1p", "sqrt", "asin", "acos", "acosh", "atanh")
_STAND_INS = {
    math.pow: _of_real_numbers,
    **{getattr(math, name): _checked(getattr(math, name), False) for name in _WITH_DOMAINS},
    **{one: _checked(one, True) for one in (math.exp, math.expm1, math.sinh, math.cosh)},
}
_MATH = ModuleType("math")
vars(_MATH).update(vars(math), **{old.__name__: new for old, new in _STAND_INS.items()})


def stand_in(value: Any) -> Any:
    """For a global that is ``math`` or one of its functions. Any other stands for itself."""
    if isinstance(value, BuiltinFunctionType):
        return _STAND_INS.get(value, value)
    return _MATH if value is math else value
