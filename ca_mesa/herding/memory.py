"""Memory that a chooser class declares. It lives in the run's arrays, for either way of running."""

from typing import Any


class Memory:
    """One declared attribute. The chooser finds its place."""

    def __init__(self, initial: float, is_per_object: bool) -> None:
        if not isinstance(initial, int | float):
            raise TypeError(f"memory starts as one number, not {initial!r}; use start() for more")
        self.initial, self.is_per_object = initial, is_per_object
        self.type: type = float if is_per_object or isinstance(initial, float) else type(initial)

    def __set_name__(self, owner: type, name: str) -> None:
        self.name = name

    def __get__(self, chooser: Any, owner: type | None = None) -> Any:
        return self if chooser is None else chooser._recall(self)

    def __set__(self, chooser: Any, value: Any) -> None:
        chooser._remember(self, value)


def per_chooser(initial: float = 0.0) -> Any:
    """Declare one number that each chooser remembers.

    Args:
        initial: Its first value, which also fixes its type: float, int or bool.

    >>> from ca_mesa import Chooser, CumulativeAdvantage
    >>> class Counter(Chooser):
    ...     tries = per_chooser(0)
    ...     def reinforce(self):
    ...         super().reinforce()
    ...         self.tries += 1
    >>> model = CumulativeAdvantage(chooser_class=Counter, max_rounds=3)
    >>> model.run_model()
    >>> model.choosers[0].tries
    3
    """
    return Memory(initial, is_per_object=False)


def per_object(initial: float = 0.0) -> Any:
    """Declare an array that each chooser remembers, with a float for each object.

    Args:
        initial: Every object's first value.

    >>> from ca_mesa import Chooser, CumulativeAdvantage
    >>> class Counter(Chooser):
    ...     tries = per_object(0)
    ...     def reinforce(self):
    ...         super().reinforce()
    ...         self.tries[self.choice] += 1
    >>> model = CumulativeAdvantage(chooser_class=Counter, max_rounds=3)
    >>> model.run_model()
    >>> float(model.choosers[0].tries.sum())
    3.0
    """
    return Memory(initial, is_per_object=True)
