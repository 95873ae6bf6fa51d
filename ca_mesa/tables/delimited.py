"""Text whose cells are parted by commas, semicolons, tabs, bars or spaces."""

import csv
import dataclasses
import io
import re
from collections import Counter
from collections.abc import Iterator

import numpy as np

from ca_mesa.tables.cells import COMMENT_MARKS
from ca_mesa.tables.table import Table
from ca_mesa.tables.text import TextFile

_SEPARATORS = ("\t", ";", ",", "|", " ")
_SAMPLE_CHARACTERS = 100_000
_SAMPLE_LINES = 300
_EXCEL_HINT = re.compile(r'\A"?sep=([^\w\n"])"?[,;\t]*$', re.I | re.M)
_FENCE = re.compile(r"^```\w*$", re.M)  # around a table that was pasted from a chat
_END = "\0"  # a last line of our own, which only a quote that is never closed can swallow


def split_text(file: TextFile, separator: str | None = None) -> Table:
    """The file's cells. Unless it is given, the separator is the one that gives even rows."""
    text = _FENCE.sub("", file.text) if file.text.startswith("```") else file.text
    if hint := _EXCEL_HINT.match(text):
        separator, text = hint[1], text[hint.end() :]
    separator = separator or _separator_of(text)
    starts: list[int] = []
    table = Table.of(file.name, _rows(file, text, separator, starts), separator=separator)
    return dataclasses.replace(table, lines=np.array(starts, np.int64)).without_blanks()


def _rows(file: TextFile, text: str, separator: str, starts: list[int]) -> Iterator[list[str]]:
    """Each row, while ``starts`` gets the line on which it begins."""
    if separator == " ":
        text = text.replace("\t", " ").replace("\N{NO-BREAK SPACE}", " ")
    lines = io.StringIO(f"{text}\n{_END}")
    reader, line = csv.reader(lines, delimiter=separator, skipinitialspace=True), 1
    try:
        for row in reader:
            if row == [_END]:
                return
            starts.append(line)
            yield row
            line = reader.line_num + 1
        line = starts[-1]
    except csv.Error:
        if '"' not in text:
            raise file.error("a cell is far too long for a table", line) from None
    raise file.error('a quote (") opens here and is never closed', line)


def _separator_of(text: str) -> str:
    lines = [line for line in text[:_SAMPLE_CHARACTERS].split("\n") if line.strip()]
    plain = [line for line in lines if not line.lstrip().startswith(COMMENT_MARKS)]
    sample = (plain or lines)[:_SAMPLE_LINES]

    def evenness(separator: str) -> float:
        """How many rows it parts, and how many alike. Spaces count for less: names hold them."""
        parted = (line.replace("\t", " ") if separator == " " else line for line in sample)
        rows = csv.reader(parted, delimiter=separator, skipinitialspace=True)
        widths = Counter(len(row) for row in rows if sum(map(bool, row)) > 1)
        return (widths.total() + max(widths.values(), default=0)) * (0.4 if separator == " " else 1)

    return max(_SEPARATORS, key=evenness)
