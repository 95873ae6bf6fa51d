"""Find what a folder holds of a design, and whether more may be added. This writes nothing."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ca_mesa.experiments import SweepError, folders, inputs
from ca_mesa.experiments.cells import in_words
from ca_mesa.experiments.design import Design
from ca_mesa.experiments.dispatch import run_jobs
from ca_mesa.experiments.folders import HISTORIES, MANIFEST, DamagedFile
from ca_mesa.experiments.jobs import Task, jobs_for, source_digest
from ca_mesa.experiments.numbering import KEYS, Numbering, has_history
from ca_mesa.experiments.pools import Pool
from ca_mesa.experiments.results import Results
from ca_mesa.experiments.user_code.kept import KeptClass
from ca_mesa.experiments.values import classes_in

_SAME_THROUGHOUT = ("model", "seed", "paired", "history_at")
_RUNS_REPEATED = 20
_TOLERANCE = 1e-9  # another machine's exponential may differ in its last digits


@dataclass
class Saved:
    """A run is done if its row is whole, and so is its history if it has one."""

    done: NDArray[np.bool_]
    history: list[str]  # the columns to keep
    manifest: dict[str, Any] = field(default_factory=dict)
    lacking: frozenset[str] = frozenset()  # measures that are newer than the folder
    damaged: list[Path] = field(default_factory=list)
    n_spare: int = 0  # rows and histories that are there twice, or without the other
    n_without_history: int = 0

    @property
    def is_whole(self) -> bool:
        return bool(self.done.all()) and not self.damaged and not self.n_spare


def survey(folder: Path, design: Design, code: Mapping[str, KeptClass]) -> Saved:
    """What can be kept, or an error if the folder is another sweep's."""
    numbering = Numbering(design.cell_ids, design.replicates)
    saved = Saved(numbering.no_runs(), design.history)
    if not (folder / MANIFEST).exists():
        return saved
    earlier = Results(folder)
    try:
        if not folders.parts_of(folder / HISTORIES) and not earlier.n_saved:
            return saved  # every run failed, so a corrected design may take its place
    except DamagedFile:
        pass
    saved.manifest = earlier.manifest
    wanted = design.recorded()
    if earlier.design.get("method") != design.method:
        raise _refusal(folder, "a sweep and a sensitivity analysis make different runs")
    for key in _SAME_THROUGHOUT:
        if (found := earlier.design.get(key)) != wanted.get(key):
            raise _refusal(folder, f"its {key} is {found}, not {wanted.get(key)}")
    with_history = _read_runs(folder, design, numbering, saved)
    _check_history_columns(earlier, design, saved)
    _read_histories(folder, numbering, saved, with_history)
    if saved.damaged and not saved.done.any():
        for key in ("fixed", "grid", "cases", "ranges"):
            if (earlier.design.get(key) or None) != (wanted[key] or None):
                raise _refusal(folder, f"it was started with another design, in its {key}")
    _check_code(folder, design, code, saved)
    if saved.done.all():
        saved.damaged += inputs.damaged(folder, saved.manifest, design.networks)
    return saved


def _read_runs(folder: Path, design: Design, numbering: Numbering, saved: Saved) -> Any:
    """Returns a flag for each run that should have a history."""
    with_history = numbering.no_runs()
    for part in folders.run_parts(folder):
        try:
            groups = [
                (_numbers(folder, numbering, rows), has_history(rows, design.history_at))
                for rows in folders.row_groups(part)
            ]
            with folders.opened(part) as file:
                names = set(file.schema_arrow.names)
        except DamagedFile:
            saved.damaged.append(part)
            continue
        for numbers, has_rounds in groups:
            saved.n_spare += int(saved.done[numbers].sum())
            saved.done[numbers], with_history[numbers] = True, has_rounds
        measures = design.model.outcomes
        saved.lacking = frozenset(n for n in measures if not {n, f"final_{n}"} & names)
    if not saved.done.any():
        saved.lacking = frozenset()
    return with_history & bool(design.history)


