"""Tell a file's format, and read those that hold a table."""

from __future__ import annotations

import functools
import io
import re
import warnings
import zipfile
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from ca_mesa.tables.archives import unpacked
from ca_mesa.tables.delimited import split_text
from ca_mesa.tables.errors import Source
from ca_mesa.tables.table import Table, check_shape
from ca_mesa.tables.text import MAX_BYTES, TextFile, read_bytes

if TYPE_CHECKING:
    import pandas as pd

# By their first bytes, since names mislead: z-Tree calls its text files .xls.
_BINARY = {
    "Excel": re.compile(rb"PK\x03\x04|\xd0\xcf\x11\xe0"),
    "Stata": re.compile(rb"<stata_dta>|[\x69-\x73][\x01\x02]\x01"),
    "Parquet": re.compile(rb"PAR1(?=.*PAR1\Z)", re.S),
}
_FILLED_CELL = re.compile(rb'<c r="([A-Z]+)(\d+)"[^<>/]*>')
_NOTES = re.compile(r"read ?me|notes?|about|codebook|licen[cs]e", re.I)  # sheets with no data
_SAVE_AS = "save it as CSV or .xlsx"
_BY_IGRAPH = 'in R, igraph::write_graph(igraph::read_graph(file, "{}"), "a.graphml", "graphml")'
_BY_GEPHI = "open it in Gephi, and export the graph as GEXF"
_NOT_READ = {
    ".rds .rda .rdata": ("an R data file", "in R, use write.csv, or igraph's write_graph"),
    ".sav .zsav .por": ("an SPSS file", _SAVE_AS),
    ".sas7bdat .xpt": ("a SAS file", _SAVE_AS),
    ".ods .fods .numbers .xlsb": ("a workbook of a kind", _SAVE_AS),
    ".mat": ("a MATLAB file", "in MATLAB, save the matrix with writematrix"),
    ".npy .npz": ("a NumPy file", "save the matrix with numpy.savetxt or scipy.io.mmwrite"),
    ".pkl .pickle .gpickle": ("a Python pickle", "use networkx.write_graphml, or pandas' to_csv"),
    ".feather .arrow .h5 .hdf5": ("an Arrow or HDF5 file", "with pandas, save it as Parquet"),
    ".db .sqlite .sqlite3": ("a database", "export the table as CSV"),
    ".doc .docx .pdf .rtf .html .htm": ("a document", f"copy the table to a sheet, and {_SAVE_AS}"),
    ".7z .rar": ("an archive of a kind", "unpack it"),
    ".json .jsonl .cyjs": (
        "a JSON file",
        "load it with networkx.node_link_graph or pandas.read_json, and save GraphML or CSV",
    ),
    ".##h .##d": ("a UCINET data set", "in UCINET, export it as DL or to Excel"),
    ".gephi": ("a Gephi project", _BY_GEPHI),
    ".gdf": ("a GUESS file", _BY_GEPHI),
    ".vna": ("a NetDraw file", _BY_GEPHI),
    ".tlp": ("a Tulip file", _BY_GEPHI),
    ".tgf": ("a Trivial Graph Format file", _BY_GEPHI),
    ".dot .gv": ("a Graphviz file", "convert it with Graphviz's gv2gml"),
    ".cys .xgmml .sif .cx .cx2": ("a Cytoscape file", "in Cytoscape, export it as GraphML"),
    ".g6 .s6": ("a graph6 file", "load it with networkx.read_graph6, and use write_graphml"),
    ".gw .leda": ("a LEDA file", "load it with networkx.read_leda, and use write_graphml"),
    ".lgl": ("an LGL file", _BY_IGRAPH.format("lgl")),
    ".dimacs .col .clq .gr": ("a DIMACS file", "keep the two names of each e or a line"),
    ".graph .metis": ("a METIS file", "with NetworKit, save it as GML"),
    ".clu .vec": ("a Pajek file of nodes' values", "give the .net file"),
    ".efg .gbt": ("a Gambit file of a kind", "in Gambit, export the strategic game as .nfg"),
    ".ztt .gsf .sbj": ("a z-Tree file of a kind", "give the session's .xls file"),
}
# The same formats under another name, by how their text begins.
_OPENINGS = {
    ".json": r'\s*(\[\s*)?\{\s*"',
    ".dot": r'\s*(strict\s+)?(di)?graph\s*("[^"]*"|\w+)?\s*\{',
    ".gdf": r"nodedef>",
    ".vna": r"\*(node|tie) data",
    ".html": r"\s*<(!doctype html|html|table)",
    ".dimacs": r"(c\b.*\n)*p (edge|col|sp|max) \d+ \d+",
}


