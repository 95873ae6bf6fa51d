"""A cell's id, its first seed, and its settings in words. Ids and seeds never change."""

import functools
import hashlib
from collections.abc import Mapping
from typing import Any

from ca_mesa.domains import as_text
from ca_mesa.experiments.values import HOLDS_CLASSES, class_text
from ca_mesa.parameters import Settings


def cell_id(parameters: Settings, sample: int | None) -> int:
    """Defaults are left out, so that spelling one out, or a new parameter, changes nothing.

    Two samples may be equal by chance, so their numbers count too.
    """
    changed = parameters.changed()
    del changed["run_seed"]
    text = ";".join(f"{name}={_id_text(name, changed[name])}" for name in sorted(changed))
    return _hash(text if sample is None else f"{text};sample={sample}")


def copy_id(original: int, number: int) -> int:
    """For a row that a DataFrame has more than once."""
    return _hash(f"{original};copy={number}") if number else original


@functools.lru_cache(4096)
def first_seed(design_seed: int, key: int) -> int:
    return _hash(f"{design_seed}/{key}")


def in_words(settings: Mapping[str, Any]) -> str:
    texts = {
        name: " ".join((class_text if name in HOLDS_CLASSES else as_text)(value).split())
        for name, value in settings.items()
    }
    short = (f"{name}={text[:57] + '...' if text[60:] else text}" for name, text in texts.items())
    return f"({', '.join(short) or 'the defaults'})"


def _id_text(name: str, value: Any) -> str:
    """A class counts by its name, so that an edit of it can be compared on the same seeds."""
    if name in HOLDS_CLASSES and not isinstance(value, str):
        return class_text(value)
    return repr(getattr(value, "digest", value))


def _hash(text: str) -> int:
    return int.from_bytes(hashlib.sha256(text.encode()).digest()[:8]) >> 1
