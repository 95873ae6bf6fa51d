"""Random graphs with given degrees, by pairing the loose ends of edges (Steger and Wormald)."""

import itertools
from collections.abc import Iterator
from typing import Annotated, TypeAlias

import numpy as np

from ca_mesa.compiled.draws import RESOLUTION, below, stream, ticket
from ca_mesa.compiled.kernels import inlined, long_kernel
from ca_mesa.compiled.loops import part, prefetch
from ca_mesa.compiled.structs import Struct, Table, Vector, struct

Rows: TypeAlias = Table[np.uint32]  # each node's neighbours

BEFORE_THE_RUN = 0  # the round number under which these draws are hashed
FIRST_PURPOSE = 1  # purpose 0 is left to the model's own set-up
DEVIATION, SAMPLING = 1 << 40, 1 << 41  # far past the purposes that pairing counts through
_DEAD_END = 100  # this many refused pairs in a row, and the attempt starts again
_BEYOND_THE_CACHE = 100_000  # loose ends
_AHEAD = 16  # loose ends too
_PAIRS_PER_CALL = 1_000_000  # Python sees Ctrl-C between calls


def paired(
    shape: tuple[int, int],
    seed: int,
    *,
    connected: bool,
    start: Rows | None = None,
    rewiring: float = 1.0,
) -> Rows:
    """A simple graph of nodes x degree. Of a ``start``, only a share of edges is paired anew."""
    n_nodes, degree = shape
    if 2 * degree >= n_nodes and degree:
        # Pairing jams on dense graphs, so draw the missing edges instead. Dense implies connected.
        gaps = None if start is None else complement(start)
        sparse = n_nodes, n_nodes - 1 - degree
        return complement(paired(sparse, seed, connected=False, start=gaps, rewiring=rewiring))
    return next(
        pairing.rows
        for pairing in _attempts(shape, seed, start, rewiring)
        if not pairing.n_loose and (not connected or degree == 0 or _is_connected(pairing))
    )


@struct
class _Pairing(Struct):
    seed: int
    attempt: int
    n_draws: int
    n_loose: int
    loose: Vector[np.uint32]  # a node appears once for each edge that it still lacks
    rows: Annotated[Table[np.uint32], "nodes", "degree"]
    filled: Annotated[Vector[np.uint32], "nodes"]
    joined: Annotated[Table[np.uint32], "nodes", "slots"]  # a hash set of higher neighbours


def _attempts(
    shape: tuple[int, int], seed: int, start: Rows | None, rewiring: float
) -> Iterator[_Pairing]:
    n_nodes, degree = shape
    n_slots = 1 << (3 * degree // 2).bit_length()
    sizes = {"nodes": n_nodes, "degree": degree, "slots": n_slots}
    for attempt in itertools.count(FIRST_PURPOSE):
        loose = np.arange(n_nodes, dtype=np.uint32).repeat(degree)
        pairing = _Pairing(sizes, seed=seed, attempt=attempt, n_loose=len(loose), loose=loose)
        if start is not None:
            _keep_some(pairing, start, rewiring)
        while pairing.n_loose and _pair_some(pairing):
            pass
        yield pairing


@long_kernel
def _keep_some(p: _Pairing, start: Rows, rewiring: float) -> None:
    key, n_loose, n_draws = stream(p.seed, BEFORE_THE_RUN, p.attempt), 0, 0
    for u in range(len(start)):
        for v in start[u]:
            if u < v:
                if ticket(key, n_draws) < rewiring * RESOLUTION:
                    p.loose[n_loose], p.loose[n_loose + 1] = u, v
                    n_loose += 2
                else:
                    _join(p, u, v)
                n_draws += 1
    p.n_loose, p.n_draws = n_loose, n_draws


@long_kernel
def _pair_some(p: _Pairing) -> bool:
    """Join random pairs of loose ends. False at a dead end."""
    key = stream(p.seed, BEFORE_THE_RUN, p.attempt)
    n_loose, n_draws, refused = p.n_loose, p.n_draws, 0
    stop_at = max(0, n_loose - 2 * _PAIRS_PER_CALL)
    while n_loose > stop_at and refused < _DEAD_END:
        if n_loose > _BEYOND_THE_CACHE:
            _fetch_ahead(p, key, n_draws, n_loose)
        one, other = below(key, n_draws, n_loose), below(key, n_draws + 1, n_loose)
        n_draws += 2
        if _join(p, p.loose[one], p.loose[other]):
            p.loose[max(one, other)] = p.loose[n_loose - 1]
            p.loose[min(one, other)] = p.loose[n_loose - 2]
            n_loose -= 2
            refused = 0
        else:
            refused += 1
    p.n_loose, p.n_draws = n_loose, n_draws
    return refused < _DEAD_END


@inlined
def _fetch_ahead(p: _Pairing, key: np.uint64, n_draws: int, n_loose: int) -> None:
    """Few pairs are refused, so the draws to come are nearly always these."""
    for end in range(2):
        far = below(key, n_draws + 2 * _AHEAD + end, n_loose - 2 * _AHEAD)
        prefetch(part(p.loose, far, 1), 1)
        node = p.loose[below(key, n_draws + _AHEAD + end, n_loose - _AHEAD)]
        prefetch(p.joined[node], 1)
        prefetch(p.rows[node], 1)
        prefetch(part(p.filled, node, 1), 1)


@inlined
def _join(p: _Pairing, u: int, v: int) -> bool:
    """Add an edge, unless it would be a loop or a repeat."""
    if u == v:
        return False
    low, high, last_slot = min(u, v), max(u, v), p.joined.shape[1] - 1
    slot = high & last_slot
    while p.joined[low, slot]:
        if p.joined[low, slot] == high:
            return False
        slot = (slot + 1) & last_slot
    p.joined[low, slot] = high
    p.rows[u, p.filled[u]] = v
    p.rows[v, p.filled[v]] = u
    p.filled[u] += 1
    p.filled[v] += 1
    return True


@long_kernel
def _is_connected(p: _Pairing) -> bool:
    """Breadth-first search, in the arrays that the finished pairing no longer needs."""
    queue, unreached = p.loose, p.filled
    queue[0] = unreached[0] = 0
    n_visited, n_reached = 0, 1
    while n_visited < n_reached < len(unreached):
        prefetch(p.rows[queue[min(n_visited + _AHEAD, n_reached - 1)]], 1)
        for node in p.rows[queue[n_visited]]:
            queue[n_reached] = node
            n_reached += unreached[node] > 0
            unreached[node] = 0
        n_visited += 1
    return n_reached == len(unreached)


def complement(rows: Rows) -> Rows:
    n_nodes = len(rows)
    linked = ~np.eye(n_nodes, dtype=bool)
    np.put_along_axis(linked, rows, False, axis=1)
    everyone = np.broadcast_to(np.arange(n_nodes, dtype=np.uint32), linked.shape)
    return everyone[linked].reshape(n_nodes, -1)
