"""Measures across parallel worlds: runs with the same objects, and other luck."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from ca_mesa.domains import ParameterError


def unpredictability(runs: Iterable[Any]) -> float:
    """How far an object's share differs between two worlds, on average over objects and pairs.

    This is the U of Salganik, Dodds and Watts 2006. It is 0 if all worlds end alike.

    Args:
        runs: Two or more runs or models with the same ``qualities``, or a row of shares for each.

    >>> unpredictability([[1.0, 0.0], [0.5, 0.5]])
    0.5
    """
    worlds = list(runs.to_numpy() if hasattr(runs, "to_numpy") else runs)
    if len({world.qualities.tobytes() for world in worlds if hasattr(world, "qualities")}) > 1:
        raise ParameterError("these runs have different objects: give them all the same qualities=")
    rows = [np.asarray(getattr(world, "shares", world), float) for world in worlds]
    if len(rows) < 2 or {row.shape for row in rows} != {(rows[0].size,)}:
        raise ParameterError(
            "unpredictability needs two or more runs, with a share for each object"
        )
    n = len(rows)
    gaps = (2 * np.arange(n) + 1 - n) @ np.sort(rows, axis=0)  # summed over all pairs
    return float(gaps.mean() / (n * (n - 1) / 2))
