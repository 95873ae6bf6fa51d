"""Which runs to make, and the seed of each."""

from __future__ import annotations

import functools
import json
import math
import tomllib
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from ca_mesa.domains import OneOf, ParameterError, Whole, check_names, refuse
from ca_mesa.experiments.cells import cell_id, copy_id, first_seed, in_words
from ca_mesa.experiments.entries import ValueReader, as_list, as_table, cases_in
from ca_mesa.experiments.models import MODELS, Model
from ca_mesa.experiments.ranges import Range
from ca_mesa.experiments.values import HOLDS_CLASSES, class_text, classes_in
from ca_mesa.herding.library import LIBRARY
from ca_mesa.networks.network import Network
from ca_mesa.parameters import SEED, SEED_BITS, Settings, declarations
from ca_mesa.tables import TextFile

MAX_RUNS = 10_000_000
_OPTIONS = ("model", "seed", "replicates", "samples", "paired", "history", "history_at")
_KEYS = (*_OPTIONS, "fixed", "grid", "cases", "ranges")


class Design:
    """Every case, crossed with every point of the grid and every sample of the ranges.

    A *cell* is one such setting. Runs are numbered through all cells, replicate by replicate.

    Args:
        model: ``"herding"``, ``"learning"`` or ``"contagion"``.
        seed: Every run's seed follows from it.
        replicates: Runs per cell.
        paired: All cells share each replicate's seed.
        history: Keep every round's measures, or the named ones.
        history_at: Keep them for these rounds alone.
        fixed: Parameters for every run.
        grid: A list of values for each parameter.
        cases: Whole settings, as dicts or as the rows of a DataFrame.
        ranges: For each parameter ``[low, high]``, ``{"log": [low, high]}`` or
            ``{"among": values}``.
        samples: How many points to spread over the ranges.

    >>> design = Design(replicates=10, grid={"k": [2, 8]}, ranges={"p_high": [0.8, 0.9]}, samples=4)
    >>> design.n_cells, len(design)
    (8, 80)
    """

    method: str | None = None  # how the ranges are sampled, if not evenly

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
        cases: Any = None,
        ranges: Mapping[str, Any] | None = None,
        samples: int | None = None,
        _folder: Path = Path(),
    ) -> None:
        if not isinstance(model, Model):
            model = MODELS[OneOf(tuple(MODELS)).clean("model", str(model).strip().lower())]
        self.model = model
        self.seed = SEED.clean("seed", seed)
        self.replicates = Whole(1, MAX_RUNS).clean("replicates", replicates)
        if not isinstance(paired, bool):
            raise refuse("paired", paired, "must be true or false")
        self.paired, self.keeps_all_history = paired, history is True
        self.history, self.history_at = self._history(history, history_at)
        reader = ValueReader(declarations(model.parameters), _folder)
        self.fixed = reader.settings("fixed", {} if fixed is None else fixed)
        axes = as_table("grid", {} if grid is None else grid, reader.declared)
        self.grid = {name: reader.values(f"grid.{name}", name, axes[name]) for name in axes}
        self._cases_may_repeat = hasattr(cases, "columns")
        listed = cases_in(cases) if self._cases_may_repeat else [{}] if cases is None else cases
        self.cases = [reader.settings("a case", case) for case in as_list("cases", listed)]
        self.ranges, self.samples = self._ranges(ranges, samples, reader)
        self.files = list(dict.fromkeys(reader.files))
        self._check_overlaps()
        self.n_cells = self.n_groups * self.n_points
        if len(self) > MAX_RUNS:
            raise ParameterError(f"the design has {len(self):,} runs; the limit is {MAX_RUNS:,}")
        self.classes = self._classes()
        self.kinds = {name: d.domain.kind for name, d in reader.declared.items()}  # of the columns
        self.outcomes = dict(model.outcomes)
        self.cell_ids = self._check_cells()

    @classmethod
    def of(cls, given: Design | Mapping[str, Any] | str | Path) -> Self:
        """From a TOML file, or a dict of the same form."""
        if isinstance(given, cls):
            return given
        if isinstance(given, Design):
            given = given.as_dict() | {"model": given.model}
        if isinstance(given, Mapping):
            check_names(given, _KEYS, "key")
            return cls(**given)
        path = Path(given).expanduser()
        file = TextFile.read(path)
        try:
            table = as_table("the design", tomllib.loads(file.text), _KEYS)
            check_names(table, _KEYS, "key")
            if not table:
                raise ParameterError("it is empty")
            return cls(**table, _folder=path.parent)
        except tomllib.TOMLDecodeError as error:
            hint = "Text needs straight quotes, decimals a point, and a Windows path single quotes"
            raise file.error(f"not valid TOML: {error}. {hint}.") from None
        except ParameterError as error:
            raise file.error(str(error)) from None

    def __len__(self) -> int:
        return self.n_cells * self.replicates

    def __repr__(self) -> str:
        return f"<Design of {len(self):,} {self.model.name} runs in {self.n_cells:,} cells>"

    @property
    def n_groups(self) -> int:
        """The cases times the points of the grid. Each has all the samples."""
        return len(self.cases) * math.prod(map(len, self.grid.values()))

    @property
    def n_points(self) -> int:
        return self.samples or 1

    def settings(self, cell: int) -> dict[str, Any]:
        """The parameters that the design gives to a cell, by its number."""
        group, sample = divmod(cell, self.n_points)
        positions = self._positions[sample].tolist() if self.ranges else []
        pairs = zip(sorted(self.ranges), positions, strict=True)
        return self.group_settings(group) | {name: self.ranges[name].at(u) for name, u in pairs}

    def group_settings(self, group: int) -> dict[str, Any]:
        point = {}
        for name, values in reversed(self.grid.items()):
            group, position = divmod(group, len(values))
            point[name] = values[position]
        return self.fixed | self.cases[group] | dict(reversed(point.items()))

    def checked(self, cell: int) -> Settings:
        settings = self.settings(cell)
        try:
            return self.model.parameters.checked(**settings, run_seed=0)
        except ParameterError as error:
            if error.field in _KEYS:
                advice = "put it at the top of the design"
                raise ParameterError(f"{error.field} does not belong here: {advice}") from None
            raise error.with_context(before=f"cannot run {in_words(settings)}: ") from None

    def run_seed(self, cell: int, replicate: int) -> int:
        """Draws are hashed, so neighbouring seeds give unrelated runs."""
        return (first_seed(self.seed, self._seed_key(cell)) + replicate) % (1 << SEED_BITS)

    def values_of(self, name: str) -> list[Any]:
        """Every value that the design lists for one parameter."""
        elsewhere = (settings[name] for settings in (self.fixed, *self.cases) if name in settings)
        ranged = self.ranges[name].values if name in self.ranges else ()
        return [*self.grid.get(name, ()), *ranged, *elsewhere]

    @property
    def networks(self) -> set[Network]:
        return {value for value in self.values_of("network") if isinstance(value, Network)}

    def as_dict(self) -> dict[str, Any]:
        """Keywords that make the same design."""
        ranges = {name: one.as_given() for name, one in self.ranges.items()}
        return {key: getattr(self, key) for key in _KEYS} | {
            "model": self.model.name,
            "history": self.history or False,
            "ranges": ranges,
        }

    def recorded(self) -> dict[str, Any]:
        """The same as a manifest has it."""
        given = self.as_dict() | {"history": self.history, "method": self.method}
        return dict(json.loads(json.dumps(_as_recorded(given), default=str)))

    def _seed_key(self, cell: int) -> int:
        return 0 if self.paired else int(self.cell_ids[cell])

    @functools.cached_property
    def _positions(self) -> NDArray[np.float64]:
        """A row per point. A longer Sobol sequence starts with the shorter one."""
        from scipy.stats import qmc

        sequence = qmc.Sobol(len(self.ranges), seed=self.seed)
        return np.asarray(sequence.random_base2((self.n_points - 1).bit_length()))

    def _ranges(
        self, given: Any, samples: Any, reader: ValueReader
    ) -> tuple[dict[str, Range], Any]:
        table = as_table("ranges", {} if given is None else given, reader.declared)
        if not table:
            if samples is not None:
                raise refuse("samples", samples, "needs [ranges] to draw from")
            return {}, None
        declared = self.model.parameters.declared(self.group_settings(0))
        ranges = {}
        for name, ends in table.items():
            reader.value(name, None)
            if name not in _KEYS:
                check_names([name], declared)
            if name not in declared:
                raise ParameterError(
                    f"{name} does not belong here: put it at the top of the design"
                )
            ranges[name] = Range.read(name, ends, declared[name].domain.kind, reader)
        if samples is None:
            raise ParameterError("[ranges] needs samples at the top of the design, such as 256")
        return ranges, Whole(1, MAX_RUNS).clean("samples", samples)

    def _history(self, columns: Any, rounds: Any) -> tuple[list[str], list[int] | None]:
        if isinstance(columns, bool):
            columns = list(self.model.histories) if columns else []
        else:
            columns = [columns] if isinstance(columns, str) else as_list("history", columns)
        check_names(columns, self.model.histories, "history column")
        if columns == ["round"]:
            raise refuse("history", columns, "must name a measure; the round is always kept")
        columns = [name for name in self.model.histories if name in columns and name != "round"]
        if rounds is None:
            return columns, None
        if not columns:
            raise ParameterError("history_at needs history to name the columns to keep")
        rounds = as_list("history_at", rounds)
        return columns, sorted({Whole(1, 10**9).clean("history_at", n) for n in rounds})

    def _check_overlaps(self) -> None:
        names = set(self.fixed).union(*self.cases)
        for where, table in (("grid", self.grid), ("ranges", self.ranges)):
            if twice := table.keys() & names:
                reason = f"is in the {where}, so it cannot be set elsewhere too"
                raise ParameterError(f"{min(twice)} {reason}")
            names |= table.keys()

    def _classes(self) -> list[type]:
        settings = ({name: value} for name in HOLDS_CLASSES for value in self.values_of(name))
        classes = list(dict.fromkeys(cls for one in settings for cls in classes_in(one)))
        counts = Counter(cls.__name__.casefold() for cls in classes)
        for name in (cls.__name__ for cls in classes):
            if counts[name.casefold()] > 1 or name in LIBRARY:
                raise ParameterError(f"two different classes are named {name}; rename one")
        return classes

    def _check_cells(self) -> NDArray[np.int64]:
        ids, seen = np.empty(self.n_cells, np.int64), Counter[int]()
        for cell in range(self.n_cells):
            self._note_columns(parameters := self.checked(cell))
            key = cell_id(parameters, cell % self.n_points if self.ranges else None)
            if seen[key] and not self._cases_may_repeat:
                twice = in_words(self.settings(cell))
                raise ParameterError(
                    f"the design holds {twice} twice; use replicates to repeat runs"
                )
            ids[cell] = copy_id(key, seen[key])
            seen[key] += 1
        return ids

    def _note_columns(self, parameters: Settings) -> None:
        """A class brings its parameters, a mix its outcomes, and a list needs a column of text."""
        values = parameters.as_dict()
        if values.keys() - declarations(self.model.parameters).keys():
            for name, declared in self.model.parameters.declared(values).items():
                if name in ("cell", "replicate"):
                    raise ParameterError(f"a sweep has a column {name}; rename that parameter")
                kinds = {self.kinds.setdefault(name, declared.domain.kind), declared.domain.kind}
                if len(kinds) > 1:
                    self.kinds[name] = float if kinds == {int, float} else str
        self.kinds |= {name: str for name, value in values.items() if type(value) is tuple}
        self.outcomes |= getattr(parameters, "kind_columns", {})
        if values.get("qualities"):  # only then is an object the same in every run
            self.outcomes["shares"] = list


def _as_recorded(value: Any, name: str = "") -> Any:
    if type(value) is dict:
        return {
            str(key): _as_recorded(item, name if name in HOLDS_CLASSES else key)
            for key, item in value.items()
        }
    if type(value) is list:
        return [_as_recorded(item, name) for item in value]
    return class_text(value) if name in HOLDS_CLASSES else value
