"""Means with confidence intervals, by any parameters."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from scipy import special

from ca_mesa.domains import Real, check_names, refuse
from ca_mesa.experiments.models import MODELS
from ca_mesa.herding.worlds import unpredictability

_ACROSS_WORLDS = "unpredictability"
_MOST_FOLDS = 50


def summarise(
    runs: pd.DataFrame,
    by: str | Sequence[str] = (),
    outcomes: str | Sequence[str] | None = None,
    confidence: float = 0.95,
) -> pd.DataFrame:
    """A row per group and outcome: ``n``, ``mean``, its interval ``low`` to ``high``, ``median``.

    The interval is Student's, or Wilson's for a yes-or-no outcome. ``n`` leaves out the runs in
    which the outcome is undefined.

    Args:
        runs: A row per run, from ``sweep`` or ``mesa.batch_run``.
        by: The columns that make the groups.
        outcomes: Default: the model's main ones. A sweep with ``qualities`` also has
            ``unpredictability``, which is measured across each group's runs.
        confidence: Of the intervals.

    >>> runs = pd.DataFrame({"k": [2, 2, 8, 8], "gini": [0.1, 0.3, 0.6, None]})
    >>> summarise(runs, by="k")[["k", "outcome", "n", "mean"]]
       k outcome  n  mean
    0  2    gini  2   0.2
    1  8    gini  1   0.6
    """
    confidence = Real(0, 1, "()").clean("confidence", confidence)
    by = _names(by)
    outcomes = main_outcomes(list(runs.columns)) if outcomes is None else _names(outcomes)
    check_names([*by, *columns_for(outcomes, list(runs.columns))], runs.columns, "column")
    if not outcomes:
        raise refuse("outcomes", outcomes, "must name at least one column")
    keys = [runs[name] for name in by] or np.zeros(len(runs))
    tables = []
    for name in outcomes:
        if name not in runs:
            worlds = pd.DataFrame({"objects": runs["qualities"], "worlds": runs["shares"]}).groupby(
                keys, dropna=False
            )
            table = worlds.apply(_across_worlds).astype({"n": int})
        elif pd.api.types.is_numeric_dtype(runs[name]):
            groups = runs[name].astype(float).groupby(keys, dropna=False)
            table = groups.agg(n="count", mean="mean", error="sem", median="median")
            table["freedom"] = table["n"] - 1
        else:
            raise refuse("outcomes", name, "must be a column of numbers")
        if name in runs and pd.api.types.is_bool_dtype(runs[name]):
            low, high = wilson(table["mean"], table["n"], confidence)
        else:
            margin = special.stdtrit(table["freedom"], (1 + confidence) / 2) * table["error"]
            low, high = table["mean"] - margin, table["mean"] + margin
        tables.append(table.assign(outcome=name, low=low, high=high).reset_index(drop=not by))
    return pd.concat(tables, ignore_index=True)[
        [*by, "outcome", "n", "mean", "low", "high", "median"]
    ]


def columns_for(outcomes: Sequence[str], columns: Sequence[str]) -> list[str]:
    """Those that a summary of these outcomes reads."""
    if _ACROSS_WORLDS not in outcomes or _ACROSS_WORLDS in columns:
        return list(outcomes)
    if "shares" not in columns:
        reason = "compares the same objects over seeds, so it needs a sweep with qualities"
        raise refuse("outcomes", _ACROSS_WORLDS, reason)
    return [*(name for name in outcomes if name != _ACROSS_WORLDS), "qualities", "shares"]


def _across_worlds(group: pd.DataFrame) -> pd.Series:
    """Its error is the jackknife's, since each run stands in many pairs."""
    group = group.dropna()
    if group["objects"].nunique() > 1:
        raise refuse("outcomes", _ACROSS_WORLDS, "needs qualities among the columns to group by")
    n, mean, error = len(group), np.nan, np.nan
    folds = np.arange(n) % (n_folds := min(n, _MOST_FOLDS) or 1)
    if n >= 2:
        mean = unpredictability(shares := np.stack(group["worlds"]))
    if n >= 3:
        without = [unpredictability(shares[folds != fold]) for fold in range(n_folds)]
        error = np.sqrt((n_folds - 1) * np.var(without))
    return pd.Series(
        {"n": n, "mean": mean, "error": error, "freedom": n_folds - 1, "median": np.nan}
    )


def main_outcomes(columns: Sequence[str]) -> list[str]:
    """Those of the model whose columns these are, and those of each kind in a mix."""
    usual = ([n for n in model.headline if n in columns] for model in MODELS.values())
    kinds = [n.removesuffix("_share_high") for n in columns if str(n).endswith("_share_high")]
    by_kind = (f"{kind}_{name}" for name in ("share_high", "cost") for kind in kinds)
    return [*max(usual, key=len), *(name for name in by_kind if name in columns)]


def wilson(share: Any, n: Any, confidence: float) -> tuple[Any, Any]:
    """An interval for a proportion that stays honest at 0 and 1."""
    pull = special.ndtri((1 + confidence) / 2) ** 2 / n
    centre, margin = share + pull / 2, np.sqrt(pull * share * (1 - share) + pull**2 / 4)
    low, high = (centre - margin) / (1 + pull), (centre + margin) / (1 + pull)
    return np.clip(low, 0, share), np.clip(high, share, 1)


def _names(given: str | Sequence[str]) -> list[str]:
    return [given] if isinstance(given, str) else list(dict.fromkeys(given))
