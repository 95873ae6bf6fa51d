"""Read the entries of a design: its tables, its lists, and the files that they name."""

import os
from collections.abc import Container, Iterable, Mapping
from pathlib import Path
from typing import Any

from ca_mesa.domains import ParameterError, as_name, refuse
from ca_mesa.parameters import Declaration
from ca_mesa.tables import Doubt

_SET_AT_THE_TOP = ("run_seed", "rng", "seed")


def as_table(name: str, given: Any, known: Container[str]) -> dict[str, Any]:
    """Letter case and hyphens do not matter in the known names. A class's own are as written."""
    if not isinstance(given, Mapping):
        raise refuse(name, given, "must be a table of names and values")
    table = {}
    for key, value in given.items():
        written = str(key).strip().replace("-", "_")
        table[written.lower() if written.lower() in known else written] = value
    if len(table) < len(given):
        raise refuse(name, list(given), "names one thing twice")
    return table


def as_list(name: str, given: Any) -> list[Any]:
    is_graph = hasattr(given, "nodes")
    if isinstance(given, str | Mapping) or not isinstance(given, Iterable) or is_graph:
        raise refuse(name, given, "must be a list, as in [2, 8]")
    if not (items := list(given)):
        raise refuse(name, items, "is empty, so nothing would run")
    return items


def cases_in(frame: Any) -> list[dict[str, Any]]:
    """A DataFrame's rows. An empty cell leaves its parameter as it is set elsewhere."""
    if not frame.columns.is_unique:
        raise refuse("cases", list(frame.columns), "names one thing twice")
    is_given = frame.notna().to_numpy()
    return [
        {name: value for (name, value), kept in zip(row.items(), flags, strict=True) if kept}
        for row, flags in zip(frame.to_dict("records"), is_given, strict=True)
    ]


class ValueReader:
    """Cleans the values of a design, and reads each of its files once."""

    def __init__(self, declared: Mapping[str, Declaration], folder: Path) -> None:
        self.declared, self._folder = declared, folder
        self.files: list[Path] = []
        self._read: dict[tuple[str, str], Any] = {}

    def settings(self, where: str, given: Any) -> dict[str, Any]:
        table = as_table(where, given, self.declared)
        return {name: self.value(name, value) for name, value in table.items()}

    def values(self, where: str, name: str, given: Any) -> list[Any]:
        return [self.value(name, value) for value in as_list(where, given)]

    def value(self, name: str, value: Any) -> Any:
        if name in _SET_AT_THE_TOP:
            advice = "set seed and replicates at the top of the design"
            raise ParameterError(f"{name} does not belong here: {advice}", field=name)
        if isinstance(value, list):
            value = [None if isinstance(v, str) and v == "none" else v for v in value]
        if hasattr(value, "to_dict") or value is None:  # a Series needs the network's nodes
            return value
        if name not in self.declared:  # a class's own, perhaps, which its cell will show
            return None if isinstance(value, str) and value == "none" else _plain(value)
        domain = self.declared[name].domain
        if isinstance(value, str) and (value := domain.parse(value)) is None:
            return None
        if domain.kind is not str:
            return value if isinstance(value, Mapping) else domain.clean(name, value)
        n_files, located = len(self.files), self._located(value)
        if len(self.files) == n_files:
            return domain.clean(name, value)
        if (key := (name, repr(located))) not in self._read:
            try:
                self._read[key] = domain.clean(name, located)
            except Doubt as doubt:
                raise _as_in_a_design(doubt, name, value) from None
        return self._read[key]

    def _located(self, value: Any) -> Any:
        """With its files looked for beside the design."""
        if isinstance(value, str) and ".py:" in value:
            file, _, rest = value.rpartition(".py:")
            return f"{self._path(f'{file}.py')}:{rest}"
        if isinstance(value, os.PathLike) or (isinstance(value, str) and "." in value):
            return self._path(value)
        if isinstance(value, Mapping) and "file" in (str(key).lower() for key in value):
            options = {as_name(str(key)): item for key, item in value.items()}
            return options | {"file": self._path(options["file"])}
        if isinstance(value, Mapping):
            return {self._located(key): item for key, item in value.items()}
        return list(map(self._located, value)) if type(value) is list else value

    def _path(self, name: Any) -> Path:
        if not isinstance(name, str | os.PathLike):
            raise refuse("file", name, "must be the name of a file")
        self.files.append(self._folder / os.path.expanduser(name))
        return self.files[-1]


def _as_in_a_design(doubt: Doubt, name: str, value: Any) -> Doubt:
    given = dict(value) if isinstance(value, Mapping) else {"file": os.fspath(value)}
    table = given | {doubt.option: next(iter(doubt.values))}
    example = ", ".join(f"{key} = '{item}'" for key, item in table.items())
    worded = doubt.worded(lambda option, answer: f'{option} = "{answer}"')
    return worded.with_context(after=f", as in {name} = {{{example}}}")


def _plain(value: Any) -> Any:
    value = value.tolist() if hasattr(value, "tolist") else value
    return tuple(value) if type(value) is list else value
