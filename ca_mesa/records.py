"""Declare a measure once. Its attribute, its column and its place in a record follow."""

from typing import TYPE_CHECKING, Any, Generic, TypeVar

if TYPE_CHECKING:  # --help reads the declarations, and must not wait for NumPy
    import numpy as np
    from numpy.typing import NDArray

Value = TypeVar("Value", int, float, bool)
Array = TypeVar("Array", bound="NDArray[Any]")


class Measure(Generic[Value]):
    """A read-only attribute for one field of its owner's ``_record`` tuple."""

    def __init__(self, kind: type[Value], meaning: str) -> None:
        self.kind: type[Value] = kind
        self.__doc__ = meaning

    def __set_name__(self, owner: type, name: str) -> None:
        self.name = name
        self.position = list(measures_of(owner)).index(name)

    def __get__(self, instance: Any, owner: type | None = None) -> Value:
        return self if instance is None else instance._record[self.position]  # type: ignore[return-value]

    def __set__(self, instance: Any, value: object) -> None:
        raise AttributeError(f"{self.name} is measured by the model, and cannot be set")


def measures_of(owner: type) -> dict[str, Measure[Any]]:
    members = (item for cls in reversed(owner.__mro__) for item in vars(cls).items())
    return {name: value for name, value in members if isinstance(value, Measure)}


def history_columns(owner: type) -> dict[str, type]:
    return {name: measure.kind for name, measure in measures_of(owner).items()}


def run_columns(owner: type) -> dict[str, type]:
    """A run's outcomes are the measures of its last round."""
    return {"rounds" if n == "round" else n: kind for n, kind in history_columns(owner).items()}


def record_dtype(owner: type) -> "np.dtype[np.void]":
    import numpy as np

    # Packed, since records are compared as bytes and a copy would not keep the padding.
    return np.dtype([(name, m.kind) for name, m in measures_of(owner).items()])


def read_only(array: Array) -> Array:
    view = array.view()
    view.flags.writeable = False
    return view
