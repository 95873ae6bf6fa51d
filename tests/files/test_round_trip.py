"""Any small graph, as libraries write it, reads back as that graph or is refused."""

import io
import random

import networkx as nx
import numpy as np
import pandas as pd
import pytest
import scipy.io

from ca_mesa import ParameterError
from tests.files.support import read

N_GRAPHS = 40
NAMES = {
    "from 0": list(range(9)),
    "from 1": list(range(1, 10)),
    "scattered": [1538, 4, 17, 2, 903, 61, 40, 1, 7],
    "letters": list("abcxyijuv"),
    "people": ["Ann", "Bo", "Zoë", "Иван", "Di", "O'Neil", "Nan", "Li", "Eve"],
}


def random_graph(seed):
    draw = random.Random(seed)
    graph = nx.gnp_random_graph(draw.randint(2, 9), draw.uniform(0.2, 0.9), seed, seed % 2)
    if not graph.size():
        graph.add_edge(0, 1)
    if draw.random() < 0.5:
        weights = draw.choice([[1], [1, 2, 3], [0.5, 2.25, 40]])
        nx.set_edge_attributes(graph, {e: draw.choice(weights) for e in graph.edges}, "weight")
    return nx.relabel_nodes(graph, dict(enumerate(NAMES[draw.choice(list(NAMES))])))


def saved(write):
    def content(graph):
        write(graph, stream := io.BytesIO())
        return stream.getvalue()

    return content


def edges(**options):
    return lambda graph: nx.to_pandas_edgelist(graph).to_csv(**options)


def matrix(**options):
    return lambda graph: nx.to_pandas_adjacency(graph).to_csv(**options)


def market(as_array):
    return saved(lambda graph, stream: scipy.io.mmwrite(stream, as_array(graph)))


# A writer, the file's name, and what that layout cannot hold.
LIST, NAMELESS = {"direction", "isolates"}, {"names"}
WRITERS = {
    "graphml": (saved(nx.write_graphml), "a.graphml", set()),
    "gexf": (saved(nx.write_gexf), "a.gexf", set()),
    "gml": (saved(nx.write_gml), "a.gml", set()),
    "pajek": (saved(nx.write_pajek), "a.net", set()),
    "edgelist": (saved(nx.write_edgelist), "a.txt", LIST),
    "weighted edgelist": (saved(nx.write_weighted_edgelist), "a.txt", LIST),
    "adjlist": (saved(nx.write_adjlist), "a.txt", set()),
    "bare adjlist": (lambda g: "\n".join(nx.generate_adjlist(g)), "a.txt", LIST),
    "edges": (edges(index=False), "a.csv", LIST),
    "edges with index": (edges(sep=";"), "a.csv", LIST),
    "edges without heading": (edges(index=False, header=False, sep="\t"), "a.tsv", LIST),
    "edges with index alone": (edges(header=False), "a.csv", LIST),
    "edges as R's table": (edges(index_label=False, sep=" "), "a.txt", LIST),
    "edges in parquet": (lambda g: nx.to_pandas_edgelist(g).to_parquet(), "a.parquet", LIST),
    "matrix": (matrix(), "a.csv", set()),
    "matrix with corner": (matrix(index_label="name"), "a.csv", set()),
    "matrix as R's table": (matrix(index_label=False, sep=" "), "a.txt", set()),
    "matrix with heading": (matrix(index=False), "a.csv", set()),
    "matrix with row names": (matrix(header=False), "a.csv", set()),
    "bare matrix": (matrix(index=False, header=False), "a.csv", NAMELESS),
    "matrix in parquet": (lambda g: nx.to_pandas_adjacency(g).to_parquet(), "a.parquet", set()),
    "numpy": (saved(lambda g, stream: np.savetxt(stream, nx.to_numpy_array(g))), "a", NAMELESS),
    "nameless frame": (lambda g: pd.DataFrame(nx.to_numpy_array(g)).to_csv(), "a.csv", NAMELESS),
    "sparse market": (market(nx.to_scipy_sparse_array), "a.mtx", NAMELESS),
    "dense market": (market(nx.to_numpy_array), "a.mtx", NAMELESS),
}
ALWAYS_IN_DOUBT = ("edges with index alone", "edges as R's table", "bare adjlist")


def is_same(graph, network, lost):
    if "isolates" in lost and len(network) < len(graph):
        graph = graph.subgraph(node for node, degree in graph.degree if degree)
    if "direction" in lost and nx.overall_reciprocity(graph.to_directed()) == 0:
        graph = graph.to_undirected()  # its list is, byte for byte, that of a two-way graph
    names = list(map(str, graph if "names" in lost else network.labels))
    return (
        sorted(map(str, graph)) == sorted(names)
        and len(network) == len(graph)
        and {(names[i], names[j]) for i in range(len(names)) for j in network.watched.of(i)}
        == {(str(u), str(v)) for u, v in graph.to_directed().edges}
    )


@pytest.mark.parametrize("layout", WRITERS)
def test_a_graph_never_reads_back_as_another(layout):
    write, name, lost = WRITERS[layout]
    n_read = 0
    for seed in range(N_GRAPHS):
        content = write(graph := random_graph(seed))
        try:
            network = read(content, name)
        except ParameterError:
            continue
        assert is_same(graph, network, lost), (seed, content, network.description)
        n_read += 1
    assert n_read >= N_GRAPHS / 3 or layout in ALWAYS_IN_DOUBT
