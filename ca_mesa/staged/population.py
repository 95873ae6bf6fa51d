"""Fill a model's seats with the classes that the user asked for."""

from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from typing import Any

from ca_mesa.domains import refuse

Maker = Callable[[Any], Any]


def populate(model: Any, keyword: str, makers: Sequence[Maker]) -> None:
    schedule = model._schedule
    stock = schedule.agent_class
    for make in set(makers):
        if not (issubclass(make, stock) if isinstance(make, type) else callable(make)):
            raise refuse(keyword, make, f"must be a subclass of {stock.__name__}")
    for index, make in enumerate(makers):
        if make(model) is not schedule.agents[index] or not schedule.agents[index]:
            raise refuse(keyword, make, f"must make a {stock.__name__} by super().__init__(model)")


def maker_per_node(keyword: str, given: Any, nodes: Sequence[Hashable], stock: Any) -> list[Any]:
    """``given`` is one class for all, a list with one each, or a dict for a few nodes."""
    if hasattr(given, "to_dict"):  # a pandas Series
        given = given.to_dict()
    if isinstance(given, Mapping):
        if strangers := given.keys() - set(nodes):
            raise refuse(keyword, strangers, "these keys must be nodes of the network")
        return [given.get(node, stock) for node in nodes]
    if isinstance(given, str) or not isinstance(given, Iterable):
        return [given] * len(nodes)
    if len(makers := list(given)) != len(nodes):
        raise refuse(keyword, given, f"must be one class, or a list of {len(nodes)}")
    return makers
