"""Which parameters an outcome depends on: Sobol indices, with the seed's share set apart.

Each sample has the runs of Saltelli's scheme, with the seed as one more factor:

    A        a point, with a seed of its own
    AB(j)    A with parameter j taken from B, for each j; these share a second seed
    A'       A again, with that second seed
    B        another point, with a third seed

In these models any change reshuffles a run's luck, so a parameter's plain total index would
include the seed's. Taking away the indices of A' leaves those of the outcome's mean over seeds.
"""

import functools
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import special

from ca_mesa.domains import ParameterError, Real, check_names, refuse
from ca_mesa.experiments.columns import outcome_columns
from ca_mesa.experiments.design import Design
from ca_mesa.experiments.sweeps import swept

SEED_ROW = "seed"
_LEAST_SAMPLES = 16
_RESAMPLES = 400
_INDICES = {"first_order": "S1", "total": "ST"}


class SobolDesign(Design):
    """Each sample becomes three cells more than there are ranges."""

    method = "sobol"

    @property
    def per_sample(self) -> int:
        return len(self.ranges) + 3

    @property
    def n_points(self) -> int:
        if not self.ranges:
            raise ParameterError("sensitivity needs [ranges] to vary, and samples, such as 1024")
        if (self.samples or 0) < _LEAST_SAMPLES:
            raise refuse("samples", self.samples, f"must be at least {_LEAST_SAMPLES}")
        return (self.samples or 0) * self.per_sample

    @property
    def problem(self) -> dict[str, Any]:
        """As SALib takes it."""
        names = [*sorted(self.ranges), SEED_ROW]
        return {"names": names, "num_vars": len(names), "bounds": [[0, 1]] * len(names)}

    @functools.cached_property
    def _positions(self) -> NDArray[np.float64]:
        from SALib.sample import sobol

        count = 1 << ((self.samples or 0) - 1).bit_length()
        points = sobol.sample(self.problem, count, calc_second_order=False, seed=self.seed)
        return np.asarray(points[: self.n_points, :-1])

    def _seed_key(self, cell: int) -> int:
        place = cell % self.per_sample
        if 0 < place < self.per_sample - 1:
            cell += self.per_sample - 2 - place
        return cell % self.n_points if self.paired else int(self.cell_ids[cell])


def sensitivity(
    design: Design | Mapping[str, Any] | str | Path,
    out: str | Path | None = None,
    *,
    outcomes: str | Sequence[str] | None = None,
    confidence: float = 0.95,
    workers: int | None = None,
    scheduler: Any = None,
    progress: bool = True,
) -> pd.DataFrame:
    """Split each outcome's variance among the parameters of a design's ranges, and the seed.

    Args:
        design: As for ``sweep``, with ``ranges`` and ``samples``. It makes
            samples x (ranges + 3) runs for each case, point of the grid and replicate.
        out: A folder for the runs. The same call resumes, and other outcomes need no new runs.
        outcomes: Default: the model's main ones.
        confidence: Of the intervals.
        workers: How many processes. Default: one per core.
        scheduler: A Dask scheduler's address, or a client, to do the work instead.
        progress: Show a progress bar.

    Returns:
        A row per outcome and parameter, and one for the ``seed``. ``first_order`` is the share
        of the variance that a parameter explains alone, and ``total`` that with its
        interactions; each has ``_low`` and ``_high``. They are NaN if the outcome never varies.
        ``undefined`` is the share of runs without a value. Such runs count at the mean of the
        others, and rows for ``<outcome>_undefined`` say what makes them so.

    >>> alone = {"n_choosers": 1000, "k": 0, "max_rounds": 1}
    >>> design = {"samples": 64, "ranges": {"n_high": [1, 19], "p_low": [0.1, 0.7]}, "fixed": alone}
    >>> table = sensitivity(design, outcomes="expected_search_cost", workers=1, progress=False)
    >>> table.set_index("parameter")["total"].round(1).abs().to_dict()
    {'n_high': 1.0, 'p_low': 0.0, 'seed': 0.0}
    """
    plan = SobolDesign.of(design)
    confidence = Real(0, 1, "()").clean("confidence", confidence)
    names = plan.model.headline if outcomes is None else outcomes
    columns = _columns(plan, [names] if isinstance(names, str) else list(names))
    by = list(dict.fromkeys([*(name for case in plan.cases for name in case), *plan.grid]))
    with swept(plan, out, workers, scheduler, progress) as results:
        runs = results.read([*by, *columns])
    shape = plan.replicates, plan.n_groups, plan.n_points
    tables = []
    for group in range(plan.n_groups):
        labels = {name: runs[name].iloc[group * plan.n_points] for name in by}
        for column in columns:
            values = runs[column].to_numpy(float, na_value=np.nan).reshape(shape)[:, group]
            for name, defined, share in _defined(column, values):
                indices = _indices(plan, defined.mean(axis=0), confidence)
                tables.append(
                    pd.DataFrame({**labels, "outcome": name, **indices, "undefined": share})
                )
    return pd.concat(tables, ignore_index=True)


