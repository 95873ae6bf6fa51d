"""A fixed network as flat arrays, to and from networkx."""

from __future__ import annotations

import functools
import hashlib
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from ca_mesa.display import as_html
from ca_mesa.domains import Whole, refuse
from ca_mesa.networks.limits import MAX_LINKS, MAX_NODES

if TYPE_CHECKING:
    import networkx as nx


@dataclass(frozen=True, eq=False)
class Links:
    """One list of nodes per node, end to end: node i's is ``nodes[starts[i]:starts[i + 1]]``.

    Compiled code follows these numbers unchecked. So they are checked here, and cannot change.
    """

    starts: NDArray[np.uint32]
    nodes: NDArray[np.uint32]

    def __post_init__(self) -> None:
        starts = _fixed("starts", self.starts, MAX_LINKS + 1)
        nodes = _fixed("nodes", self.nodes, len(starts) - 1)
        if (
            not len(starts)
            or starts[0]
            or starts[-1] != len(nodes)
            or (starts[1:] < starts[:-1]).any()
        ):
            raise refuse("starts", starts[:9], f"must rise from 0 to len(nodes) = {len(nodes)}")
        vars(self).update(starts=starts, nodes=nodes)

    def __reduce__(self) -> tuple[Any, ...]:
        return Links, (self.starts, self.nodes)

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


def _numbers_below(name: str, given: Any, stop: int) -> NDArray[Any]:
    array = np.asarray(given)
    if array.size and (array.dtype.kind not in "iu" or array.min() < 0 or array.max() >= stop):
        raise refuse(name, array.ravel()[:9], f"must be whole numbers from 0 to {stop - 1:,}")
    return array


def _fixed(name: str, given: Any, stop: int) -> NDArray[np.uint32]:
    """A copy that is held in bytes, which no flag can make writable."""
    numbers = _numbers_below(name, given, stop).astype(np.uint32, copy=False)
    return np.frombuffer(numbers.tobytes(), np.uint32)


@dataclass(frozen=True, eq=False, repr=False)
class Network:
    """Nodes are numbered in the order of ``labels``. Undirected links go both ways."""

    labels: Sequence[Hashable]
    watched: Links
    watchers: Links
    source: nx.Graph | None = None
    name: str = "graph"
    notes: tuple[str, ...] = ()  # what was done with weights, loops, repeats and isolated nodes

    def __post_init__(self) -> None:
        n_nodes = Whole(1, MAX_NODES).clean("len(network)", len(self.labels))
        pairs = []
        for name, links in (("watched", self.watched), ("watchers", self.watchers)):
            if not isinstance(links, Links) or len(links.starts) != n_nodes + 1:
                raise refuse(name, links, f"must be Links with a list for each of {n_nodes} nodes")
            one, other = (links.owners, links.nodes)[:: 1 if name == "watched" else -1]
            pairs.append(np.sort(one.astype(np.int64) << 32 | other))
            if (one == other).any() or (pairs[-1][1:] == pairs[-1][:-1]).any():
                raise refuse(name, links, "must have no self-loops and no repeats")
        if not np.array_equal(pairs[0], pairs[1]):
            raise refuse("watchers", self.watchers, "must be the links of watched, turned round")
        vars(self)["labels"] = tuple(self.labels)

    @classmethod
    def _of_matching(
        cls, labels: Sequence[Hashable], watched: Links, watchers: Links, **details: Any
    ) -> Network:
        """For links that match by construction, since the check would take as long as a run."""
        network = object.__new__(cls)
        labels = labels if isinstance(labels, range) else tuple(labels)
        vars(network).update(details, labels=labels, watched=watched, watchers=watchers)
        return network

    def __len__(self) -> int:
        return len(self.labels)

    def __repr__(self) -> str:
        return f"<network of {len(self)} nodes and {self.n_links} one-way links>"

    def _repr_html_(self) -> str:
        return as_html(self.description if self.notes else repr(self))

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
        given = _numbers_below("edges", edges, n_nodes).astype(np.int64).reshape(-1, 2)
        proper = given[given[:, 0] != given[:, 1]]
        ordered = proper if directed else np.sort(proper, axis=1)
        codes = np.sort(ordered[:, 0] << 32 | ordered[:, 1])
        codes = codes[np.diff(codes, prepend=-1) != 0]  # np.unique takes many times as long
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
        return cls._of_matching(labels, watched, watchers, **details)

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
