"""What a study works with: a folder, workers, and how much effort to spend."""

import importlib
import json
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd

from ca_mesa.domains import Whole, refuse
from ca_mesa.experiments import SweepError
from ca_mesa.experiments.design import Design
from ca_mesa.experiments.folders import claimed
from ca_mesa.experiments.pools import Pool, pool_for
from ca_mesa.experiments.results import Results
from ca_mesa.experiments.sweeps import fill
from ca_mesa.parameters import SEED
from ca_mesa.saving import write_whole
from ca_mesa.studies.report import Report

Case = tuple[dict[str, Any], dict[str, Any]]  # labels, and settings
_MARKER = "study.json"
_QUICK = 0.2


@dataclass(frozen=True)
class Runner:
    """Makes a study's runs, and keeps them so that a second call resumes.

    Args:
        folder: The report's folder.
        pool: The workers.
        seed: The seed of every design.
        scale: The runs made for each one of the study's usual count.

    >>> import tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     runner = Runner(Path(folder), Pool(), seed=1, scale=0.5)
    ...     cases = [({"view": "narrow"}, {"k": 2}), ({"view": "wide"}, {"k": 8})]
    ...     runs = runner.compare("views", cases, replicates=4, fixed={"max_rounds": 5})
    >>> list(runs["view"])
    ['narrow', 'narrow', 'wide', 'wide']
    """

    folder: Path
    pool: Pool
    seed: int
    scale: float

    def sweep(
        self, name: str, model: Any = "herding", *, replicates: int, **design: Any
    ) -> Results:
        """Run a design.

        Args:
            name: The sweep's folder, under ``data``.
            model: A model's name, or a ``Model``.
            replicates: The usual number of runs of each cell. A single one stays single.
            design: The design's other keys.
        """
        return self._fill(name, self._design(model, replicates, design))

    def compare(
        self, name: str, cases: Iterable[Case], *, replicates: int, **design: Any
    ) -> pd.DataFrame:
        """Sweep the herding model over labelled cases.

        Args:
            name: The sweep's folder, under ``data``.
            cases: Pairs of labels and settings. The labels become columns, and cases with equal
                settings share their runs.
            replicates: The usual number of runs of each case.
            design: The design's other keys, but no grid.

        Returns:
            A row per run or, if the design keeps histories, per run and kept round.
        """
        labels, settings = zip(*cases, strict=True)
        distinct = [one for at, one in enumerate(settings) if settings.index(one) == at]
        full = self._design("herding", replicates, design | {"cases": distinct})
        results = self._fill(name, full)
        rows = results.histories() if full.history else results.runs
        named = pd.DataFrame(labels)
        rows = rows.drop(columns=named.columns, errors="ignore")
        cells = full.cell_ids[[distinct.index(one) for one in settings]]
        return named.assign(cell=cells).merge(rows, on="cell")

    def _design(self, model: Any, replicates: int, design: dict[str, Any]) -> Design:
        count = replicates if replicates == 1 else max(2, round(replicates * self.scale))
        return Design(model, **{"seed": self.seed, "replicates": count, **design})

    def _fill(self, name: str, design: Design) -> Results:
        return fill(self.folder / "data" / name, design, self.pool, name)


def run_study(
    name: str,
    out: Path,
    *,
    quick: bool = False,
    times: int = 1,
    seed: int = 1,
    workers: int | None = None,
    scheduler: Any = None,
) -> Report:
    """Run a study and write its report. Runs that an earlier call left there are used again.

    Args:
        name: One of ``REPRODUCTIONS`` or ``STUDIES``.
        out: The report's folder.
        quick: Make a fifth of the runs.
        times: Make this many times the runs.
        seed: Every run's seed follows from it.
        workers: How many processes to use; by default one for each core.
        scheduler: A Dask scheduler to use instead.
    """
    scale = Whole(1, 25).clean("times", times) * (_QUICK if quick else 1)
    if quick and times > 1:
        raise refuse("times", times, "must be left out in the quick mode")
    identity = json.dumps({"study": name, "seed": SEED.clean("seed", seed)})
    study = importlib.import_module(f"{__package__}.{name}")
    with pool_for(workers, scheduler) as pool, claimed(out, _MARKER):
        marker = out / _MARKER
        if marker.exists() and (found := marker.read_text(encoding="utf-8")) != identity:
            raise SweepError(f"{out} holds another report, {found[:80]}; choose a new folder")
        write_whole(marker, lambda path: path.write_text(identity, encoding="utf-8"))
        report: Report = study.run(Runner(out, pool, seed, scale))
        report.write(out, pool, quick)
    return report
