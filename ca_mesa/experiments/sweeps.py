"""Run a design, saving as it goes."""

from __future__ import annotations

import contextlib
import logging
import tempfile
import time
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from tqdm.auto import tqdm

from ca_mesa.domains import ParameterError, refuse
from ca_mesa.experiments import SweepError, columns, resuming
from ca_mesa.experiments.cells import in_words
from ca_mesa.experiments.design import Design
from ca_mesa.experiments.dispatch import run_jobs
from ca_mesa.experiments.folders import FAILURES, HISTORIES, MANIFEST, RUNS, as_folder, claimed
from ca_mesa.experiments.jobs import Batch, Job, Task, jobs_for
from ca_mesa.experiments.pools import Pool, pool_for
from ca_mesa.experiments.results import Results
from ca_mesa.experiments.store import Store, settle
from ca_mesa.experiments.user_code.kept import keep

_MOST_UNSAVED_VALUES = 1_000_000
_FAILURES_SHOWN = 5
_log = logging.getLogger(__name__)


def sweep(
    design: Design | Mapping[str, Any] | str | Path,
    out: str | Path | None = None,
    *,
    workers: int | None = None,
    scheduler: Any = None,
    progress: bool = True,
) -> pd.DataFrame:
    """Make a design's runs. Returns a row per run.

    Args:
        design: A ``Design``, a dict of its keywords, or a TOML file of them.
        out: A folder, where results are saved as they come; the same call then resumes.
        workers: How many processes. Default: one per core.
        scheduler: A Dask scheduler's address, or a client, to do the work instead.
        progress: Show a progress bar.

    >>> runs = sweep({"replicates": 2, "grid": {"k": [2, 8]}}, workers=1, progress=False)
    >>> runs["k"].tolist()
    [2, 8, 2, 8]
    """
    with swept(Design.of(design), out, workers, scheduler, progress) as results:
        return results.runs


class FailedRuns(SweepError):
    runs: pd.DataFrame  # those that did not fail


@contextlib.contextmanager
def swept(
    design: Design, out: str | Path | None, workers: int | None, scheduler: Any, progress: bool
) -> Iterator[Results]:
    """The design's results, in a passing folder if there is no ``out``."""
    if out is None and design.history:
        raise ParameterError("histories are kept on disk, so this design needs a folder: give out=")
    if out == "":
        raise refuse("out", out, "must name a folder, or be left out")
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch if out is None else out)
        try:
            with pool_for(workers, scheduler) as pool:
                results = fill(folder, design, pool, "runs" if progress else None)
        except FailedRuns as error:
            error.runs = Results(folder).runs
            raise
        yield results


def fill(folder: Path, design: Design, pool: Pool, label: str | None) -> Results:
    """Make the runs that the folder lacks. A label turns the progress bar on."""
    folder = as_folder(folder)
    code = {cls.__name__: keep(cls) for cls in design.classes}
    rounds = None if design.history_at is None else np.array(design.history_at)
    names = columns.text_columns(design), columns.outcome_columns(design)
    with claimed(folder, MANIFEST):
        try:
            settle(folder)
            saved = resuming.survey(folder, design, code)
            task = Task(design.model, saved.history, rounds, *names, code)
            resuming.check_same_results(folder, design, saved, task, pool)
            _report(folder, saved)
            if not (saved.is_whole and (folder / RUNS).is_file()):
                _make_runs(Store(folder, design, code, saved), saved, task, pool, label)
        except OSError as error:
            raise SweepError(
                f"cannot write to {folder}: {error}. Saved runs are safe, and the same command "
                "resumes."
            ) from error
    return Results(folder)


def _report(folder: Path, saved: resuming.Saved) -> None:
    for path in saved.damaged:
        _log.warning("%s is missing or damaged, and is made again.", path)
    if count := saved.n_without_history:
        _log.warning("%s lacks %d of the runs, which are made again.", folder / HISTORIES, count)
    if saved.lacking:
        newer = ", ".join(sorted(saved.lacking))
        _log.warning("%s keeps its own columns. A new folder would also have %s.", folder, newer)


def _make_runs(
    store: Store, saved: resuming.Saved, task: Task, pool: Pool, label: str | None
) -> None:
    design, collector, n_done = store.design, _Collector(store), int(saved.done.sum())
    jobs = jobs_for(design, (number for number, done in enumerate(saved.done) if not done))
    bar = {"unit": " runs", "smoothing": 0.1, "disable": label is None, "mininterval": 0.5}
    with tqdm(desc=label, total=len(design), initial=n_done, **bar) as progress:
        try:
            for batch in run_jobs(pool, task, jobs, len(design) - n_done):
                collector.add(batch)
                progress.update(batch.n_tried)
        finally:
            collector.save()
    store.finish()
    if collector.n_failed:
        summary = f"{collector.n_failed:,} of {len(design):,} runs failed; the others are kept."
        raise FailedRuns("\n  ".join([f"{summary} {FAILURES} lists all.", *collector.failures]))


class _Collector:
    """Saves every second at first, and at most 1% of the time so far, or a minute, later on."""

    def __init__(self, store: Store) -> None:
        self.store, self.unsaved, self.n_values = store, Batch(), 0
        self.started = self.saved = time.monotonic()
        self.n_failed = 0
        self.failures: list[str] = []

    def add(self, batch: Batch) -> None:
        self.unsaved.histories += batch.histories
        self.unsaved.rows += batch.rows
        self.n_values += 5 * sum(map(len, batch.rows))  # Python's objects are bigger than NumPy's
        self.n_values += sum(np.size(v) for one in batch.histories for v in one.values())
        for job, reason in batch.failures:
            self._note(job, reason)
        if batch.is_hopeless:
            raise self._stop(*batch.failures[-1])
        now = time.monotonic()
        interval = min(max(1, (now - self.started) / 100), 60)
        if now - self.saved > interval or self.n_values > _MOST_UNSAVED_VALUES:
            self.save()

    def save(self) -> None:
        # Let go first: after an interrupt in here, a row may be redone but never saved twice.
        batch, self.unsaved, self.n_values = self.unsaved, Batch(), 0
        if batch.rows:
            self.store.save(batch.rows, batch.histories[: len(batch.rows)])
            self.saved = time.monotonic()

    def _stop(self, job: Job, reason: str) -> SweepError:
        """The worker's message names a line of the copy. The class itself gives the user's own."""
        design = self.store.design
        settings = design.settings(design.cell_ids.tolist().index(job.cell_id))
        if reason.startswith(ParameterError.__name__):
            try:
                design.model.simulate(history=False, run_seed=job.run_seed, **settings)
            except ParameterError as error:
                reason = str(error)
        return SweepError(f"cannot run {in_words(settings)}: {reason}")

    def _note(self, job: Job, reason: str) -> None:
        settings = in_words({**job.settings, "run_seed": job.run_seed})
        line = f"replicate {job.replicate} of {settings}: {reason}"
        self.n_failed += 1
        self.failures = [*self.failures, line][:_FAILURES_SHOWN]
        with (self.store.folder / FAILURES).open("a", encoding="utf-8") as file:
            print(line, file=file)
