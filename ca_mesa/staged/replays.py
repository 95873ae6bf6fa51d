"""The lists, dicts and arrays that a user's model and agents keep, in a form that compares."""

from collections import deque
from collections.abc import Mapping, Set
from typing import Any

import numpy as np

_CONTAINERS = (list, dict, set, deque, np.ndarray)


def own_containers(model: Any) -> list[Any]:
    owners = [model, *model.agents]
    return [
        (number, name, _contents(value, ()))
        for number, owner in enumerate(owners)
        for name, value in vars(owner).items()
        if isinstance(value, _CONTAINERS) and not name.startswith("_")
    ]


def _contents(value: Any, within: tuple[int, ...]) -> Any:
    """Other objects count by their type alone, since a replay makes new ones."""
    if id(value) in within:
        return None
    within = (*within, id(value))
    if isinstance(value, np.ndarray):
        return value.tobytes() if value.dtype != object else _contents(value.tolist(), within)
    if isinstance(value, Mapping):
        return [(_contents(key, within), _contents(item, within)) for key, item in value.items()]
    if isinstance(value, Set):
        return sorted(repr(_contents(item, within)) for item in value)
    if isinstance(value, list | tuple | deque):
        return [_contents(item, within) for item in value]
    return repr(value) if isinstance(value, int | float | str | np.generic) else type(value)
