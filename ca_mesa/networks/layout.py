"""Where to draw each node, so that a network's structure shows. The canvas is 2 wide and 1 high."""

import functools
import math
from typing import Any

import networkx as nx
import numpy as np
from numpy.typing import NDArray
from scipy.optimize import linear_sum_assignment
from scipy.sparse import csgraph, csr_array
from scipy.spatial.distance import cdist

from ca_mesa.networks.choice import Shape, community_sizes
from ca_mesa.networks.network import Network

Points = NDArray[np.float64]
_CENTRE = np.array([1, 0.5])
_FEW = 60  # so few that even a random graph can be followed by eye
_MOST_RELAXED = 300
_MOST_SPREAD = 1000
_GOLDEN_ANGLE = math.pi * (3 - math.sqrt(5))


def has_structure(shape: Shape, n_nodes: int) -> bool:
    """A large random or complete graph is a tangle however it is drawn."""
    return shape.network not in ("regular", "complete") or n_nodes <= _FEW or shape.k == 2


def positions(shape: Shape, network: Network) -> Points:
    n_nodes = len(network)
    if not has_structure(shape, n_nodes) or not network.n_links:
        return grid(n_nodes)
    if shape.network in ("ring", "small_world", "complete"):
        return _ring(n_nodes)
    if shape.network == "communities":
        return _clusters(community_sizes(n_nodes, shape.k or 0, shape.n_communities or 1))
    if shape.network == "scale_free":
        from_centre = np.argsort(np.argsort(-network.degrees.astype(int), kind="stable"))
        return (_CENTRE + _disc(n_nodes) * _CENTRE)[from_centre]
    if shape.k == 2:
        around, _ = csgraph.depth_first_order(_matrix(network), 0)
        return _ring(n_nodes)[np.argsort(around)]
    return _by_distance(network)


def grid(count: int) -> Points:
    """Column by column, from the top left."""
    n_rows = math.ceil(math.sqrt(count / 2))
    column, row = np.divmod(np.arange(count), n_rows)
    return np.column_stack([2 * (column + 0.5) / (column[-1] + 1), (row + 0.5) / n_rows])


def _ring(count: int) -> Points:
    """A band that neighbours cross in a zigzag, so that the dots can be large."""
    n_lanes, node = math.ceil(math.sqrt(count / 40)) if count > 100 else 1, np.arange(count)
    spoke, lane = np.divmod(node, n_lanes)
    inset = np.where(spoke % 2, lane, n_lanes - 1 - lane) * 0.2 / n_lanes
    fine = np.linspace(0, 2 * math.pi, 500)
    arc = np.hypot(0.9 * np.sin(fine), 0.4 * np.cos(fine)).cumsum()
    angle = np.interp(spoke / (spoke[-1] + 1), (arc - arc[0]) / (arc[-1] - arc[0]), fine)
    return _CENTRE + (_CENTRE - inset[:, None]) * _directions(angle)


def _clusters(sizes: list[int]) -> Points:
    count = len(sizes)
    if count > 8:
        centres, radius = grid(count), 0.42 / math.ceil(math.sqrt(count / 2))
    else:  # a zigzag of the largest discs that keep apart
        radii = np.linspace(0.1, 0.45, 36)
        across = (2 - 2 * radii) / (count - 1)
        radius = radii[np.minimum(2 * across, np.hypot(across, 1 - 2 * radii)) > 2.3 * radii].max()
        heights = np.resize([radius, 1 - radius], count)
        centres = np.column_stack([np.linspace(radius, 2 - radius, count), heights])
    return np.concatenate([at + radius * _disc(n) for at, n in zip(centres, sizes, strict=True)])


def _disc(count: int) -> Points:
    node = np.arange(count)
    return np.sqrt(node / count)[:, None] * _directions(node * _GOLDEN_ANGLE)


def _directions(angles: NDArray[Any]) -> Points:
    return np.column_stack([np.cos(angles), np.sin(angles)])


def _matrix(network: Network) -> csr_array:
    links, n_nodes = network.watched, len(network)
    return csr_array((np.ones(network.n_links), links.nodes, links.starts), (n_nodes, n_nodes))


@functools.lru_cache(4)  # a new seed or setting keeps a user's network
def _by_distance(network: Network) -> Points:
    """Scale the distances to a few nodes, then relax with springs if the network is small."""
    n_nodes, matrix, random = len(network), _matrix(network), np.random.default_rng(0)
    pivots = random.permutation(n_nodes)[:30]
    hops = csgraph.shortest_path(matrix, "D", directed=False, unweighted=True, indices=pivots).T
    hops[np.isinf(hops)] = hops[np.isfinite(hops)].max() + 1
    axes, lengths, _ = np.linalg.svd(hops - hops.mean(axis=0), full_matrices=False)
    points = _filling(axes[:, :2] * lengths[:2]) + random.normal(0, 0.01, (n_nodes, 2))
    if n_nodes <= _MOST_RELAXED:
        graph, start = nx.from_scipy_sparse_array(matrix + matrix.T), dict(enumerate(points))
        points = np.array(list(nx.spring_layout(graph, pos=start, weight=None, seed=0).values()))
    points = _filling(points)
    if n_nodes > _MOST_SPREAD:
        return points
    places = _CENTRE + _disc(2 * n_nodes) * _CENTRE  # a place each, so that none is hidden
    return places[linear_sum_assignment(cdist(points, places, "sqeuclidean"))[1]]


def _filling(points: Points) -> Points:
    return (points - points.min(axis=0)) / np.maximum(np.ptp(points, axis=0), 1e-9) * (2, 1)