def _check_history_columns(earlier: Results, design: Design, saved: Saved) -> None:
    """``history = true`` means the measures that there were when the folder was started."""
    found = earlier.design["history"]
    if design.keeps_all_history:
        saved.history = [name for name in design.history if name not in saved.lacking]
    is_lost = design.keeps_all_history and found and not saved.done.any()
    if set(found) != set(saved.history) and not is_lost:
        raise _refusal(earlier.folder, f"its history is {found}, not {saved.history}")
    if not is_lost:
        saved.history = found


def _read_histories(folder: Path, numbering: Numbering, saved: Saved, with_history: Any) -> None:
    found = numbering.no_runs()
    for part in folders.parts_of(folder / HISTORIES):
        try:
            numbers = np.unique(_numbers(folder, numbering, folders.read_table(part)))
        except DamagedFile:
            saved.damaged.append(part)
            continue
        saved.n_spare += int((found[numbers] | ~saved.done[numbers]).sum())
        found[numbers] = True
    lost = with_history & ~found
    saved.n_without_history = int(lost.sum())
    saved.done &= ~lost


def _numbers(folder: Path, numbering: Numbering, rows: Any) -> NDArray[np.int64]:
    if not set(KEYS) <= set(rows.schema.names) or ((numbers := numbering.of(rows)) < 0).any():
        raise _refusal(folder, "some of its runs are not in this design")
    return numbers


def _check_code(folder: Path, design: Design, code: Mapping[str, KeptClass], saved: Saved) -> None:
    known = saved.manifest.get("code", {})
    doubtful = {n for n in code if n not in known or not inputs.is_unchanged(code[n], known[n])}
    for cell in _cells_done(design, saved) if doubtful else ():
        for name in doubtful & {cls.__name__ for cls in classes_in(design.settings(cell))}:
            if name in known:
                raise SweepError(
                    f"{name}, or a function or value that it uses, has changed since the runs in "
                    f"{folder} were made. Choose a new folder, or go back to what "
                    f"{folder / folders.CODE / name}.py holds."
                )
            raise SweepError(
                f"{folder} kept no source of {name}, which may have changed since. Its rows still "
                "open. Choose a new folder, or go on with the ca-mesa that started it."
            )


def check_same_results(folder: Path, design: Design, saved: Saved, task: Task, pool: Pool) -> None:
    """After an upgrade or an edit of ca-mesa itself, some saved runs must come out the same."""
    if not saved.done.any() or saved.manifest.get("source") == source_digest():
        return
    done, cells = saved.done.reshape(design.replicates, -1), _cells_done(design, saved)
    spread = np.random.default_rng(0).permutation(cells)[:_RUNS_REPEATED]
    numbers = [int(done[:, cell].argmax() * design.n_cells + cell) for cell in spread]
    numbering = Numbering(design.cell_ids, design.replicates)
    wanted = numbering.no_runs()
    wanted[numbers] = True
    earlier = {
        (row["cell"], row["replicate"]): row
        for part in folders.run_parts(folder)
        if part not in saved.damaged
        for rows in folders.row_groups(part)
        for row in numbering.take(rows, wanted).to_pylist()
    }
    made_by = f"ca-mesa {saved.manifest['versions']['ca-mesa']} started it from other code"
    for batch in run_jobs(pool, task, jobs_for(design, numbers), len(numbers)):
        for job, reason in batch.failures:
            raise _refusal(folder, f"{made_by}, and {in_words(job.settings)} now fails: {reason}")
        for row in batch.rows:
            old = earlier[row["cell"], row["replicate"]]
            for name in list(old)[list(old).index("run_seed") :]:
                if not _agree(old[name], new := row.get(name)):
                    difference = f"a run that gave {name}={old[name]} now gives {new}"
                    raise _refusal(folder, f"{made_by}, and {difference}")


def _agree(old: Any, new: Any) -> bool:
    if isinstance(old, float) and new is not None:
        return bool(np.isclose(old, new, _TOLERANCE, 1e-12, equal_nan=True))
    return bool(old == new)


def _cells_done(design: Design, saved: Saved) -> list[int]:
    return list(np.flatnonzero(saved.done.reshape(design.replicates, -1).any(axis=0)).tolist())


def _refusal(folder: Path, reason: str) -> SweepError:
    return SweepError(f"{folder} holds another sweep: {reason}. Choose a new folder.")
