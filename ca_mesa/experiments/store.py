"""Write a sweep's folder so that a crash at any moment loses or doubles no saved row.

Every file is written under a hidden name and then renamed. While a sweep runs, runs.parquet is a
folder of parts; at the end it becomes one file, in the design's order. Both read alike. A history
is saved before its run, and opening the store drops whichever is there without the other.
"""

import itertools
import json
import platform
import uuid
from collections.abc import Mapping
from importlib.metadata import version
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

import ca_mesa
from ca_mesa.experiments import columns, folders, inputs
from ca_mesa.experiments.design import Design
from ca_mesa.experiments.folders import FAILURES, FORMAT, HISTORIES, MANIFEST, NEXT_RUNS, RUNS
from ca_mesa.experiments.jobs import source_digest
from ca_mesa.experiments.numbering import KEYS, Numbering
from ca_mesa.experiments.resuming import Saved
from ca_mesa.experiments.user_code.kept import KeptClass
from ca_mesa.saving import UNFINISHED, write_whole

_OLD_RUNS = ".runs-old"
_ROWS_AT_ONCE = 50_000
_PACKAGES = ("mesa", "numba", "numpy", "pyarrow")


class Store:
    """Open it inside ``claimed``. It keeps what the survey found done, and nothing else."""

    def __init__(
        self, folder: Path, design: Design, code: Mapping[str, KeptClass], saved: Saved
    ) -> None:
        self.folder, self.design, self.runs = folder, design, folder / RUNS
        self._schema = columns.run_schema(design, saved.lacking)
        self._history_schema = columns.history_schema(design, saved.history)
        self._numbering = Numbering(design.cell_ids, design.replicates)
        self._part_numbers = itertools.count(1)
        self._write_manifest(code, saved)
        inputs.save(folder, design.networks, code.values())
        folders.remove(folder / FAILURES)
        self._keep_histories(saved)
        self._has_older_rows = saved.manifest.get("source") != source_digest()
        self._keep_runs(saved)
        self._has_older_rows = False

    def save(self, rows: list[dict[str, Any]], histories: list[dict[str, Any]]) -> None:
        name = f"part-{next(self._part_numbers):06}-{uuid.uuid4().hex[:8]}.parquet"
        if histories:
            table = columns.history_table(histories, self._history_schema)
            folders.write_table(self.folder / HISTORIES / name, table)
        folders.write_table(self.runs / name, pa.Table.from_pylist(rows, self._schema))

    def finish(self) -> None:
        parts, every_run = folders.parts_of(self.runs), ~self._numbering.no_runs()
        write_whole(self.folder / NEXT_RUNS, lambda new: self._merge(parts, every_run, new))
        settle(self.folder)

    def _write_manifest(self, code: Mapping[str, KeptClass], saved: Saved) -> None:
        versions = {"ca-mesa": ca_mesa.__version__, "python": platform.python_version()}
        versions |= {name: version(name) for name in _PACKAGES}
        earlier = saved.manifest if saved.done.any() else {}
        manifest = {
            "format_version": FORMAT,
            "design": self.design.recorded() | {"history": saved.history},
            "n_runs": len(self.design),
            "versions": versions,
            "started_with": earlier.get("started_with", earlier.get("versions", versions)),
            "source": source_digest(),
            "code": inputs.described(code.values()),
        }
        folders.write_text(self.folder / MANIFEST, json.dumps(manifest, indent=1))

    def _keep_histories(self, saved: Saved) -> None:
        wanted = saved.done.copy()
        for hidden in self.folder.glob(f"{HISTORIES}/.*"):
            folders.remove(hidden)
        for part in folders.parts_of(self.folder / HISTORIES):
            if part in saved.damaged:
                part.unlink()
                continue
            keys, wanted_here = folders.read_table(part, KEYS), wanted.copy()
            n_kept = len(self._numbering.take(keys, wanted))
            if not n_kept and (len(keys) or not saved.done.any()):
                part.unlink()
            elif n_kept < len(keys):
                kept = self._numbering.take(folders.read_table(part), wanted_here)
                folders.write_table(part, kept)

    def _keep_runs(self, saved: Saved) -> None:
        parts = [part for part in folders.run_parts(self.folder) if part not in saved.damaged]
        (unfinished := self.folder / UNFINISHED).mkdir()
        wanted = saved.done.copy()
        write_whole(unfinished / "earlier.parquet", lambda new: self._merge(parts, wanted, new))
        unfinished.rename(self.folder / NEXT_RUNS)
        settle(self.folder)

    def _merge(self, parts: list[Path], wanted: NDArray[np.bool_], target: Path) -> None:
        """Sort a window of runs at a time, so that memory stays flat."""
        groups = [
            (part, group, numbers.min(), numbers.max())
            for part in parts
            for group, keys in enumerate(folders.row_groups(part, KEYS))
            if len(numbers := self._numbering.of(keys))
        ]
        with folders.table_writer(target, self._schema) as writer:
            for first in range(0, len(self.design), _ROWS_AT_ONCE):
                end, pieces = first + _ROWS_AT_ONCE, [self._schema.empty_table()]
                in_window = self._numbering.no_runs()
                in_window[first:end] = wanted[first:end]
                for part, group, least, most in groups:
                    if least < end and most >= first:
                        with folders.opened(part) as file:
                            rows = file.read_row_group(group, use_threads=False)
                        pieces.append(self._conformed(self._numbering.take(rows, in_window)))
                window = pa.concat_tables(pieces)
                if len(window) or not first:
                    writer.write_table(window.take(np.argsort(self._numbering.of(window))))

    def _conformed(self, rows: Any) -> Any:
        """A wider design, or a newer ca-mesa, may have other parameters than earlier rows."""
        if rows.schema.equals(self._schema) and not self._has_older_rows:
            return rows
        cells = self._numbering.of(rows) % self.design.n_cells
        return columns.conformed(rows, cells, self.design, self._schema)


def settle(folder: Path) -> None:
    """Put the next runs in place. A file cannot replace a folder in one step, so this can pick
    up from any point."""
    following, old = folder / NEXT_RUNS, folder / _OLD_RUNS
    if following.exists():
        if (folder / RUNS).exists():
            folders.remove(old)
            (folder / RUNS).rename(old)
        following.rename(folder / RUNS)
    for leftover in (old, *folder.glob(f"{UNFINISHED}*")):
        folders.remove(leftover)
