"""A million edges from a file, in a fresh interpreter, beside networkx's own reader."""

import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np

from benchmarks.timing import Row, python, seconds_per_unit

N_NODES, N_EDGES = 100_000, 1_000_000
_OURS = "import sys, ca_mesa; ca_mesa.read_network(sys.argv[1])"
_NETWORKX = (
    "import sys, networkx as nx; "
    "nx.read_edgelist(sys.argv[1], delimiter={!r}, create_using=nx.DiGraph, data=False)"
)
# What the file is, its first line, a row, and the separator.
_FILES = (
    ("numbers, as SNAP writes them", "# Directed graph\n", "{}\t{}\n", "\t"),
    ("names and weights", "from,to,weight\n", "user {0},user {1},{2}.5\n", ","),
)


def _read(code: str, path: Path) -> int:
    python("-c", code, path)
    return 1


def rows() -> Iterator[Row]:
    edges = np.random.default_rng(1).integers(0, [N_NODES, N_NODES, 100], (N_EDGES, 3)).tolist()
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "edges.txt")
        for kind, first, row, separator in _FILES:
            path.write_text(first + "".join(row.format(*edge) for edge in edges))
            readers = (partial(_read, code, path) for code in (_OURS, _NETWORKX.format(separator)))
            ours, theirs = seconds_per_unit(*readers, repeats=2)
            yield Row(f"`read_network`, a million edges: {kind}", "s", ours, goal=3)
            yield Row("the same, against networkx's `read_edgelist`", "s", ours, theirs)
