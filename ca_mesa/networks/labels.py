"""Put values that are given by name, in a dict or a pandas Series, in the order of the nodes."""

from collections.abc import Hashable, Sequence
from typing import Any

from ca_mesa.domains import is_labelled, refuse


def in_order(
    name: str, given: Any, labels: Sequence[Hashable], unit: str = "node", extras: bool = False
) -> Any:
    """A list with the value for each label. Values that have no names are returned as they are.

    With ``extras``, values under other names are passed over, and otherwise they are refused.

    >>> in_order("epsilon", {"bo": 0.2, 7: 0.5}, ["7", "bo"])
    [0.5, 0.2]
    """
    if not is_labelled(given):
        return given
    # A file's nodes are text, where pandas reads the same names as numbers.
    key = _as_text if len(set(map(_as_text, labels))) == len(labels) else lambda label: label
    values: dict[Hashable, Any] = {}
    for label, value in given.items():
        if key(label) in values:
            raise refuse(name, dict(given.items()), f"has two values for the {unit} {label!r}")
        values[key(label)] = value
    wanted = {key(label): label for label in labels}
    advice = f"a dict or Series is matched by name; for values in the {unit}s' order, give a list"
    for label in (label for text, label in wanted.items() if text not in values):
        raise refuse(name, dict(given.items()), f"has no value for the {unit} {label!r}: {advice}")
    for label in (label for label in values if label not in wanted and not extras):
        raise refuse(name, dict(given.items()), f"names {label!r}, which is no {unit}: {advice}")
    return [values[key(label)] for label in labels]


def _as_text(label: Any) -> Hashable:
    if isinstance(label, tuple):
        return tuple(map(_as_text, label))
    return str(int(label) if isinstance(label, float) and label.is_integer() else label)
