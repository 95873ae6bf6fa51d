"""A network in a table: tell its layout, and hand it to that layout's reader."""

import dataclasses
import re

from ca_mesa.networks.formats.edge_lists import read_edge_list
from ca_mesa.networks.formats.headings import has_usual_words, known_heading, split_off_heading
from ca_mesa.networks.formats.matrices import read_matrix
from ca_mesa.networks.formats.node_lists import read_node_lists
from ca_mesa.networks.formats.preamble import without_comments, without_titles
from ca_mesa.networks.formats.ties import Ties
from ca_mesa.networks.options import Reading
from ca_mesa.tables import TextFile
from ca_mesa.tables.delimited import split_text
from ca_mesa.tables.formats import File
from ca_mesa.tables.table import Table

_LINK_DATA = re.compile(r"^([^{\n]*[ ,;\t])\{(?:'.*)?\}$", re.M)  # networkx's write_edgelist
_WEIGHT_IN_DATA = re.compile(r"'weight': (?:np\.\w+\()?([-+.\de]+)")
_OWNER = re.compile(r"^([^\n:,;\t#%]+):(?= |$)", re.M)  # as in Ann: Bo, Cy
_LAST_WORDS = re.compile(r"(?<=\d)[ \t]+# .*")  # a comment at the end of a line of numbers


def read_table(file: File, reading: Reading) -> Ties:
    table, n_columns = _cells(file, reading)
    if len(table):
        table, declared = without_comments(table, reading)
    if not len(table):
        raise file.error("there are no links; write two names on each line")
    if table.width == n_columns and table.codes.all():
        declared = dataclasses.replace(declared, layout="edges", is_bare=True)
    layout = reading.layout or declared.layout or ("lists" if file.suffix == ".adjlist" else None)
    notes: list[str] = []
    if not table.has_heading and reading.heading != "no":
        below, skipped = without_titles(table)
        if layout != "lists" or has_usual_words(below.row(0)):  # a list may be one name alone
            table, notes = below, skipped
    ties = None
    if layout in ("matrix", "two_mode_matrix"):
        names = {name: getattr(reading, name) for name in ("columns", "missing", "spelling")}
        file.refuse_options("a matrix", **names)
        ties = read_matrix(table, reading)
    elif not (layout or reading.columns or declared.heading):
        # Nodes that are single letters may be called i and j.
        is_square = len(table) - 1 == table.width > 4 and max(map(len, table.row(0))) == 1
        if known_heading(table, reading) is None or (is_square):
            ties = read_matrix(table, reading)
    if ties is None:
        if declared.is_bare or (declared.heading and known_heading(table, reading) is None):
            heading, body = list(declared.heading), table
        elif layout == "lists" and not reading.layout:
            heading, body = [], table
        else:
            heading, body = split_off_heading(table, reading)
        if not len(body):
            raise file.error("there are no links below the heading")
        if layout == "lists":
            ties = read_node_lists(heading, body, declared.says, reading)
        else:
            ties = read_edge_list(heading, body, declared, reading)
    return dataclasses.replace(ties, notes=[*ties.notes, *notes])


def _cells(file: File, reading: Reading) -> tuple[Table, int | None]:
    """The cells and, for a list in networkx's own form, how many columns it should have."""
    if file.binary_format or reading.part is not None:
        return file.table(reading.part), None
    text, n_columns = file.as_text.text, None
    if "}\n" in text or text.endswith("}"):
        if file.begins(r"#.*\n# GMT "):
            way_out = "load it with networkx.read_multiline_adjlist, and use write_graphml"
            raise file.error(f"this is a multi-line adjacency list, which is not read; {way_out}")
        has_weights = "'weight':" in text

        def weight(data: re.Match[str]) -> str:
            found = _WEIGHT_IN_DATA.search(data[0])
            return data[1] + (found[1] if found else "1") * has_weights

        text, count = _LINK_DATA.subn(weight, text)
        n_columns = 2 + has_weights if count else None
    if file.begins(_OWNER.pattern):
        listed, count = _OWNER.subn(r"\1," if "," in text else r"\1 ", text)
        text = listed if count == text.strip().count("\n") + 1 else text
    if " # " in text and not re.search(r'[,;"]', text):
        text = _LAST_WORDS.sub("", text)
    return split_text(TextFile(file.name, text)), n_columns
