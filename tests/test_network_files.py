import networkx as nx
import pandas as pd
import pytest

from ca_mesa import ParameterError, read_network
from tests.support import cli

LINKS = {("Ann Lee", "Bo"), ("Bo", "Zoë"), ("Zoë", "Ann Lee"), ("Zoë", "Di")}


def read(tmp_path, name, content):
    (path := tmp_path / name).write_bytes(
        content if isinstance(content, bytes) else content.encode()
    )
    return read_network(path)


def links(network):
    return {
        (u, network.labels[j]) for i, u in enumerate(network.labels) for j in network.watched.of(i)
    }


@pytest.mark.parametrize("kind", [nx.Graph, nx.DiGraph])
@pytest.mark.parametrize(
    ("suffix", "write"),
    [("graphml", nx.write_graphml), ("GML", nx.write_gml), ("net", nx.write_pajek)],
)
def test_what_networkx_writes(kind, suffix, write, tmp_path):
    graph = kind(sorted(LINKS))
    graph.add_node("Alone")
    write(graph, path := tmp_path / f"class.{suffix}")
    network = read_network(path)
    assert links(network) == set(graph.to_directed().edges)
    assert set(network.labels) == set(graph)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize(
    "text",
    [
        "from,to\nAnn Lee,Bo\nBo,Zoë\nZoë,Ann Lee\nZoë,Di",
        "My class;;\r\n;;\r\nFROM;To;Weight\r\nAnn Lee;Bo;1,5\r\nBo ; "
        "Zoë;2\r\nZoë;Ann Lee;1\r\nZoë;Di;1\r\n;;",
        "\tto\tfrom\n1\tBo\tAnn Lee\n2\tZoë\tBo\n3\tAnn Lee\tZoë\n4\tDi\tZoë\n",
    ],
)
def test_an_edge_list_as_spreadsheets_save_it(text, encoding, tmp_path):
    assert links(read(tmp_path, "class.csv", text.encode(encoding))) == LINKS


@pytest.mark.parametrize(
    "heading", ["", "# made by hand\n", "Source Target\n", "node1 node2\n", "giver taker\n"]
)
def test_a_heading_never_becomes_an_edge(heading, tmp_path):
    network = read(tmp_path, "edges.txt", f"{heading}1 2\n2 3\n")
    assert links(network) == {(1, 2), (2, 1), (2, 3), (3, 2)}


@pytest.mark.parametrize(
    ("name", "content", "reason"),
    [
        ("a.csv", "giver,taker\nann,bo\nbo,cy", "may be a heading or a link"),
        ("a.csv", "from,to\nann,bo\ncy,", "line 3: a link needs two names"),
        ("a.csv", "from,to\n1,2.0\n2,1", "would be two nodes"),
        ("a.csv", "from,to\nAnn,bo\nbo,ann", "'ann' and 'Ann' would be two nodes"),
        ("a.csv", "", "there are no links"),
        ("a.xlsx", b"PK\x03\x04\0\0\0\xff\xfe\x81", "cannot be read"),
        ("a.graphml", "<graphml", "cannot be read"),
        ("a.gml", "graph [ node [", "cannot be read"),
        ("a.net", "*Vertices 999999999999", "over the limit"),
    ],
)
def test_a_bad_file_names_the_cause(name, content, reason, tmp_path):
    with pytest.raises(ParameterError, match=reason):
        read(tmp_path, name, content)


def test_the_command_says_what_it_did_and_keeps_the_names(tmp_path):
    (path := tmp_path / "a.csv").write_text("from,to,weight\na,b,1\na,b,2\nb,b,1\n=cmd,a,1\n")
    result = cli("run", "--network", path, "--max-rounds", 5, "--choosers", tmp_path / "who.csv")
    for note in ("weights", "self-loops dropped: 1", "counted once: 1", "learn alone: 1"):
        assert note in result.stderr
    assert list(pd.read_csv(tmp_path / "who.csv")["node"]) == ["a", "b", "'=cmd"]
