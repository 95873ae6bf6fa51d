"""The networks that have a name. All are simple and undirected, and follow from a seed."""

import numpy as np
from numpy.typing import NDArray

from ca_mesa.compiled.draws import below, stream
from ca_mesa.compiled.kernels import long_kernel
from ca_mesa.compiled.loops import span
from ca_mesa.networks.choice import Shape, community_sizes
from ca_mesa.networks.network import Links, Network
from ca_mesa.networks.pairing import BEFORE_THE_RUN, FIRST_PURPOSE, SAMPLING, Rows, paired

_RUN_SEEDS = 1 << 62


def network_for(shape: Shape, n_nodes: int, seed: int) -> Network:
    if not isinstance(shape.network, str):
        return shape.network
    degree = shape.k or 0
    match shape.network:
        case "complete":
            others = (np.arange(n_nodes)[:, None] + np.arange(1, n_nodes)) % n_nodes
            return _undirected(Links.from_rows(others.astype(np.uint32)))
        case "regular" | "none":
            return random_regular(n_nodes, degree, seed)
        case "ring" | "small_world":
            return small_world(n_nodes, degree, shape.rewiring or 0, seed)
        case "communities":
            return communities(n_nodes, degree, shape.n_communities or 1, shape.rewiring or 0, seed)
    return scale_free(n_nodes, degree, seed)


def random_regular(n_nodes: int, degree: int, seed: int) -> Network:
    """All have ``degree`` neighbours, and the graph is connected unless that is 0."""
    return _undirected(Links.from_rows(_regular_rows(n_nodes, degree, seed)))


def small_world(n_nodes: int, degree: int, rewiring: float, seed: int) -> Network:
    """A ring lattice with a share of its edges paired anew. It stays regular and connected."""
    reach = np.arange(1, degree // 2 + 1, dtype=np.uint32)
    nodes = np.arange(n_nodes, dtype=np.uint32)[:, None]
    rows = (nodes + np.concatenate([reach, n_nodes - reach])) % np.uint32(n_nodes)
    if rewiring and degree > 2:  # with degree 2, only a ring is connected
        rows = paired(rows.shape, seed, connected=True, start=rows, rewiring=rewiring)
    return _undirected(Links.from_rows(rows))


def communities(n_nodes: int, degree: int, count: int, rewiring: float, seed: int) -> Network:
    """Separate random regular graphs, with a share of their edges paired anew across them all."""
    sizes = community_sizes(n_nodes, degree, count)
    seeds = np.random.SeedSequence(seed).generate_state(count, np.uint64) % _RUN_SEEDS
    firsts = np.cumsum([0, *sizes[:-1]], dtype=np.uint32)
    blocks = zip(sizes, seeds.tolist(), firsts, strict=True)
    rows = np.concatenate([_regular_rows(size, degree, own) + at for size, own, at in blocks])
    rows = paired((n_nodes, degree), seed, connected=False, start=rows, rewiring=rewiring)
    return _undirected(Links.from_rows(rows))


def scale_free(n_nodes: int, degree: int, seed: int) -> Network:
    """Barabasi and Albert's growth from a clique, so that the mean degree is exactly ``degree``."""
    ends = np.empty(n_nodes * degree, np.uint32)
    _attach_preferentially(ends, np.zeros(n_nodes, np.uint32), degree, seed)
    edges = ends.reshape(-1, 2)
    return _undirected(Links.from_pairs(n_nodes, edges.ravel(), edges[:, ::-1].ravel()))


def _undirected(links: Links) -> Network:
    return Network._of_matching(range(len(links.starts) - 1), links, links)


def _regular_rows(n_nodes: int, degree: int, seed: int) -> Rows:
    if degree == 1 or not 0 <= degree < n_nodes or n_nodes * degree % 2:
        raise ValueError(f"no connected graph of {n_nodes} nodes has degree {degree} throughout")
    if degree != 2:
        return paired((n_nodes, degree), seed, connected=True)
    order = shuffled(n_nodes, seed, FIRST_PURPOSE)
    rows, following = np.empty((n_nodes, 2), np.uint32), np.concatenate([order[1:], order[:1]])
    rows[following, 0], rows[order, 1] = order, following
    return rows


def shuffled(n_nodes: int, seed: int, purpose: int = SAMPLING) -> NDArray[np.uint32]:
    """The nodes in a random order, which no version of NumPy can change."""
    _shuffle(order := np.arange(n_nodes, dtype=np.uint32), seed, purpose)
    return order


@long_kernel
def _shuffle(order: NDArray[np.uint32], seed: int, purpose: int) -> None:
    key = stream(seed, BEFORE_THE_RUN, purpose)
    for i in span(1, len(order)):
        j = below(key, i, i + 1)
        order[i], order[j] = order[j], order[i]


@long_kernel
def _attach_preferentially(
    ends: NDArray[np.uint32], last_suitor: NDArray[np.uint32], degree: int, seed: int
) -> None:
    """A node stands in ``ends`` once per edge, so a uniform pick there goes by degree."""
    key, n_draws, filled = stream(seed, BEFORE_THE_RUN, FIRST_PURPOSE), 0, 0
    for new in range(1, len(last_suitor)):
        earlier = filled
        for clique_member in range(new if new <= degree else degree // 2):
            old = clique_member
            while new > degree:
                old = ends[below(key, n_draws, earlier)]
                n_draws += 1
                if last_suitor[old] != new:
                    break
            last_suitor[old] = ends[filled] = new
            ends[filled + 1] = old
            filled += 2
