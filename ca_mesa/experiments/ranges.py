"""The ranges of a design, from which its samples are drawn."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from ca_mesa.domains import ParameterError, Real, refuse
from ca_mesa.experiments.entries import ValueReader, as_list

_FORMS = "must be [low, high], {log = [low, high]}, or {among = [a, b, ...]}"
_END = Real(-1e18, 1e18)


@dataclass(frozen=True)
class Range:
    """Even between two ends, even in their logarithms, or even among listed values."""

    form: str  # even, log or among
    values: tuple[Any, ...]
    is_whole: bool = False

    @classmethod
    def read(cls, name: str, given: Any, kind: type, reader: ValueReader) -> "Range":
        """``kind`` is the type of the parameter."""
        where, form, items = f"ranges.{name}", "even", given
        if isinstance(given, Mapping):
            if len(given) != 1 or not given.keys() <= {"log", "among"}:
                raise refuse(where, given, _FORMS)
            ((form, items),) = given.items()
        if form == "among":
            if len(values := reader.values(where, name, items)) < 2:
                raise refuse(where, given, "must have two values or more; or put it in [fixed]")
            return cls(form, tuple(values))
        if kind not in (int, float):
            raise refuse(where, given, "must be {among = [a, b, ...]}, since it is no number")
        try:
            low, high = (_END.clean(where, end) for end in as_list(where, items))
        except (ParameterError, ValueError):
            raise refuse(where, given, _FORMS) from None
        if low >= high:
            raise refuse(where, given, "must have its low end below its high end")
        if form == "log" and low <= 0:
            raise refuse(where, given, "must be above 0, to have a logarithm")
        if kind is int and not (low.is_integer() and high.is_integer()):
            raise refuse(where, given, "must have whole numbers as its ends")
        return cls(form, (kind(low), kind(high)), kind is int)

    def at(self, position: float) -> Any:
        """The value at a position in [0, 1). Whole numbers include both ends."""
        if self.form == "among":
            return self.values[int(position * len(self.values))]
        low, high = self.values[0], self.values[1] + self.is_whole
        if self.form == "log":
            # Rounded, since a cell is named by its digits, and machines differ in the last.
            value = float(f"{low * (high / low) ** position:.10g}")
        else:
            value = low + position * (high - low)
        return min(max(math.floor(value) if self.is_whole else value, low), self.values[1])

    def as_given(self) -> Any:
        return list(self.values) if self.form == "even" else {self.form: list(self.values)}
