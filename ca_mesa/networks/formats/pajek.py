"""Pajek's .net and .paj files.

networkx reads only one section of links, drops short lines, and merges vertices of one label.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from ca_mesa.networks.formats.ties import Says, Ties, check_size
from ca_mesa.tables import number_in
from ca_mesa.tables.formats import File

_WORD = re.compile(r'"([^"]*)"|(\S+)')
_LINKS = ("arcs", "edges", "arcslist", "edgeslist", "matrix")
_OF_VERTICES = ("partition", "vector", "permutation", "cluster", "hierarchy")


@dataclass(frozen=True)
class _Section:
    line: int
    kind: str
    title: list[str]
    rows: list[tuple[int, list[str]]] = field(default_factory=list)

    @property
    def relation(self) -> str:
        """The number in ``*Arcs :2 "advice"``."""
        return self.title[0][1:] if self.title and self.title[0].startswith(":") else ""


def read_pajek(file: File, part: str | None) -> Ties:
    parts = list(_networks(file))
    if not parts:
        raise ValueError("it has no line *Vertices")
    _, vertices, sections = parts[file.part([name for name, *_ in parts], part, "network")]
    count, n_rows = int(vertices.title[0]), int(([*vertices.title, "0"])[1])
    check_size(file, count)
    numbers = [str(place + 1) for place in range(count)]
    if any(words[0] == "0" for _, words in vertices.rows):  # not Pajek's way, but it is done
        numbers = ["0", *numbers[:-1]]
    place_of = {number: place for place, number in enumerate(numbers)}

    def place(word: str, line: int) -> int:
        if word not in place_of:
            raise file.error(f"{word!r} is none of the {count:,} vertices", line)
        return place_of[word]

    names = list(numbers)
    for line, words in vertices.rows:
        names[place(words[0], line)] = words[len(words) > 1]
    place_of = {name: at for at, name in enumerate(names)} | place_of
    is_directed = any(s.kind.startswith("arcs") and s.rows for s in sections)
    is_matrix = not n_rows and any(s.kind == "matrix" for s in sections)
    pairs, weights = [], []
    for section in sections:
        for line, one, other, weight in _links(file, section, numbers, n_rows):
            pair = place(one, line), place(other, line)
            goes_back = (is_directed or is_matrix) and section.kind.startswith("edges")
            pairs += [pair, pair[::-1]][: 1 + goes_back]
            weights += [weight] * (1 + goes_back)
    says = Says.ONE_WAY if is_directed else Says.BY_ROW if is_matrix else Says.UNORDERED
    return Ties(tuple(names if len(set(names)) == count else numbers), pairs, weights, says)


def _networks(file: File) -> Iterator[tuple[str, _Section, list[_Section]]]:
    """Each network, or each relation of one: its name, its vertices and its links."""
    networks: list[tuple[str, _Section, list[_Section]]] = []
    name, is_network = "", True
    for section in _sections(file):
        if section.kind == "network" or section.kind in _OF_VERTICES:
            name, is_network = " ".join(section.title), section.kind == "network"
        elif section.kind == "vertices" and is_network:
            networks.append((name, section, []))
        elif section.kind in _LINKS and networks:
            networks[-1][2].append(section)
        elif is_network:
            raise file.error(f"*{section.kind} is no section that can stand here", section.line)
    for name, vertices, sections in networks:
        relations = {s.relation: " ".join(s.title[1:]) or s.relation for s in sections if s.rows}
        if len(relations) < 2:
            yield name, vertices, sections
            continue
        for relation, title in relations.items():
            yield (
                f"{name} {title}".strip(),
                vertices,
                [s for s in sections if s.relation == relation],
            )


def _sections(file: File) -> list[_Section]:
    sections: list[_Section] = []
    for line, text in enumerate(file.as_text.text.split("\n"), 1):
        words = [a or b for a, b in _WORD.findall(text)] if '"' in text else text.split()
        if not words or words[0].startswith(("%", "#")):
            continue
        if words[0].startswith("*"):
            sections.append(_Section(line, words[0][1:].lower(), words[1:]))
        elif sections:
            sections[-1].rows.append((line, words))
        else:
            raise file.error("a Pajek file starts with *Network or *Vertices", line)
    return sections


def _links(
    file: File, section: _Section, numbers: list[str], n_rows: int
) -> Iterator[tuple[int, str, str, float]]:
    if section.kind == "matrix":
        rows, columns = numbers[: n_rows or None], numbers[n_rows:]
        cells = [(line, word) for line, words in section.rows for word in words]
        if len(cells) != len(rows) * len(columns):
            reason = f"the matrix has {len(cells):,} cells, not {len(rows)} x {len(columns)}"
            raise file.error(reason, section.line)
        for at, (line, word) in enumerate(cells):
            if float(word):
                yield line, rows[at // len(columns)], columns[at % len(columns)], float(word)
        return
    for line, (one, *rest) in section.rows:
        if section.kind.endswith("list"):
            yield from ((line, one, other, 1.0) for other in rest)
        elif not rest:
            raise file.error("a link needs two vertices", line)
        else:
            weight = number_in(rest[1]) if len(rest) > 1 else None
            yield line, one, rest[0], 1.0 if weight is None else weight
