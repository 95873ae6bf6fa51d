"""A parameter's value on its ways: into a table's column, and to a worker."""

import functools
from collections.abc import Callable, Collection, Iterable, Mapping
from typing import Any, NamedTuple

import numpy as np

from ca_mesa.domains import as_text, refuse
from ca_mesa.experiments.user_code.kept import KeptClass
from ca_mesa.herding.populations import Mix, makers_in
from ca_mesa.parameters import Settings

HOLDS_CLASSES = ("chooser_class", "rule")


class _Named(NamedTuple):
    """Stands for a class, or with ``fields`` for a rule, on the way to a worker."""

    name: str
    fields: tuple[Any, ...] | None = None

    def __str__(self) -> str:
        return self.name if self.fields is None else f"{self.name}{self.fields}"


def classes_in(settings: Mapping[str, Any]) -> list[type]:
    """The user's own, in clean settings."""
    found: list[type] = []
    for name in settings.keys() & HOLDS_CLASSES:
        for maker in _makers(settings[name]):
            if isinstance(maker, type) or _is_rule(maker):
                found.append(maker if isinstance(maker, type) else type(maker))
            elif maker is not None and not isinstance(maker, str):
                reason = "in a sweep, must be a class, shares of classes, or a list with one each"
                raise refuse(name, settings[name], reason)
    return list(dict.fromkeys(found))


def by_name(settings: Mapping[str, Any]) -> dict[str, Any]:
    def named(maker: Any) -> Any:
        if _is_rule(maker):
            return _Named(type(maker).__name__, tuple(maker))
        return _Named(maker.__name__) if isinstance(maker, type) else maker

    return _changed(settings, named)


def from_names(settings: Mapping[str, Any], code: Mapping[str, KeptClass]) -> dict[str, Any]:
    def loaded(maker: Any) -> Any:
        if not isinstance(maker, _Named):
            return maker
        cls = code[maker.name].load()
        return cls if maker.fields is None else cls(*maker.fields)

    return _changed(settings, loaded)


def stored(parameters: Settings, text_columns: Collection[str]) -> dict[str, Any]:
    """The parameters as a row."""
    row = parameters.as_dict()
    for name in text_columns:
        if (value := row.get(name)) is not None and type(value) is not str:
            row[name] = class_text(value) if name in HOLDS_CLASSES else _as_text(value)
    return row


def class_text(value: Any) -> str:
    """``Mine``, ``Mine=0.1,bayesian=0.9`` or ``WinStay(enough=2.0)``, wherever it was defined."""
    if _is_rule(value) and not isinstance(value, _Named):
        plain = (field.item() if isinstance(field, np.generic) else field for field in value)
        fields = ", ".join(f"{n}={v!r}" for n, v in zip(value._fields, plain, strict=True))
        return f"{type(value).__name__}({fields})"
    if isinstance(value, Mix):
        return ",".join(f"{class_text(maker)}={share!r}" for maker, share in value.shares)
    if type(value) is tuple:
        return ",".join(map(class_text, value))
    return value.__name__ if isinstance(value, type) else str(value)


def _is_rule(value: Any) -> bool:
    return isinstance(value, tuple) and hasattr(value, "_fields")


def _makers(value: Any) -> Iterable[Any]:
    return makers_in(value) if isinstance(value, Mix) or type(value) is tuple else [value]


def _changed(settings: Mapping[str, Any], change: Callable[[Any], Any]) -> dict[str, Any]:
    changed = dict(settings)
    for name in settings.keys() & HOLDS_CLASSES:
        if isinstance(value := settings[name], Mix):
            changed[name] = Mix(tuple((change(maker), share) for maker, share in value.shares))
        else:
            changed[name] = tuple(map(change, value)) if type(value) is tuple else change(value)
    return changed


def _as_text(value: Any) -> str:
    return _list_as_text(value) if type(value) is tuple else as_text(value)


_list_as_text = functools.lru_cache(16)(as_text)  # a long one takes as long as a run to write
