"""Which runs to make, and the seed of each."""

from __future__ import annotations

import functools
import hashlib
import math
import tomllib
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ca_mesa.domains import OneOf, ParameterError, Whole, as_text, check_names, refuse
from ca_mesa.experiments.models import MODELS, Model
from ca_mesa.networks.network import Network
from ca_mesa.parameters import SEED, SEED_BITS, declarations
from ca_mesa.tables import Doubt, TextFile

MAX_RUNS = 10_000_000
_KEYS = ("model", "seed", "replicates", "paired", "history", "history_at", "fixed", "grid", "cases")


class Design:
    """Every case, crossed with every point of the grid, on top of the fixed settings.

    A *cell* is one such setting. Runs are numbered through all cells, replicate by replicate.
    With ``paired``, all cells share each replicate's seed. ``history`` keeps every round's
    measures, or the named ones, and ``history_at`` only those of the listed rounds.
    """

    def __init__(
        self,
        model: str | Model = "herding",
        *,
        seed: int = 1,
        replicates: int = 1,
        paired: bool = False,
        history: bool | Sequence[str] = False,
        history_at: Iterable[int] | None = None,
        fixed: Mapping[str, Any] | None = None,
        grid: Mapping[str, Iterable[Any]] | None = None,
        cases: Iterable[Mapping[str, Any]] | None = None,
        _folder: Path = Path(),
    ) -> None:
        if not isinstance(model, Model):
            model = MODELS[OneOf(tuple(MODELS)).clean("model", str(model).strip().lower())]
        self.model, self._folder = model, _folder
        self._files: dict[str, Any] = {}
        self.seed = SEED.clean("seed", seed)
        self.replicates = Whole(1, MAX_RUNS).clean("replicates", replicates)
        if not isinstance(paired, bool):
            raise refuse("paired", paired, "must be true or false")
        self.paired = paired
        self.history, self.history_at = self._history(history, history_at)
        self.fixed = self._settings("fixed", fixed or {})
        axes = _table("grid", grid or {}).items()
        self.grid = {name: self._axis(name, values) for name, values in axes}
        listed = [{}] if cases is None else _list("cases", cases)
        self.cases = [self._settings("a case", case) for case in listed]
        if twice := self.grid.keys() & set(self.fixed).union(*self.cases):
            raise ParameterError(f"{min(twice)} is in the grid, so it cannot be set elsewhere too")
        self.n_cells = len(self.cases) * math.prod(map(len, self.grid.values()))
        if len(self) > MAX_RUNS:
            raise ParameterError(f"the design has {len(self):,} runs; the limit is {MAX_RUNS:,}")
        self.cell_ids = self._check_cells()

    @classmethod
    def of(cls, given: Design | Mapping[str, Any] | str | Path) -> Design:
        """From a TOML file, or a dict of the same form."""
        if isinstance(given, Design):
            return given
        if isinstance(given, Mapping):
            check_names(given, _KEYS, "key")
            return cls(**given)
        file = TextFile.read(given)
        try:
            table = _table("the design", tomllib.loads(file.text))
            check_names(table, _KEYS, "key")
            if not table:
                raise ParameterError("it is empty")
            return cls(**table, _folder=Path(given).parent)
        except tomllib.TOMLDecodeError as error:
            hint = "Text needs straight quotes, decimals a point, and a Windows path single quotes"
            raise file.error(f"not valid TOML: {error}. {hint}.") from None
        except ParameterError as error:
            raise file.error(str(error)) from None

    def __len__(self) -> int:
        return self.n_cells * self.replicates

    def settings(self, cell: int) -> dict[str, Any]:
        point = {}
        for name, values in reversed(self.grid.items()):
            cell, position = divmod(cell, len(values))
            point[name] = values[position]
        return self.fixed | self.cases[cell] | dict(reversed(point.items()))

    def run_seed(self, cell: int, replicate: int) -> int:
        """Draws are hashed, so neighbouring seeds give unrelated runs."""
        first = _first_seed(self.seed, 0 if self.paired else int(self.cell_ids[cell]))
        return (first + replicate) % (1 << SEED_BITS)

    def values_of(self, name: str) -> list[Any]:
        """Every value that the design gives to one parameter."""
        elsewhere = (settings[name] for settings in (self.fixed, *self.cases) if name in settings)
        return [*self.grid.get(name, ()), *elsewhere]

    @property
    def networks(self) -> set[Network]:
        return {value for value in self.values_of("network") if isinstance(value, Network)}

    def as_dict(self) -> dict[str, Any]:
        return {key: self.model.name if key == "model" else getattr(self, key) for key in _KEYS}

    def _settings(self, where: str, given: Any) -> dict[str, Any]:
        return {name: self._value(name, value) for name, value in _table(where, given).items()}

    def _axis(self, name: str, values: Any) -> list[Any]:
        return [self._value(name, value) for value in _list(f"grid.{name}", values)]

    def _value(self, name: str, value: Any) -> Any:
        declared = declarations(self.model.parameters)
        if name in (*_KEYS, "run_seed"):
            advice = "set seed and replicates" if name == "run_seed" else "put it"
            raise ParameterError(f"{name} does not belong here: {advice} at the top of the design")
        check_names([name], declared)
        domain = declared[name].domain
        if isinstance(value, list):
            value = [None if item == "none" else item for item in value]
        elif isinstance(value, str):
            value = domain.parse(value)
        if name == "network" and isinstance(value, Mapping) and "file" in _table(name, value):
            options = _table(name, value)
            return self._network(options.pop("file"), options)
        if name == "network" and isinstance(value, str) and "." in value:
            return self._network(value, {})
        if domain.kind is str and isinstance(value, str) and "." in value:
            if value not in self._files:
                self._files[value] = domain.clean(name, self._folder / value)
            return self._files[value]
        return None if value is None else domain.clean(name, value)

    def _network(self, file: Any, options: dict[str, Any]) -> Any:
        from ca_mesa.networks.files import read_network

        if (key := f"{file}{options or ''}") not in self._files:
            try:
                self._files[key] = read_network(self._folder / str(file), **options)
            except Doubt as doubt:
                example = f"file = '{file}', {doubt.option} = \"{next(iter(doubt.values))}\""
                raise doubt.with_context(after=f", as in network = {{{example}}}") from None
        return self._files[key]

    def _history(self, columns: Any, rounds: Any) -> tuple[list[str], list[int] | None]:
        if isinstance(columns, bool):
            columns = list(self.model.histories) if columns else []
        else:
            columns = [columns] if isinstance(columns, str) else _list("history", columns)
        check_names(columns, self.model.histories, "history column")
        columns = [name for name in self.model.histories if name in columns and name != "round"]
        if rounds is None:
            return columns, None
        if not columns:
            raise ParameterError("history_at needs history to name the columns to keep")
        whole = Whole(1, 10**9)
        return columns, sorted({whole.clean("history_at", n) for n in _list("history_at", rounds)})

    def _check_cells(self) -> NDArray[np.int64]:
        ids = np.fromiter(map(self._cell_id, range(self.n_cells)), np.int64, self.n_cells)
        order = np.argsort(ids)
        if len(repeats := order[1:][np.diff(ids[order]) == 0]):
            twice = in_words(self.settings(int(repeats[0])))
            raise ParameterError(f"the design holds {twice} twice; use replicates to repeat runs")
        return ids

    def _cell_id(self, cell: int) -> int:
        """Defaults are left out, so that spelling one out, or a new parameter, changes nothing."""
        settings = self.settings(cell)
        try:
            changed = self.model.parameters.checked(**settings, run_seed=0).changed()
        except ParameterError as error:
            raise ParameterError(f"cannot run {in_words(settings)}: {error}") from None
        del changed["run_seed"]
        texts = (f"{name}={getattr(v, 'digest', v)!r}" for name, v in sorted(changed.items()))
        return _hash(";".join(texts))


def in_words(settings: Mapping[str, Any]) -> str:
    texts = {name: as_text(value) for name, value in settings.items()}
    short = (f"{name}={text[:57] + '...' if text[60:] else text}" for name, text in texts.items())
    return f"({', '.join(short) or 'the defaults'})"


@functools.lru_cache(4096)
def _first_seed(design_seed: int, cell_id: int) -> int:
    return _hash(f"{design_seed}/{cell_id}")


def _hash(text: str) -> int:
    return int.from_bytes(hashlib.sha256(text.encode()).digest()[:8]) >> 1


def _table(name: str, given: Any) -> dict[str, Any]:
    if not isinstance(given, Mapping):
        raise refuse(name, given, "must be a table of names and values")
    table = {str(key).strip().lower().replace("-", "_"): value for key, value in given.items()}
    if len(table) < len(given):
        raise refuse(name, list(given), "names one thing twice")
    return table


def _list(name: str, given: Any) -> list[Any]:
    is_graph = hasattr(given, "nodes")
    if isinstance(given, str | Mapping) or not isinstance(given, Iterable) or is_graph:
        raise refuse(name, given, "must be a list, as in [2, 8]")
    if not (items := list(given)):
        raise refuse(name, items, "is empty, so nothing would run")
    return items
