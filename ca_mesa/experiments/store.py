"""Write a sweep's folder so that a crash at any moment loses or doubles no saved row.

Every file is written under a hidden name and then renamed. While a sweep runs, runs.parquet is a
folder of parts; at the end it becomes one file, in the design's order. Both read alike.
"""

import contextlib
import json
import os
import platform
import shutil
import uuid
from collections.abc import Callable, Iterator
from importlib.metadata import version
from pathlib import Path
from typing import Any

import filelock
import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from numpy.typing import NDArray

import ca_mesa
from ca_mesa.experiments import SweepError, columns
from ca_mesa.experiments.design import Design
from ca_mesa.experiments.results import (
    FAILURES,
    FORMAT,
    HISTORIES,
    MANIFEST,
    NETWORKS,
    NEXT_RUNS,
    RUNS,
    Results,
)

_LOCK, _UNFINISHED, _OLD_RUNS = ".lock", ".unfinished", ".runs-old"
_ROWS_AT_ONCE = 50_000
_LITTER = {_LOCK, _UNFINISHED, ".DS_Store", "Thumbs.db", "desktop.ini"}
_SAME_THROUGHOUT = ("model", "seed", "paired", "history", "history_at")


@contextlib.contextmanager
def claimed(folder: Path, marker: str) -> Iterator[None]:
    """Hold a folder that is new, empty, or has the marker file of work of our own kind."""
    if folder.exists() and not folder.is_dir():
        raise SweepError(f"{folder} is a file, not a folder")
    names = {path.name for path in folder.glob("*")} - _LITTER
    if names and marker not in names:
        raise SweepError(f"{folder} holds other work, such as {min(names)}; choose a new folder")
    folder.mkdir(parents=True, exist_ok=True)
    try:
        lock = filelock.FileLock(folder / _LOCK).acquire(blocking=False)
    except filelock.Timeout:
        raise SweepError(f"another sweep is writing to {folder}") from None
    with lock:
        yield


def write_whole(path: Path, write: Callable[[Path], Any]) -> None:
    unfinished = path.with_name(_UNFINISHED)
    try:
        write(unfinished)
        with unfinished.open("ab") as file:
            os.fsync(file.fileno())
        unfinished.replace(path)
    finally:
        _remove(unfinished)


