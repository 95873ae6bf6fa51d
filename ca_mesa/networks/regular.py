"""Connected random regular graphs, by pairing the loose ends of edges (Steger and Wormald)."""

import itertools

import numpy as np
from numpy.typing import NDArray

from ca_mesa.compiled.draws import below, stream
from ca_mesa.compiled.kernels import inlined, long_kernel
from ca_mesa.compiled.loops import span
from ca_mesa.compiled.structs import Struct, Table, Vector, struct
from ca_mesa.networks.network import Links, Network

_BEFORE_THE_RUN = 0  # the round number under which these draws are hashed
_FIRST_ATTEMPT = 1  # purpose 0 is left to the model's own set-up
_DEAD_END = 100  # this many refused pairs in a row, and the attempt starts again
_PAIRS_PER_CALL = 1_000_000  # Python sees Ctrl-C between calls


def random_regular(n_nodes: int, degree: int, seed: int) -> Network:
    """A simple graph in which all have ``degree`` neighbours, connected unless that is 0."""
    if degree == 1 or not 0 <= degree < n_nodes or n_nodes * degree % 2:
        raise ValueError(f"no connected graph of {n_nodes} nodes has degree {degree} throughout")
    links = Links.from_rows(_neighbour_rows(n_nodes, degree, seed))
    return Network(range(n_nodes), links, links)


def _neighbour_rows(n_nodes: int, degree: int, seed: int) -> NDArray[np.uint32]:
    if degree == 2:
        order = np.arange(n_nodes, dtype=np.uint32)
        _shuffle(order, seed)
        rows = np.empty((n_nodes, 2), np.uint32)
        following = np.concatenate([order[1:], order[:1]])
        rows[following, 0], rows[order, 1] = order, following
        return rows
    # Pairing jams on dense graphs, so draw the missing edges instead. Dense implies connected.
    dense = 2 * degree >= n_nodes
    for attempt in itertools.count(_FIRST_ATTEMPT):
        pairing = _try_pairing(n_nodes, n_nodes - 1 - degree if dense else degree, seed, attempt)
        if pairing.n_loose:
            continue
        if dense:
            return _complement(pairing.rows)
        if degree == 0 or _is_connected(pairing):
            return pairing.rows
    raise AssertionError("unreachable")


@struct
class _Pairing(Struct):
    seed: int
    attempt: int
    n_draws: int
    n_loose: int
    loose: Vector[np.uint32]  # a node appears once for each edge that it still lacks
    rows: Table[np.uint32]
    filled: Vector[np.uint32]
    joined: Table[np.uint32]  # per node, a hash set of its neighbours with higher numbers


def _try_pairing(n_nodes: int, degree: int, seed: int, attempt: int) -> _Pairing:
    n_slots = 1 << (3 * degree // 2).bit_length()
    shapes = {"rows": (n_nodes, degree), "filled": n_nodes, "joined": (n_nodes, n_slots)}
    loose = np.arange(n_nodes, dtype=np.uint32).repeat(degree)
    pairing = _Pairing(shapes.get, seed=seed, attempt=attempt, n_loose=len(loose), loose=loose)
    while pairing.n_loose and _pair_some(pairing):
        pass
    return pairing


@long_kernel
def _pair_some(p: _Pairing) -> bool:
    """Join random pairs of loose ends. False at a dead end."""
    key = stream(p.seed, _BEFORE_THE_RUN, p.attempt)
    n_loose, n_draws, refused = p.n_loose, p.n_draws, 0
    stop_at = max(0, n_loose - 2 * _PAIRS_PER_CALL)
    while n_loose > stop_at and refused < _DEAD_END:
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
        for node in p.rows[queue[n_visited]]:
            queue[n_reached] = node
            n_reached += unreached[node] > 0
            unreached[node] = 0
        n_visited += 1
    return n_reached == len(unreached)


@long_kernel
def _shuffle(order: NDArray[np.uint32], seed: int) -> None:
    key = stream(seed, _BEFORE_THE_RUN, _FIRST_ATTEMPT)
    for i in span(1, len(order)):
        j = below(key, i, i + 1)
        order[i], order[j] = order[j], order[i]


def _complement(rows: NDArray[np.uint32]) -> NDArray[np.uint32]:
    n_nodes = len(rows)
    linked = ~np.eye(n_nodes, dtype=bool)
    np.put_along_axis(linked, rows, False, axis=1)
    everyone = np.broadcast_to(np.arange(n_nodes, dtype=np.uint32), linked.shape)
    return everyone[linked].reshape(n_nodes, -1)
