"""Run a design, saving as it goes."""

from __future__ import annotations

import tempfile
import time
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray
from tqdm.auto import tqdm

from ca_mesa.domains import ParameterError
from ca_mesa.experiments import SweepError
from ca_mesa.experiments.columns import parameter_kinds
from ca_mesa.experiments.design import Design, in_words
from ca_mesa.experiments.dispatch import harvests
from ca_mesa.experiments.jobs import Harvest, Job, Task
from ca_mesa.experiments.pools import Pool, pool_for
from ca_mesa.experiments.results import FAILURES, MANIFEST, Results
from ca_mesa.experiments.store import Store, claimed

if TYPE_CHECKING:
    import pandas as pd

_MOST_UNSAVED_VALUES = 1_000_000
_FAILURES_SHOWN = 5


def sweep(
    design: Design | Mapping[str, Any] | str | Path,
    out: str | Path | None = None,
    *,
    workers: int | None = None,
    scheduler: Any = None,
    progress: bool = True,
) -> pd.DataFrame:
    """Make a design's runs, on all cores or on a Dask ``scheduler``. Returns a row per run.

    With a folder ``out``, results are saved as they come, and the same call resumes.
    """
    design = Design.of(design)
    if out is None and design.history:
        raise ParameterError("histories are kept on disk, so this design needs a folder: give out=")
    with tempfile.TemporaryDirectory() as scratch, pool_for(workers, scheduler) as pool:
        try:
            return fill(Path(out or scratch), design, pool, "runs" if progress else None).runs
        except FailedRuns as error:
            error.runs = Results(out or scratch).runs
            raise


class FailedRuns(SweepError):
    runs: pd.DataFrame  # those that did not fail


def fill(folder: Path, design: Design, pool: Pool, label: str | None) -> Results:
    """Make the runs that the folder lacks. A label turns the progress bar on."""
    with claimed(folder, MANIFEST):
        try:
            store = Store(folder, design)
            collector = _Collector(store)
            n_done = int(store.done.sum())
            jobs, n_jobs = _jobs(design, store.done), len(design) - n_done
            bar = {"unit": " runs", "smoothing": 0.1, "disable": label is None, "mininterval": 0.5}
            with tqdm(desc=label, total=len(design), initial=n_done, **bar) as progress:
                try:
                    for harvest in harvests(pool, _task(design), jobs, n_jobs):
                        collector.add(harvest)
                        progress.update(harvest.n_tried)
                finally:
                    collector.save()
            store.finish()
        except OSError as error:
            raise SweepError(
                f"cannot write to {folder}: {error}. Saved runs are safe, and the same command "
                "resumes."
            ) from error
    if collector.n_failed:
        summary = f"{collector.n_failed:,} of {len(design):,} runs failed; the others are kept."
        raise FailedRuns("\n  ".join([f"{summary} {FAILURES} lists all.", *collector.failures]))
    return Results(folder)


def _task(design: Design) -> Task:
    texts = frozenset(name for name, kind in parameter_kinds(design).items() if kind is str)
    rounds = None if design.history_at is None else np.array(design.history_at)
    return Task(design.model, design.history, rounds, texts)


def _jobs(design: Design, done: NDArray[np.bool_]) -> Iterator[Job]:
    for number, is_done in enumerate(done):
        if not is_done:
            replicate, cell = divmod(number, design.n_cells)
            seed = design.run_seed(cell, replicate)
            yield Job(int(design.cell_ids[cell]), replicate, seed, design.settings(cell))


class _Collector:
    """Saves every second at first, and at most 1% of the time so far, or a minute, later on."""

    def __init__(self, store: Store) -> None:
        self.store, self.unsaved, self.n_values = store, Harvest(), 0
        self.started = self.saved = time.monotonic()
        self.n_failed = 0
        self.failures: list[str] = []

    def add(self, harvest: Harvest) -> None:
        self.unsaved.histories += harvest.histories
        self.unsaved.rows += harvest.rows
        self.n_values += 5 * sum(map(len, harvest.rows))  # Python's objects are bigger than NumPy's
        self.n_values += sum(np.size(v) for one in harvest.histories for v in one.values())
        for job, reason in harvest.failures:
            self._note(job, reason)
        now = time.monotonic()
        interval = min(max(1, (now - self.started) / 100), 60)
        if now - self.saved > interval or self.n_values > _MOST_UNSAVED_VALUES:
            self.save()

    def save(self) -> None:
        # Let go first: after an interrupt in here, a row may be redone but never saved twice.
        batch, self.unsaved, self.n_values = self.unsaved, Harvest(), 0
        if batch.rows:
            self.store.save(batch.rows, batch.histories[: len(batch.rows)])
            self.saved = time.monotonic()

    def _note(self, job: Job, reason: str) -> None:
        settings = in_words({**job.settings, "run_seed": job.run_seed})
        line = f"replicate {job.replicate} of {settings}: {reason}"
        self.n_failed += 1
        self.failures = [*self.failures, line][:_FAILURES_SHOWN]
        with (self.store.folder / FAILURES).open("a", encoding="utf-8") as file:
            print(line, file=file)
