"""What a worker does: a batch of runs, for about a fixed time."""

from __future__ import annotations

import functools
import hashlib
import time
import traceback
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

import ca_mesa
from ca_mesa.domains import ParameterError
from ca_mesa.experiments.models import Model
from ca_mesa.experiments.user_code.kept import KeptClass
from ca_mesa.experiments.values import by_name, from_names, stored

if TYPE_CHECKING:
    from ca_mesa.experiments.design import Design

SECONDS_PER_BATCH = 0.1
_MODEL_SOURCES = ("compiled", "contagion", "herding", "learning", "networks")


class Job(NamedTuple):
    cell_id: int
    replicate: int
    run_seed: int
    settings: dict[str, Any]


@functools.cache
def source_digest() -> str:
    """Differs between two installations whose models could give other results."""
    root, digest = Path(ca_mesa.__file__).parent, hashlib.sha256(ca_mesa.__version__.encode())
    for name in _MODEL_SOURCES:
        for path in sorted((root / name).rglob("[!.]*.py"), key=Path.as_posix):
            digest.update(path.read_text(encoding="utf-8").encode())
    return digest.hexdigest()[:16]


@dataclass(frozen=True)
class Task:
    """What all of a sweep's jobs share."""

    model: Model
    history: list[str]
    history_at: NDArray[np.int64] | None
    text_columns: frozenset[str]
    outcome_columns: Mapping[str, str]
    code: Mapping[str, KeptClass]
    source: str = source_digest()


@dataclass
class Batch:
    """The results of the first ``n_tried`` of the jobs that a worker was given."""

    n_tried: int = 0
    seconds: float = 0.0
    rows: list[dict[str, Any]] = field(default_factory=list)
    histories: list[dict[str, Any]] = field(default_factory=list)
    failures: list[tuple[Job, str]] = field(default_factory=list)
    is_hopeless: bool = False  # the last failure would come again in run after run


def jobs_for(design: Design, numbers: Iterable[int]) -> Iterator[Job]:
    has_classes = bool(design.classes)
    for number in numbers:
        replicate, cell = divmod(int(number), design.n_cells)
        settings = by_name(design.settings(cell)) if has_classes else design.settings(cell)
        yield Job(int(design.cell_ids[cell]), replicate, design.run_seed(cell, replicate), settings)


def work(task: Task, jobs: list[Job]) -> Batch:
    """Stop when the time is up, so that long runs cannot pile up behind one worker."""
    if task.source != source_digest():
        reason = f"a worker's ca-mesa {ca_mesa.__version__} is not the code that started the sweep"
        return Batch(1, failures=[(jobs[0], reason)], is_hopeless=True)
    batch, start = Batch(), time.perf_counter()
    for job in jobs:
        try:
            _run(task, job, batch)
        except Exception as error:
            batch.failures.append((job, f"{type(error).__name__}: {error}{_place(error, task)}"))
            # The design has checked every setting, which leaves a class that does not compile.
            batch.is_hopeless = bool(task.code) and isinstance(error, ParameterError)
        batch.n_tried += 1
        batch.seconds = time.perf_counter() - start
        if batch.seconds > SECONDS_PER_BATCH or batch.is_hopeless:
            break
    return batch


def _place(error: Exception, task: Task) -> str:
    """The line of a user's class, if it came from one."""
    files = {f"{name}.py" for name in task.code}
    for frame in reversed(traceback.extract_tb(error.__traceback__)):
        if (file := Path(frame.filename)).parent.name == "code" and file.name in files:
            return f" (in code/{file.name}, line {frame.lineno}: {frame.line})"
    return ""


def _run(task: Task, job: Job, batch: Batch) -> None:
    settings = from_names(job.settings, task.code) if task.code else job.settings
    run = task.model.simulate(history=task.history or False, run_seed=job.run_seed, **settings)
    keys = {"cell": job.cell_id, "replicate": job.replicate}
    row, outcomes = stored(run.parameters, task.text_columns), run.outcomes
    row |= {column: outcomes.get(name) for name, column in task.outcome_columns.items()}
    if "shares" in task.outcome_columns and row["qualities"]:
        row["shares"] = run.shares.tolist()
    if task.history:
        arrays = run.history_arrays
        at = task.history_at
        kept = slice(None) if at is None else at[at <= len(arrays["round"])] - 1
        history = {name: arrays[name][kept] for name in ("round", *task.history)}
        batch.histories.append(keys | {"run_seed": job.run_seed} | history)
    batch.rows.append(keys | row)
