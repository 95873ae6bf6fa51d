"""Read a sweep's folder, finished or not. Nothing here runs the code that a folder keeps."""

from __future__ import annotations

import ast
import functools
import json
import textwrap
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from ca_mesa.display import as_html
from ca_mesa.domains import check_names, refuse, without_ignored
from ca_mesa.experiments import SweepError, folders, inputs
from ca_mesa.experiments.exports import write_csv
from ca_mesa.experiments.folders import FORMAT, HISTORIES, HOW_TO_MEND, MANIFEST, RUNS
from ca_mesa.experiments.models import MODELS, Model
from ca_mesa.experiments.numbering import KEYS, Numbering, has_history
from ca_mesa.parameters import declarations

_IN_EVERY_DESIGN = {"model", "seed", "replicates", "history", "history_at", "grid", "cases"}


class Results:
    """What a sweep saved.

    Args:
        folder: The ``out`` of a sweep, which may still be running.

    Attributes:
        runs: A DataFrame with a row per run.
        design: The design, as a dict.
        manifest: The design with the versions that ran it.

    >>> import tempfile
    >>> from ca_mesa import simulate, sweep
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     _ = sweep({"grid": {"k": [2, 8]}}, folder, workers=1, progress=False)
    ...     results = Results(folder)
    ...     print(simulate(**results.parameters(1)).rounds == results.runs["rounds"][1])
    True
    """

    def __init__(self, folder: str | Path) -> None:
        self.folder = folders.as_folder(folder)
        self.manifest = _read_manifest(self.folder)
        self.design: dict[str, Any] = self.manifest["design"]

    def __repr__(self) -> str:
        runs = f"{self.manifest['n_runs']:,} {self.design['model']} runs"
        return f"<Results of a design of {runs}, in {self.folder}>"

    def _repr_html_(self) -> str:
        saved = f"{self.n_saved:,} of {self.manifest['n_runs']:,} {self.design['model']} runs"
        given = {key: value for key, value in self.design.items() if value and key != "model"}
        design = {key: textwrap.shorten(str(value), 300) for key, value in given.items()}
        return as_html(f"{saved} are in {self.folder}.", design)

    @functools.cached_property
    def runs(self) -> pd.DataFrame:
        return self.read()

    @property
    def model(self) -> Model:
        if self.design["model"] not in MODELS:
            raise SweepError(f"{self.folder} was made by {self.design['model']!r}, a custom model")
        return MODELS[self.design["model"]]

    @property
    def columns(self) -> list[str]:
        """The names of the columns of ``runs``, without reading it."""
        with folders.opened(self._parts()[0]) as file:
            return list(file.schema_arrow.names)

    @property
    def n_saved(self) -> int:
        """How many runs are there so far. ``manifest["n_runs"]`` is how many the design has."""
        return sum(map(_count_rows, self._parts()))

    def read(self, columns: list[str] | None = None) -> pd.DataFrame:
        """``runs`` as it now stands on disk, or only the named ``columns`` of it."""
        check_names(columns or (), self.columns, "column")
        return self._table(columns).to_pandas()

    def histories(self, row: int | None = None) -> pd.DataFrame:
        """A row per run and round, or those of one ``row`` of runs. Join on cell and replicate."""
        table = pa.concat_tables(self._histories(row)).to_pandas()
        return table.sort_values([*KEYS, "round"], ignore_index=True)

    def history_pieces(self) -> Iterator[pd.DataFrame]:
        """The histories in no set order, a few megabytes at a time."""
        return (piece.to_pandas() for piece in self._histories() if len(piece))

    def parameters(self, row: int | Mapping[str, Any] | pd.Series) -> dict[str, Any]:
        """Keywords that replay a ``row`` of runs, in ``simulate`` or in the Mesa model.

        A class of your own comes as the name of its file in the folder. Only the replay runs it.
        """
        values = self._row(int(row)) if isinstance(row, int | np.integer) else row
        declared, columns = declarations(self.model.parameters), self.columns
        settings: dict[str, Any] = {}
        for name in ["run_seed", *columns[: columns.index("replicate")]]:
            if name not in values:
                continue
            value = None if pd.isna(values[name]) else values[name]
            if name in declared:
                settings[name] = inputs.restored(self.folder, self.manifest, declared[name], value)
            elif isinstance(value, str):  # a class's own parameter, with a value for each chooser
                settings[name] = ast.literal_eval(value)
            elif value is not None:
                settings[name] = value.item() if isinstance(value, np.generic) else value
        if self.manifest.get("code"):  # checking them would run it
            return settings
        checked = self.model.parameters.checked  # 0.1.0 took some settings that it ignored
        return checked(**without_ignored(checked, settings)).changed()

    def export(self, path: str | Path | None = None, histories: str | Path | None = None) -> None:
        """Write CSV, a piece at a time. The two files join on ``cell`` and ``replicate``.

        Args:
            path: The file for the runs.
            histories: The file for the histories. A list of shares takes a column for each.
        """
        if path is None and histories is None:
            raise refuse("path", path, "must name a file, unless histories does")
        targets = [folders.as_folder(one).resolve() for one in (path, histories) if one is not None]
        for target in targets:
            if target.suffix.lower() != ".csv":
                raise refuse("path", target.name, "must end in .csv")
        if len(set(targets)) < len(targets):
            raise refuse("histories", str(histories), "must not be the file for the runs")
        if histories is not None:
            write_csv(histories, self._histories)
        if path is not None:
            write_csv(path, self._row_groups)

    def _parts(self) -> list[Path]:
        if not (parts := folders.run_parts(self.folder)):
            raise folders.DamagedFile(self.folder / RUNS)
        return parts

    def _row_groups(self) -> Iterator[Any]:
        return (group for part in self._parts() for group in folders.row_groups(part))

    def _table(self, columns: list[str] | None) -> Any:
        return pa.concat_tables(folders.read_table(part, columns) for part in self._parts())

    def _row(self, row: int) -> dict[str, Any]:
        if "runs" in vars(self) and row in self.runs.index:  # a running sweep moves rows on disk
            return dict(self.runs.loc[row])
        left = row
        for group in self._row_groups() if row >= 0 else ():
            if left < len(group):
                return dict(group.slice(left, 1).to_pylist()[0])
            left -= len(group)
        raise SweepError(f"there is no row {row}: {self.folder} has {self.n_saved:,}, from 0")

    def _histories(self, row: int | None = None) -> Iterator[Any]:
        """Each saved run's once, or an error. They are saved first, so there may be more."""
        if not self.design["history"]:
            raise SweepError(f"{self.folder} has no histories: set history = true in the design")
        names = [name for name in (*KEYS, "rounds") if name in self.columns]
        if row is None:
            runs = self._table(names)
        else:
            values = self._row(row)
            runs = pa.table({name: [int(values[name])] for name in names})
        if not len(runs):
            raise SweepError(f"{self.folder} holds no runs yet")
        cells, replicates = (runs[key].to_numpy() for key in KEYS)
        numbering = Numbering(np.unique(cells), replicates.max() + 1)
        numbers, wanted = numbering.of(runs), numbering.no_runs()
        wanted[numbers] = True
        if not (parts := folders.parts_of(self.folder / HISTORIES)):
            raise folders.DamagedFile(self.folder / HISTORIES)
        for part in parts:
            if row is None or part == parts[0] or _holds(part, numbering, wanted):
                yield numbering.take(folders.read_table(part), wanted)
        if n_lost := (wanted[numbers] & has_history(runs, self.design["history_at"])).sum():
            lost = f"a part of {self.folder / HISTORIES} is missing, with {n_lost:,} of the runs"
            raise SweepError(f"{lost}; {HOW_TO_MEND}")


def _read_manifest(folder: Path) -> dict[str, Any]:
    path = folder / MANIFEST
    try:
        manifest = json.loads(path.read_text(encoding="utf-8"))
        if (found := manifest["format_version"]) != FORMAT:
            raise SweepError(f"{folder} has format {found}, which needs a newer ca-mesa")
        if manifest["design"].keys() >= _IN_EVERY_DESIGN and manifest["n_runs"]:
            return dict(manifest)
    except (FileNotFoundError, NotADirectoryError, ValueError, LookupError, TypeError):
        pass
    state = "damaged or foreign" if path.exists() else "missing"
    advice = f" Put a copy back; pandas reads {RUNS} without it." * (folder / RUNS).exists()
    raise SweepError(f"{folder} holds no sweep that can be read: {MANIFEST} is {state}.{advice}")


def _count_rows(part: Path) -> int:
    with folders.opened(part) as file:
        return int(file.metadata.num_rows)


def _holds(part: Path, numbering: Numbering, wanted: Any) -> bool:
    return bool(len(numbering.take(folders.read_table(part, KEYS), wanted.copy())))
