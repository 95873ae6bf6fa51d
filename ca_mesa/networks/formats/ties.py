"""What a file lists, and the steps from there to a network: which ties count, and which way."""

import enum
import re
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ca_mesa.networks.limits import MAX_NODES
from ca_mesa.networks.network import Network
from ca_mesa.networks.options import Reading, meanings
from ca_mesa.tables.errors import Source

_MANY = 20  # among so many one-way links between people, some are returned
_WHOLE = re.compile(r"0|[1-9][0-9]{0,17}")


class Says(enum.Enum):
    """What a file says of its links' direction."""

    NOTHING = enum.auto()
    ONE_WAY = enum.auto()
    TWO_WAY = enum.auto()
    UNORDERED = enum.auto()  # two-way, and neither end of a link is the first
    FROM_TO = enum.auto()  # one-way by its heading, though igraph heads two-way links alike
    BY_ROW = enum.auto()  # each node lists its own links, unless each link is written only once


@dataclass(frozen=True)
class Ties:
    labels: Sequence[Hashable]
    pairs: Any  # of places among the labels
    weights: Any
    says: Says
    notes: Sequence[str] = ()


def as_network(source: Source, ties: Ties, reading: Reading) -> Network:
    if not ties.labels:
        raise source.error("it holds no nodes")
    check_size(source, len(ties.labels))
    listed = np.asarray(ties.pairs, np.int64).reshape(-1, 2)
    pairs, notes = _strong_enough(source, listed, ties.weights, reading.least_weight)
    direction = reading.direction
    if ties.says is Says.UNORDERED:
        notes += ["the file's links have no first end"] * (direction in ("one_way", "reversed"))
        direction = "two_way"
    elif direction is None:
        direction = _direction(source, ties.says, pairs, listed)
        if ties.says is Says.NOTHING:
            notes.append("the file gives no direction")
    if direction == "mutual":
        pairs = _distinct(pairs)
        returned = _are_returned(pairs)
        pairs = pairs[returned & (pairs[:, 0] < pairs[:, 1])]
        notes += [f"links left out as not returned: {(~returned).sum():,}"] * (not returned.all())
    return Network.from_edges(
        ties.labels,
        pairs[:, ::-1] if direction == "reversed" else pairs,
        direction in ("one_way", "reversed"),
        name=source.name,
        notes=[*ties.notes, *notes],
    )


def check_size(source: Source, n_nodes: int) -> None:
    if n_nodes > MAX_NODES:
        raise source.error(f"its {n_nodes:,} nodes are over the limit of {MAX_NODES:,}")


def labels_of(names: Sequence[str]) -> tuple[Hashable, ...]:
    """Whole numbers stay numbers, unless that would change how one is written."""
    return tuple(map(int, names) if all(map(_WHOLE.fullmatch, names)) else names)


def two_mode_labels(rows: Sequence[str], columns: Sequence[str]) -> tuple[Hashable, ...]:
    """Nodes of two kinds, end to end. Where both kinds use a name, all say their kind."""
    if set(rows).isdisjoint(columns):
        return labels_of([*rows, *columns])
    return (*(f"row {name}" for name in rows), *(f"column {name}" for name in columns))


def _strong_enough(
    source: Source, pairs: NDArray[np.int64], weights: Any, least: float | None
) -> tuple[NDArray[np.int64], list[str]]:
    if weights is None:
        source.refuse_options("without weights", least_weight=least)
        return pairs, []
    weights = np.nan_to_num(np.asarray(weights, float))
    if least is not None:
        if len(weights) and weights.max() < least:
            raise source.error(f"least_weight leaves no link: the most is {plain(weights.max())}")
        return pairs[weights >= least], [
            f"ties below {least:g} left out: {_how_many(weights < least)}"
        ]
    proper = weights[pairs[:, 0] != pairs[:, 1]]
    if (proper <= 0).any():
        values = {plain(proper[proper > 0].min()): "they are no links"} if proper.max() > 0 else {}
        raise source.doubt(
            f"{_how_many(proper <= 0)} of {len(proper):,} ties have a weight of 0, less, or none",
            "least_weight",
            values | {plain(proper.min()): "every tie is a link"},
        )
    if not len(proper) or proper.min() == proper.max():
        return pairs, []
    return pairs, [f"weights from {proper.min():g} to {proper.max():g} ignored"]


def plain(number: float) -> str:
    """Short, and yet the same number when it is read back."""
    return repr(float(number)).removesuffix(".0")


def _how_many(mask: NDArray[np.bool_]) -> str:
    return f"{np.count_nonzero(mask):,}"


def _direction(source: Source, says: Says, pairs: NDArray[np.int64], listed: Any) -> str:
    """``listed`` still has the ties that were too weak: a 0 one way says that ties have a way."""
    if says in (Says.ONE_WAY, Says.TWO_WAY):
        return says.name.lower()
    returned = _are_returned(_distinct(pairs))
    if says is Says.FROM_TO and (returned.any() or len(returned) < _MANY):
        return "one_way"
    if returned.all():
        return "mutual" if says is Says.BY_ROW else "two_way"
    if says is not Says.NOTHING:
        if returned.any():
            return "one_way"
        reason = f"none of its {len(returned):,} links is returned, so each may stand for both ways"
        raise source.doubt(reason, "direction", meanings("direction", "two_way", "one_way"))
    if returned.any() or (len(listed) > len(pairs) and _are_returned(_distinct(listed)).any()):
        reason = f"{_how_many(~returned)} of its {len(returned):,} links are not returned"
        values = meanings("direction", "one_way", "two_way", "mutual")
        raise source.doubt(f"{reason}, though pairs are listed both ways", "direction", values)
    return "two_way"


def _distinct(pairs: NDArray[np.int64]) -> NDArray[np.int64]:
    """In order, and without self-loops."""
    codes = np.sort((pairs[:, 0] << 32 | pairs[:, 1])[pairs[:, 0] != pairs[:, 1]])
    codes = codes[np.diff(codes, prepend=-1) != 0]
    return np.column_stack([codes >> 32, codes & 0xFFFFFFFF])


def _are_returned(distinct: NDArray[np.int64]) -> NDArray[np.bool_]:
    one, other = distinct.T
    codes, back = one << 32 | other, np.sort(other << 32 | one)
    return np.asarray(back[np.searchsorted(back, codes) % max(len(back), 1)] == codes)


def matrix_ties(
    rows: Sequence[str],
    columns: Sequence[str] | None,
    pairs: NDArray[Any],
    weights: Any,
    notes: Sequence[str] = (),
) -> Ties:
    """From the marked cells of any matrix. ``columns`` are given if they are other nodes."""
    if columns is not None:
        notes = [f"{len(rows):,} nodes of one kind and {len(columns):,} of another", *notes]
        pairs = pairs + np.array([0, len(rows)])
        return Ties(two_mode_labels(rows, columns), pairs, weights, Says.UNORDERED, notes)
    one, other = pairs.astype(np.int64).T
    is_half = (one <= other).all() or (one >= other).all()
    is_symmetric = np.array_equal(np.sort(one << 32 | other), np.sort(other << 32 | one))
    says = Says.BY_ROW if is_half or is_symmetric else Says.ONE_WAY
    return Ties(labels_of(rows), pairs, weights, says, notes)
