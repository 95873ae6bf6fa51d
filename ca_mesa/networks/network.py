"""A fixed network as flat arrays, to and from networkx."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

if TYPE_CHECKING:
    import networkx as nx


@dataclass(frozen=True, eq=False)
class Links:
    """One list of nodes per node, end to end: node i's is ``nodes[starts[i]:starts[i + 1]]``."""

    starts: NDArray[np.uint32]
    nodes: NDArray[np.uint32]

    def of(self, node: int) -> NDArray[np.uint32]:
        return self.nodes[self.starts[node] : self.starts[node + 1]]

    @classmethod
    def from_rows(cls, rows: NDArray[np.uint32]) -> Links:
        n_nodes, degree = rows.shape
        return cls(np.arange(n_nodes + 1, dtype=np.uint32) * np.uint32(degree), rows.ravel())

    @classmethod
    def from_adjacency(cls, adjacency: Any, labels: Sequence[Hashable]) -> Links:
        number = {label: i for i, label in enumerate(labels)}
        rows = [[number[other] for other in adjacency[own] if other != own] for own in labels]
        starts = np.cumsum([0, *map(len, rows)], dtype=np.uint32)
        return cls(starts, np.array([node for row in rows for node in row], np.uint32))


@dataclass(frozen=True, eq=False, repr=False)
class Network:
    """Nodes are numbered in the order of ``labels``. Undirected links go both ways."""

    labels: Sequence[Hashable]
    watched: Links
    watchers: Links
    source: nx.Graph | None = None

    def __len__(self) -> int:
        return len(self.labels)

    def __repr__(self) -> str:
        return f"<network of {len(self)} nodes and {self.n_links} one-way links>"

    @property
    def n_links(self) -> int:
        return len(self.watched.nodes)

    @property
    def degrees(self) -> NDArray[np.uint32]:
        """How many others each node watches."""
        return np.diff(self.watched.starts)

    @classmethod
    def from_networkx(cls, graph: nx.Graph) -> Network:
        """An edge u -> v means u watches v. Weights, repeats and self-loops count for nothing."""
        labels = tuple(graph)
        watched = Links.from_adjacency(graph.adj, labels)
        watchers = Links.from_adjacency(graph.pred, labels) if graph.is_directed() else watched
        return cls(labels, watched, watchers, graph.copy())

    def to_networkx(self) -> nx.Graph:
        """A new graph, with the attributes of the one that this was made from, if any."""
        import networkx as nx  # slow to import, and most runs never need it

        if self.source is None:
            return nx.from_dict_of_lists({i: self.watched.of(i).tolist() for i in range(len(self))})
        graph = self.source.copy()
        graph.remove_edges_from(list(nx.selfloop_edges(graph)))
        return graph
