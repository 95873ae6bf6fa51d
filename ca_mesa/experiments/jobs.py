"""What a worker does: a batch of runs, for about a fixed time."""

import functools
import time
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

import ca_mesa
from ca_mesa.domains import as_text
from ca_mesa.experiments.models import Model

SECONDS_PER_BATCH = 0.1


class Job(NamedTuple):
    cell_id: int
    replicate: int
    run_seed: int
    settings: dict[str, Any]


@dataclass(frozen=True)
class Task:
    """What all of a sweep's jobs share."""

    model: Model
    history: list[str]
    history_at: NDArray[np.int64] | None
    text_columns: frozenset[str]
    version: str = ca_mesa.__version__


@dataclass
class Harvest:
    """The results of a batch's first ``n_tried`` jobs."""

    n_tried: int = 0
    seconds: float = 0.0
    rows: list[dict[str, Any]] = field(default_factory=list)
    histories: list[dict[str, Any]] = field(default_factory=list)
    failures: list[tuple[Job, str]] = field(default_factory=list)


def work(task: Task, jobs: list[Job]) -> Harvest:
    """Stop when the time is up, so that long runs cannot pile up behind one worker."""
    harvest, start = Harvest(), time.perf_counter()
    for job in jobs:
        try:
            _run(task, job, harvest)
        except Exception as error:
            harvest.failures.append((job, f"{type(error).__name__}: {error}"))
        harvest.n_tried += 1
        harvest.seconds = time.perf_counter() - start
        if harvest.seconds > SECONDS_PER_BATCH:
            break
    return harvest


def _as_text(value: Any) -> str:
    return _list_as_text(value) if type(value) is tuple else as_text(value)


_list_as_text = functools.lru_cache(16)(as_text)  # a long one takes as long as a run to write


def outcome_column(name: str, parameters: Any) -> str:
    return f"final_{name}" if name in parameters else name


def _run(task: Task, job: Job, harvest: Harvest) -> None:
    if task.version != ca_mesa.__version__:
        raise RuntimeError(f"this worker has ca-mesa {ca_mesa.__version__}, not {task.version}")
    run = task.model.simulate(history=task.history or False, run_seed=job.run_seed, **job.settings)
    keys = {"cell": job.cell_id, "replicate": job.replicate}
    row, outcomes = run.parameters.as_dict(), run.outcomes
    for name in task.text_columns:
        row[name] = None if row[name] is None else _as_text(row[name])
    row |= {outcome_column(name, row): outcomes[name] for name in task.model.outcomes}
    if task.history:
        arrays = run.history_arrays
        at = task.history_at
        kept = slice(None) if at is None else at[at <= len(arrays["round"])] - 1
        history = {name: arrays[name][kept] for name in ("round", *task.history)}
        harvest.histories.append(keys | {"run_seed": job.run_seed} | history)
    harvest.rows.append(keys | row)
