"""A user's network from a file. Each format has its reader in ``formats``."""

import os
from collections.abc import Callable
from pathlib import Path
from typing import Any

from ca_mesa.domains import refuse
from ca_mesa.networks.formats import markup, matrix_market, pajek, tabular, ucinet
from ca_mesa.networks.formats.ties import Ties, as_network
from ca_mesa.networks.network import Network
from ca_mesa.networks.options import Reading
from ca_mesa.tables.formats import File
from ca_mesa.tables.text import MAX_BYTES, read_bytes

_XML = r"\s*(<[?!][\s\S]*?)?<(\w+:)?"
_NOTES = r"\s*([%#].*\n\s*)*"
# A format, how its text begins, the suffixes that only it has, and its reader.
_FORMATS: tuple[tuple[str, str, str, Callable[[File, str | None], Ties]], ...] = (
    ("GraphML", _XML + "graphml", ".graphml .xml", markup.read_graphml),
    ("GEXF", _XML + "gexf", ".gexf", markup.read_gexf),
    ("GML", _NOTES + r"((creator|version)\b.*\n\s*)*graph\s*\[", ".gml", markup.read_gml),
    ("Pajek", _NOTES + r"\*(network|vertices)\b", ".paj", pajek.read_pajek),
    ("Matrix Market", r"\s*%+ ?MatrixMarket\b", "", matrix_market.read_matrix_market),
    ("UCINET's DL", r"\s*dl\b[\s,]*(n[rcm]?\s*[=\s]\s*\d|format|title)", ".dl", ucinet.read_dl),
)


def read_network(
    path: str | os.PathLike[str], directed: bool | None = None, **options: Any
) -> Network:
    """Read a network from a file. A link from u to v means that u watches v.

    Args:
        path: An edge list, a matrix or lists of neighbours (as text, Excel, Stata or Parquet), or
            a GraphML, GEXF, GML, Pajek, Matrix Market or DL file. It may be compressed.
        directed: True is short for ``direction="one_way"``, and False for ``"two_way"``.
        **options: ``layout``, ``direction``, ``columns``, ``least_weight``, ``heading``, ``part``,
            ``missing``, ``spelling`` and ``comments``. A file that can be read in several ways
            raises a ``Doubt``, which names the one that settles it.

    Returns:
        The network. Its ``description`` says what was read, and what was left out.

    >>> import pathlib, tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     path = pathlib.Path(folder, "class.csv")
    ...     _ = path.write_text("ego,alter,tie\\nAnn,Bo,3\\nBo,Cy,2\\nCy,Ann,0")
    ...     network = read_network(path, direction="one_way", least_weight=1)
    >>> network.labels, network.n_links
    (('Ann', 'Bo', 'Cy'), 2)
    """
    if directed is not None:
        if directed not in (True, False) or options.get("direction") is not None:
            raise refuse("directed", directed, "must be True or False, or give direction alone")
        options["direction"] = "one_way" if directed else "two_way"
    reading = Reading.checked(**options)
    return _network_in(File.of(Path(path).name, read_bytes(Path(path))), reading)


def parse_network(name: str, content: bytes, max_bytes: int = MAX_BYTES, **options: Any) -> Network:
    """The same from a file's name and bytes. ``max_bytes`` limits what it may unpack to."""
    reading = Reading.checked(**options)
    return _network_in(File.of(name, content, max_bytes), reading)


def _network_in(file: File, reading: Reading) -> Network:
    by_text = (entry for entry in _FORMATS if file.begins(entry[1]))
    by_name = (entry for entry in _FORMATS if file.suffix in entry[2].split())
    entry = next(by_text, None) or next(by_name, None)
    if entry is None:
        return as_network(file, tabular.read_table(file, reading), reading)
    kind, _, _, reader = entry
    file.refuse_options(f"in {kind} format", **reading.of_tables())
    with file.parsed_as(kind):
        ties = reader(file, reading.part)
    return as_network(file, ties, reading)
