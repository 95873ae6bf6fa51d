"""Refuse whatever in a chooser's class would be ignored, or would hide part of the model."""

import inspect
from typing import Any

from ca_mesa.herding.memory import Memory

_ONLY_IN_PYTHON = ("__init__", "__getattr__", "__getattribute__", "__setattr__")


def check_class(cls: Any, stock: Any) -> None:
    bases = [base for base in cls.__mro__ if base not in stock.__mro__]
    members = {name: value for base in bases[::-1] for name, value in vars(base).items()}
    for name, value in members.items():
        hidden = inspect.getattr_static(stock, name, None)
        if name in ("index", "model") or (
            (isinstance(hidden, property) or inspect.isfunction(hidden))
            and isinstance(value, int | float | Memory)
        ):
            advice = "set it in start()" if name.startswith("epsilon") else "give it another name"
            raise TypeError(f"{cls.__name__}.{name} would hide every chooser's {name}: {advice}")
    own = members.get("confidence")
    if isinstance(own, Memory) and (cls._is_bayesian or own.is_per_object or own.type is not float):
        raise TypeError(
            f"{cls.__name__}.confidence is measured, so it must be per_chooser(a float) in a "
            "class with bayesian=False. For any other use, give it another name"
        )
    if not cls._is_bayesian and cls.choose is stock.choose:
        raise TypeError(f"{cls.__name__} has bayesian=False, so it must define choose")
    for name in _ONLY_IN_PYTHON:
        if cls._is_compiled and name in members:
            raise TypeError(
                f"{cls.__name__} is compiled, so its {name} would not run. Declare memory with "
                "per_chooser() or per_object(), and set first values in start()"
            )


def check_setting(chooser: Any, name: str) -> None:
    """Compiled code reads the class, so an instance cannot differ from it."""
    found = inspect.getattr_static(type(chooser), name, chooser)
    if found is not chooser and not hasattr(found, "__set__"):
        raise AttributeError(
            f"{chooser} is compiled, and would not see a {name} of its own. Make a subclass"
        )