def _columns(plan: SobolDesign, names: list[str]) -> list[str]:
    """Checked before any run is made."""
    columns = {n: c for n, c in outcome_columns(plan).items() if plan.outcomes[n] is not list}
    columns |= {column: column for column in columns.values()}
    check_names(names, columns, "outcome")
    if not names:
        raise refuse("outcomes", names, "must name at least one")
    return list(dict.fromkeys(columns[name] for name in names))


def _defined(name: str, values: Any) -> Iterator[tuple[str, NDArray[np.float64], float]]:
    """An outcome that is sometimes undefined, as two that never are."""
    is_undefined = ~np.isfinite(values)
    mean = 0.0 if is_undefined.all() else values[~is_undefined].mean()
    is_constant = is_undefined.all() or np.ptp(values[~is_undefined]) == 0
    filled = np.zeros_like(values) if is_constant else np.where(is_undefined, mean, values)
    yield name, filled, float(is_undefined.mean())
    if is_undefined.any() and not is_undefined.all():
        yield f"{name}_undefined", is_undefined.astype(float), 0.0


def _indices(plan: SobolDesign, values: Any, confidence: float) -> dict[str, Any]:
    from SALib.analyze import sobol

    names = plan.problem["names"]
    order = [names.index(name) for name in (*plan.ranges, SEED_ROW)]
    table: dict[str, Any] = {"parameter": [*plan.ranges, SEED_ROW]}
    ends = values.reshape(-1, plan.per_sample)[:, [0, -1]]
    if np.ptp(ends) <= 1e-12 * np.abs(ends).max():  # SALib would say 0
        return table | {f"{n}{end}": np.nan for n in _INDICES for end in ("", "_low", "_high")}
    found = sobol.analyze(
        plan.problem, values, False, _RESAMPLES, keep_resamples=True, seed=plan.seed + 1
    )
    # Resampling cannot show what never happened. For a rare event, this is one more of them.
    unseen = (((ends - ends.mean()) / ends.std()) ** 4).mean() / len(ends)
    for name, key in _INDICES.items():
        estimate = _less_the_seeds(found[key], found["ST"])[order]
        resampled = _less_the_seeds(found[f"{key}_conf_all"], found["ST_conf_all"])[:, order]
        margin = special.ndtri((1 + confidence) / 2) * np.hypot(resampled.std(axis=0), unseen)
        table |= {
            name: estimate,
            f"{name}_low": estimate - margin,
            f"{name}_high": estimate + margin,
        }
    return table


def _less_the_seeds(indices: Any, totals: Any) -> Any:
    """The seed's own share is all that varies with the parameters held still."""
    return np.concatenate([indices[..., :-1] - indices[..., -1:], totals[..., -1:]], axis=-1)