class Store:
    """Open it inside ``claimed``. ``done`` has a flag for each run of the design."""

    def __init__(self, folder: Path, design: Design) -> None:
        self.folder, self.design, self.runs = folder, design, folder / RUNS
        self.schema = columns.run_schema(design)
        self.done = np.zeros(len(design), bool)
        self._cell_order = np.argsort(design.cell_ids)
        self._sorted_ids = design.cell_ids[self._cell_order]
        if (folder / MANIFEST).exists():
            self._resume(Results(folder))
        if not self.done.all():
            self._prepare()

    def save(self, rows: list[dict[str, Any]], histories: list[dict[str, Any]]) -> None:
        """Histories show only once their runs do, so neither is ever there without the other."""
        name = f"part-{uuid.uuid4().hex}.parquet"
        waiting = self.folder / HISTORIES / f".{name}"
        if histories:
            _write(waiting, columns.history_table(histories, columns.history_schema(self.design)))
        try:
            _write(self.runs / name, pa.Table.from_pylist(rows, self.schema))
        finally:
            self._settle(waiting)

    def finish(self) -> None:
        if self.runs.is_dir():
            write_whole(self.folder / NEXT_RUNS, self._merge)
            self._swap()

    def _resume(self, earlier: Results) -> None:
        wanted = json.loads(json.dumps(self.design.as_dict(), default=str))
        for key in _SAME_THROUGHOUT:
            if earlier.design.get(key) != wanted[key]:
                raise self._refusal(f"its {key} is {earlier.design.get(key)}, not {wanted[key]}")
        self._swap()
        for waiting in self.folder.glob(f"{HISTORIES}/.part-*"):
            self._settle(waiting)
        for _, _, numbers in self._row_groups():
            self.done[numbers] = True
        if not self.done.any() and earlier.design != wanted:
            raise self._refusal("it was started with another design")
        if self.done.all():
            return
        if (started_by := earlier.manifest["versions"]["ca-mesa"]) != ca_mesa.__version__:
            raise self._refusal(f"ca-mesa {started_by} started it, and versions may differ")
        if any(not pq.read_schema(path).equals(self.schema) for path in self._parts()[:1]):
            raise self._refusal("its columns have other types")

    def _prepare(self) -> None:
        packages = ("mesa", "numba", "numpy", "pyarrow")
        manifest = {
            "format_version": FORMAT,
            "design": self.design.as_dict(),
            "n_runs": len(self.design),
            "versions": {"ca-mesa": ca_mesa.__version__, "python": platform.python_version()}
            | {name: version(name) for name in packages},
        }
        text = json.dumps(manifest, indent=1, default=str)
        write_whole(self.folder / MANIFEST, lambda path: path.write_text(text, encoding="utf-8"))
        _remove(self.folder / FAILURES)
        for network in self.design.networks:
            path = self.folder / NETWORKS / f"{network.digest}.parquet"
            _write(path, columns.network_table(network))
        if self.runs.is_file():
            unfinished = self.folder / _UNFINISHED
            unfinished.mkdir()
            write_whole(unfinished / "earlier.parquet", lambda to: shutil.copyfile(self.runs, to))
            unfinished.rename(self.folder / NEXT_RUNS)
            self._swap()
        _write(self.runs / "columns.parquet", self.schema.empty_table())

    def _swap(self) -> None:
        """A file cannot replace a folder in one step, so this can pick up from any point."""
        following, old = self.folder / NEXT_RUNS, self.folder / _OLD_RUNS
        if following.exists():
            if self.runs.exists():
                self.runs.rename(old)
            following.rename(self.runs)
        _remove(old)
        _remove(self.folder / _UNFINISHED)

    def _settle(self, waiting: Path) -> None:
        name = waiting.name.removeprefix(".")
        if waiting.exists() and (self.runs / name).exists():
            waiting.rename(waiting.with_name(name))
        _remove(waiting)

    def _parts(self) -> list[Path]:
        return [self.runs] if self.runs.is_file() else sorted(self.runs.glob("[!.]*.parquet"))

    def _row_groups(self) -> Iterator[tuple[Path, int, NDArray[np.int64]]]:
        for path in self._parts():
            try:
                with pq.ParquetFile(path) as file:
                    for group in range(file.num_row_groups):
                        keys = file.read_row_group(group, ["cell", "replicate"], use_threads=False)
                        if len(keys):
                            yield path, group, self._numbers(keys)
            except pa.ArrowException as error:
                raise SweepError(
                    f"{path} is damaged; remove it to redo its runs: {error}"
                ) from None

    def _numbers(self, rows: Any) -> NDArray[np.int64]:
        """Each row's place in the design."""
        cells, replicates = rows["cell"].to_numpy(), rows["replicate"].to_numpy()
        at = np.searchsorted(self._sorted_ids, cells) % self.design.n_cells
        if (self._sorted_ids[at] != cells).any() or (replicates >= self.design.replicates).any():
            raise self._refusal("some of its runs are not in this design")
        return replicates * self.design.n_cells + self._cell_order[at]  # type: ignore[no-any-return]

    def _merge(self, target: Path) -> None:
        """Sort a window of runs at a time, so that memory stays flat."""
        groups = [(path, g, n.min(), n.max()) for path, g, n in self._row_groups()]
        with pq.ParquetWriter(target, self.schema, compression="zstd") as writer:
            for first in range(0, len(self.design), _ROWS_AT_ONCE):
                end, pieces = first + _ROWS_AT_ONCE, [self.schema.empty_table()]
                for path, group, least, most in groups:
                    if least < end and most >= first:
                        with pq.ParquetFile(path) as file:
                            rows = file.read_row_group(group, use_threads=False)
                        numbers = self._numbers(rows)
                        pieces.append(rows.filter((first <= numbers) & (numbers < end)))
                if len(window := pa.concat_tables(pieces)):
                    writer.write_table(window.take(np.argsort(self._numbers(window))))

    def _refusal(self, reason: str) -> SweepError:
        return SweepError(f"{self.folder} holds another sweep: {reason}. Choose a new folder.")


def _write(path: Path, table: Any) -> None:
    path.parent.mkdir(exist_ok=True)
    write_whole(path, lambda unfinished: pq.write_table(table, unfinished, compression="zstd"))


def _remove(path: Path) -> None:
    if path.is_dir():
        shutil.rmtree(path)
    else:
        path.unlink(missing_ok=True)
