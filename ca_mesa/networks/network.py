"""A fixed network as flat arrays, to and from networkx."""

from __future__ import annotations

import functools
import hashlib
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from ca_mesa.domains import Whole
from ca_mesa.networks.limits import MAX_LINKS, MAX_NODES

if TYPE_CHECKING:
    import networkx as nx


@dataclass(frozen=True, eq=False)
class Links:
    """One list of nodes per node, end to end: node i's is ``nodes[starts[i]:starts[i + 1]]``."""

    starts: NDArray[np.uint32]
    nodes: NDArray[np.uint32]

    def of(self, node: int) -> NDArray[np.uint32]:
        return self.nodes[self.starts[node] : self.starts[node + 1]]

    @property
    def owners(self) -> NDArray[np.uint32]:
        """Beside each of ``nodes``, the node in whose list it stands."""
        return np.arange(len(self.starts) - 1, dtype=np.uint32).repeat(np.diff(self.starts))

    @classmethod
    def from_rows(cls, rows: NDArray[np.uint32]) -> Links:
        n_nodes, degree = rows.shape
        return cls(np.arange(n_nodes + 1, dtype=np.uint32) * np.uint32(degree), rows.ravel())

    @classmethod
    def from_pairs(cls, n_nodes: int, owners: NDArray[Any], nodes: NDArray[Any]) -> Links:
        """Each list comes out sorted."""
        pairs = np.sort(owners.astype(np.int64) << 32 | nodes)
        starts = np.searchsorted(pairs, np.arange(n_nodes + 1) << 32)
        return cls(starts.astype(np.uint32), pairs.astype(np.uint32))


@dataclass(frozen=True, eq=False, repr=False)
class Network:
    """Nodes are numbered in the order of ``labels``. Undirected links go both ways."""

    labels: Sequence[Hashable]
    watched: Links
    watchers: Links
    source: nx.Graph | None = None
    name: str = "graph"
    notes: tuple[str, ...] = ()  # what was done with weights, loops, repeats and isolated nodes

    def __len__(self) -> int:
        return len(self.labels)

    def __repr__(self) -> str:
        return f"<network of {len(self)} nodes and {self.n_links} one-way links>"

    def __str__(self) -> str:
        return f"{self.name}@{self.digest}"

    @functools.cached_property
    def digest(self) -> str:
        """The same for the same links, whatever the nodes and the file are called."""
        arrays = self.watched.starts, self.watched.nodes
        return hashlib.sha256(b"".join(a.astype("<u4").tobytes() for a in arrays)).hexdigest()[:12]

    @property
    def n_links(self) -> int:
        return len(self.watched.nodes)

    @property
    def degrees(self) -> NDArray[np.uint32]:
        """How many others each node watches."""
        return np.diff(self.watched.starts)

    @property
    def audiences(self) -> NDArray[np.uint32]:
        """How many others watch each node."""
        return np.diff(self.watchers.starts)

    @property
    def description(self) -> str:
        return f"{self.name}: {'; '.join(self.notes)}."

    @classmethod
    def from_edges(
        cls, labels: Sequence[Hashable], edges: Any, directed: bool, **details: Any
    ) -> Network:
        """Edges are pairs of node numbers. u -> v means that u watches v."""
        n_nodes = Whole(1, MAX_NODES).clean("len(network)", len(labels))
        given = np.asarray(edges, np.int64).reshape(-1, 2)
        proper = given[given[:, 0] != given[:, 1]]
        ordered = proper if directed else np.sort(proper, axis=1)
        codes = np.unique(ordered[:, 0] << 32 | ordered[:, 1])
        Whole(0, MAX_LINKS).clean("one-way links in network", len(codes) * (2 - directed))
        one, other = codes >> 32, codes & 0xFFFFFFFF
        if not directed:
            one, other = np.concatenate([one, other]), np.concatenate([other, one])
        watched = Links.from_pairs(n_nodes, one, other)
        watchers = Links.from_pairs(n_nodes, other, one) if directed else watched
        counts = {
            "self-loops dropped": len(given) - len(proper),
            "repeated links counted once": len(proper) - len(codes),
            "nodes kept that watch nobody, and learn alone": (np.diff(watched.starts) == 0).sum(),
        }
        kind = "one-way links (the first watches the second)" if directed else "two-way links"
        details["notes"] = (
            f"{n_nodes:,} nodes and {len(codes):,} {kind}",
            *details.get("notes", ()),
            *(f"{what}: {count:,}" for what, count in counts.items() if count),
        )
        return cls(labels, watched, watchers, **details)

    @classmethod
    def from_networkx(cls, graph: nx.Graph, name: str = "graph") -> Network:
        number = {label: i for i, label in enumerate(graph)}
        edges = [(number[u], number[v]) for u, v in graph.edges()]
        weighted = any(data.keys() - {"id"} for *_, data in graph.edges(data=True))
        notes = ("weights and other link data ignored",) * weighted
        return cls.from_edges(
            tuple(graph), edges, graph.is_directed(), source=graph.copy(), name=name, notes=notes
        )

    def to_networkx(self) -> nx.Graph:
        """A new graph, with the attributes of the one that this was made from, if any."""
        import networkx as nx  # slow to import, and most runs never need it

        if self.source is not None:
            graph = self.source.copy()
            graph.remove_edges_from(list(nx.selfloop_edges(graph)))
            return graph
        labels = self.labels
        lists = {
            own: [labels[j] for j in self.watched.of(i).tolist()] for i, own in enumerate(labels)
        }
        return nx.from_dict_of_lists(
            lists, nx.Graph if self.watchers is self.watched else nx.DiGraph
        )
