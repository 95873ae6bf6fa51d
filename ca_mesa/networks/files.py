"""A user's network from a file: GraphML, GML, Pajek, or a list of edges."""

import dataclasses
import io
import re
from collections import Counter
from pathlib import Path
from typing import Any

import networkx as nx

from ca_mesa.networks.edge_lists import read_edge_list
from ca_mesa.networks.network import Network
from ca_mesa.tables import FileError, TextFile, read_bytes


def read_network(path: str | Path | Any, directed: bool | None = None) -> Network:
    """Read a network. Its ``notes`` say what was done with anything that the models ignore.

    An edge u -> v means that u watches v. ``directed`` overrules what the file says or implies.
    """
    return parse_network(Path(path).name, read_bytes(Path(path)), directed)


def parse_network(name: str, content: bytes, directed: bool | None = None) -> Network:
    reader = _READERS.get(Path(name).suffix.lower())
    if reader is None:
        return read_edge_list(TextFile.from_bytes(name, content), directed)
    try:
        graph = reader(name, content)
    except (nx.NetworkXError, SyntaxError, ValueError, LookupError, StopIteration) as error:
        raise FileError(f"{name} cannot be read: {str(error) or 'it ends too early'}") from None
    if directed is not None:
        kind = nx.MultiDiGraph if directed else nx.MultiGraph
        edges, graph = graph.edges(data=True), nx.create_empty_copy(kind(graph))
        graph.add_edges_from(edges)
    if not graph:
        raise FileError(f"{name} holds no nodes")
    return dataclasses.replace(Network.from_networkx(_named(graph), name), source=None)


def _named(graph: nx.Graph) -> nx.Graph:
    """Call nodes by their label or name, if all have one and no two share it."""
    for attribute in ("label", "name", "Label", "Name"):
        names = nx.get_node_attributes(graph, attribute)
        if len(Counter(map(str, names.values()))) == len(graph):
            return nx.relabel_nodes(graph, {node: str(name) for node, name in names.items()})
    return graph


def _graphml(_: str, content: bytes) -> nx.Graph:
    return nx.read_graphml(io.BytesIO(content), force_multigraph=True)


def _gml(name: str, content: bytes) -> nx.Graph:
    # Unless the file says multigraph, networkx refuses a repeated edge.
    text = re.sub(r"^\s*multigraph\s+\d", "", TextFile.from_bytes(name, content).text, flags=re.M)
    return nx.parse_gml(re.sub(r"\bgraph\s*\[", "graph [ multigraph 1", text, count=1), label="id")


def _pajek(name: str, content: bytes) -> nx.Graph:
    """networkx reads only one section of links, and numbers that are listed as vertices."""
    file = TextFile.from_bytes(name, content)
    lines = [line.strip() for line in file.text.splitlines()]
    text = "\n".join(line for line in lines if line and not line.startswith("%"))
    sections = [part.splitlines() for part in re.split(r"^(?=\*)", text, flags=re.M) if part]
    heading, *vertices = next(s for s in sections if s[0].lower().startswith("*vertices"))
    count = int(heading.split()[1])
    if count > len(content):
        raise ValueError(f"it declares {count:,} vertices, more than it could describe")
    vertices = vertices or [f"{i} {i}" for i in range(1, count + 1)]
    parts = [
        nx.parse_pajek([heading, *vertices, *section])
        for section in sections
        if len(section) > 1 and not section[0].lower().startswith(("*vertices", "*network"))
    ] or [nx.parse_pajek([heading, *vertices, "*edges"])]
    unread = [
        s[0] for s in sections if re.match(r"\*(?!(vertices|network|edges|arcs)\b)", s[0], re.I)
    ]
    if unread:
        raise ValueError(f"the section {unread[0]} is not supported; use *Edges or *Arcs")
    if any(len(part) != count for part in parts):
        raise ValueError(f"its {count} vertices must have distinct names, and links must join them")
    if any(part.is_directed() for part in parts):
        parts = [part.to_directed() for part in parts]
    graph = nx.create_empty_copy(parts[0])
    graph.add_edges_from(edge for part in parts for edge in part.edges(data=True))
    return graph


_READERS = {".graphml": _graphml, ".xml": _graphml, ".gml": _gml, ".net": _pajek, ".paj": _pajek}