@dataclass(frozen=True, eq=False)
class File(Source):
    """A user's file, unpacked if it was compressed."""

    content: bytes

    @classmethod
    def read(cls, path: str | Path) -> File:
        return cls.of(Path(path).name, read_bytes(path))

    @classmethod
    def of(cls, name: str, content: bytes, max_bytes: int = MAX_BYTES) -> File:
        """A format that is not read is refused here, by its name and with a way to convert it."""
        file = cls(*unpacked(name, content, max_bytes))
        file._check_format(file.suffix)
        if not file.binary_format:
            for suffix, opening in _OPENINGS.items():
                if file.begins(opening):
                    file._check_format(suffix)
        return file

    def _check_format(self, suffix: str) -> None:
        for suffixes, (kind, way_out) in _NOT_READ.items():
            if suffix in suffixes.split():
                raise self.error(f"this is {kind} that ca-mesa does not read; {way_out}")

    @property
    def suffix(self) -> str:
        return Path(self.name).suffix.lower()

    @functools.cached_property
    def binary_format(self) -> str | None:
        return next((kind for kind, magic in _BINARY.items() if magic.match(self.content)), None)

    @functools.cached_property
    def as_text(self) -> TextFile:
        return TextFile.from_bytes(self.name, self.content)

    def begins(self, pattern: str) -> bool:
        """Whether this is text that begins so, in any letter case."""
        return not self.binary_format and bool(re.match(pattern, self.as_text.text[:5000], re.I))

    def table(self, part: str | None = None) -> Table:
        """The cells. ``part`` picks one of a workbook's sheets."""
        if self.binary_format != "Excel":
            self.refuse_options("one table", part=part)
        if not self.binary_format:
            return split_text(self.as_text)
        import pandas as pd

        with self.parsed_as(self.binary_format), warnings.catch_warnings():
            warnings.simplefilter("ignore")  # of styles and the like, which do not touch a cell
            stream = io.BytesIO(self.content)
            if self.binary_format != "Excel":
                read = pd.read_stata if self.binary_format == "Stata" else pd.read_parquet
                return table_of(read(stream), self.name, first_row=1)
            self._check_sheets()
            sheets = pd.read_excel(stream, None, header=None, dtype=object, keep_default_na=False)
        filled = [name for name, sheet in sheets.items() if sheet.size] or list(sheets)[:1]
        if part is None:
            filled = [name for name in filled if not _NOTES.fullmatch(name)] or filled
        sheet = sheets[filled[self.part(filled, part, "sheet")]]
        return Table.of(self.name, _texts(sheet), unit="row").without_blanks()

    def _check_sheets(self) -> None:
        """pandas fills in every cell up to a sheet's farthest one."""
        from openpyxl.utils import column_index_from_string

        if not self.content.startswith(b"PK"):
            return
        with zipfile.ZipFile(io.BytesIO(self.content)) as book:
            for places in (_FILLED_CELL.findall(book.read(path)) for path in book.namelist()):
                columns = {letters.decode() for letters, _ in places}
                width = max(map(column_index_from_string, columns), default=0)
                check_shape(self, max((int(n) for _, n in places), default=0), width, len(places))


def table_of(frame: pd.DataFrame, name: str = "the table", first_row: int = 0) -> Table:
    """A DataFrame's cells. Its index counts as a column if it has a name, or holds names."""
    heading = list(map(str, frame.columns))
    levels = [level for level in frame.index.names if level and str(level) not in heading]
    if levels or frame.index.inferred_type == "string":
        frame = frame.reset_index(levels or None, allow_duplicates=True)
        heading = list(map(str, frame.columns)) if levels else ["", *heading]
    return Table.of(name, [heading, *_texts(frame)], first_row - 1, unit="row", has_heading=True)


def _texts(frame: pd.DataFrame) -> list[tuple[str, ...]]:
    columns = []
    for _, column in frame.items():
        texts = column.astype(str)
        if column.dtype.kind == "f":  # a gap turns a column of whole numbers into floats
            texts = texts.str.removesuffix(".0")
        columns.append(texts.where(column.notna(), "").tolist())
    return list(zip(*columns, strict=True))
