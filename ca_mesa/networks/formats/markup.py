"""GraphML, GEXF and GML, through networkx, once they are in the form that it reads whole."""

import io
import numbers
import re
from xml.etree import ElementTree as Xml

import networkx as nx

from ca_mesa.networks.formats.ties import Says, Ties
from ca_mesa.tables import number_in
from ca_mesa.tables.formats import File

_GEXF = "http://www.gexf.net/1.2draft"
_WEIGHTS = ("weight", "Weight", "value")


def read_graphml(file: File, part: str | None) -> Ties:
    root = Xml.fromstring(file.content.lstrip())
    graphs = root.findall("{*}graph")
    if not graphs:
        raise ValueError("it holds no graph")
    graph = graphs[file.part([one.get("id", "") for one in graphs], part, "network")]
    if graph.find(".//{*}hyperedge") is not None:
        raise ValueError("it has hyperedges, which join more than two nodes")
    nodes, edges = graph.findall(".//{*}node"), []
    for inner in (graph, *graph.findall(".//{*}graph")):
        default = "true" if inner.get("edgedefault") == "directed" else "false"
        edges += [
            (edge, edge.attrib.pop("directed", default) in ("true", "1"))
            for edge in inner.findall("{*}edge")
        ]
    for node in nodes:
        node.attrib.pop("yfiles.foldertype", None)
        node[:] = node.findall("{*}data")
    kind, links = _of_one_kind(edges, graph.get("edgedefault") == "directed")
    graph.set("edgedefault", kind)
    graph[:], root[:] = [*nodes, *links], [*root.findall("{*}key"), graph]
    _put_in_namespace(root, nx.GraphMLReader.NS_GRAPHML)
    return _ties_of(nx.read_graphml(io.BytesIO(Xml.tostring(root)), force_multigraph=True))


def read_gexf(file: File, part: str | None) -> Ties:
    """Versions differ only in what is dropped here: colours, positions, times and attributes."""
    file.refuse_options("one network", part=part)
    graph = Xml.fromstring(file.content.lstrip()).find("{*}graph")
    if graph is None:
        raise ValueError("it holds no graph")
    default = graph.get("defaultedgetype", "undirected")

    def bare(element: Xml.Element, tag: str, *kept: str) -> Xml.Element:
        return Xml.Element(tag, {name: element.attrib[name] for name in kept if element.get(name)})

    edges = [
        (bare(edge, "edge", "source", "target", "weight"), edge.get("type", default) == "directed")
        for edge in graph.findall(".//{*}edge")
    ]
    kind, links = _of_one_kind(edges, default == "directed")
    root = Xml.Element("gexf", version="1.2")
    plain = Xml.SubElement(root, "graph", defaultedgetype=kind)
    nodes = [bare(node, "node", "id", "label") for node in graph.findall(".//{*}node")]
    Xml.SubElement(plain, "nodes").extend(nodes)
    Xml.SubElement(plain, "edges").extend(links)
    _put_in_namespace(root, _GEXF)
    return _ties_of(nx.read_gexf(io.BytesIO(Xml.tostring(root))))


def read_gml(file: File, part: str | None) -> Ties:
    file.refuse_options("one network", part=part)
    # Unless the file says multigraph, networkx refuses a repeated edge.
    text = re.sub(r"^[ \t]*multigraph\s+\d", "", file.as_text.text, flags=re.M)
    text = re.sub(r"\bgraph\s*\[", "graph [ multigraph 1 ", text, count=1)
    return _ties_of(nx.parse_gml(text, label="id"))


def _of_one_kind(
    edges: list[tuple[Xml.Element, bool]], is_directed: bool
) -> tuple[str, list[Xml.Element]]:
    """Among one-way links, a two-way link becomes two of them."""
    links = [edge for edge, _ in edges]
    for edge in links:
        edge.attrib.pop("id", None)
        if not (edge.get("source") and edge.get("target")):
            raise ValueError("an edge lacks its source or its target")
    if not (any(one_way for _, one_way in edges) if edges else is_directed):
        return "undirected", links
    for edge in (edge for edge, one_way in edges if not one_way):
        back = Xml.Element(edge.tag, source=edge.attrib["target"], target=edge.attrib["source"])
        back.extend(edge)
        back.attrib = edge.attrib | back.attrib
        links.append(back)
    return "directed", links


def _put_in_namespace(root: Xml.Element, namespace: str) -> None:
    own = root.tag[: root.tag.find("}") + 1]
    for element in root.iter():
        if element.tag[: element.tag.find("}") + 1] == own:
            element.tag = f"{{{namespace}}}{element.tag.removeprefix(own)}"


def _ties_of(graph: nx.Graph) -> Ties:
    place = {node: at for at, node in enumerate(graph)}
    edges = list(graph.edges(data=True))
    name = next((name for name in _WEIGHTS if any(name in data for *_, data in edges)), None)
    default = graph.graph.get("edge_default", {}).get(name, 1)
    weights = [_weight(data.get(name, default)) for *_, data in edges] if name else None
    says = Says.ONE_WAY if graph.is_directed() else Says.UNORDERED
    return Ties(_labels(graph), [(place[u], place[v]) for u, v, _ in edges], weights, says)


def _weight(value: object) -> float:
    number = float(value) if isinstance(value, numbers.Real) else number_in(str(value))
    return 1.0 if number is None else number


def _labels(graph: nx.Graph) -> tuple[str, ...]:
    """Call nodes by their label or name, if all have one and no two share it."""
    for attribute in ("label", "name", "Label", "Name"):
        names = [data.get(attribute) for _, data in graph.nodes(data=True)]
        if len({str(name) for name in names if name is not None}) == len(graph):
            return tuple(map(str, names))
    return tuple(graph)
