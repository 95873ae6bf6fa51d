"""Let a few nodes watch more others, or fewer. Who watches them stays as it is."""

import numpy as np
from numpy.typing import NDArray

from ca_mesa.compiled.draws import below, stream
from ca_mesa.compiled.kernels import long_kernel
from ca_mesa.networks.network import Links, Network
from ca_mesa.networks.pairing import BEFORE_THE_RUN, DEVIATION

Nodes = NDArray[np.uint32]


def with_degrees_changed(network: Network, count: int, degree: int, seed: int) -> Network:
    """The first ``count`` nodes keep what links they can, and draw the rest at random."""
    n_nodes, links = len(network), network.watched
    rows = np.empty((count, degree), np.uint32)
    _fill(rows, links.starts, links.nodes, np.full(n_nodes, -1), seed)
    rest = slice(links.starts[count], None)
    owners = np.concatenate([np.arange(count).repeat(degree), links.owners[rest]])
    nodes = np.concatenate([rows.ravel(), links.nodes[rest]])
    both_ways = Links.from_pairs(n_nodes, owners, nodes), Links.from_pairs(n_nodes, nodes, owners)
    return Network._of_matching(network.labels, *both_ways)


@long_kernel
def _fill(rows: Nodes, starts: Nodes, nodes: Nodes, taken_by: NDArray[np.int64], seed: int) -> None:
    key, n_draws = stream(seed, BEFORE_THE_RUN, DEVIATION), 0
    for i in range(len(rows)):
        taken_by[i], own = i, nodes[starts[i] : starts[i + 1]]
        for place in range(rows.shape[1]):
            j = int(own[place]) if place < len(own) else i
            while taken_by[j] == i:
                j = below(key, n_draws, len(taken_by))
                n_draws += 1
            rows[i, place], taken_by[j] = j, i
