"""Fit each rule, and set it beside the baselines."""

import math
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any

import pandas as pd

from ca_mesa.domains import OneOf, as_name, check_names, refuse
from ca_mesa.fitting.candidates import candidate
from ca_mesa.fitting.choices import Choices, checked_choices
from ca_mesa.fitting.columns import USUAL_NAMES, read_columns
from ca_mesa.fitting.likelihood import uniform_scores
from ca_mesa.fitting.search import DROP, Point, Search
from ca_mesa.learning.choices import as_game

FITTED = ("reinforcement", "endogenous", "roth_erev", "roth_erev_foregone", "ewa")
_FOLDS = 5


@dataclass(frozen=True, repr=False)
class Fit:
    """``models`` has a row per model, best AIC first, and ``estimates`` one per parameter."""

    description: str
    models: pd.DataFrame
    estimates: pd.DataFrame

    def __repr__(self) -> str:
        models = self.models.to_string(index=False, float_format="{:.1f}".format, na_rep="")
        estimates = self.estimates.to_string(index=False, float_format="{:.4g}".format, na_rep="")
        method = "Intervals are 95%, by profile likelihood, and take everyone to learn alike."
        return "\n\n".join([self.description, models, estimates, method])


def fit(
    table: Any,
    *,
    rules: Sequence[str] | None = None,
    game: Any = None,
    actions: Sequence[str] | None = None,
    values: Mapping[str, float] | None = None,
    **columns: str | None,
) -> Fit:
    """``table`` is a file or a DataFrame with a row per choice.

    Name its columns with ``subject=``, ``period=``, ``choice=``, ``payoff=``, ``opponent=`` and
    ``session=``, unless their names are usual ones. ``values`` turns words into payoffs.
    """
    check_names(columns, USUAL_NAMES, "keyword")
    asked = [
        OneOf(FITTED).clean("rules", as_name(r))
        for r in ([rules] if isinstance(rules, str) else rules or ())
    ]
    found = read_columns(table, columns)
    choices = checked_choices(found, None if game is None else as_game(game), actions, values or {})
    if "roth_erev_foregone" in asked and not choices.knows_foregone:
        raise refuse("rules", "roth_erev_foregone", "needs a game, or an opponent column")
    names = [
        "inertia",
        *dict.fromkeys(asked or ["reinforcement", "endogenous", "roth_erev", "ewa"]),
    ]
    n_subjects, chance = int(choices.spell_subjects.max()) + 1, float(uniform_scores(choices).sum())
    with ThreadPoolExecutor() as threads:
        rows, estimates = zip(
            *threads.map(lambda name: _fit_one(name, choices), names), strict=True
        )
    baseline = "uniform", 0, chance, chance if n_subjects > 1 else math.nan
    models = pd.DataFrame(
        [baseline, *rows], columns=["model", "parameters", "log_likelihood", "held_out"]
    )
    deviance, n_choices = -2 * models["log_likelihood"], len(choices.chosen)
    models["aic"] = deviance + 2 * models["parameters"]
    models["bic"] = deviance + math.log(n_choices) * models["parameters"]
    description = (
        f"{n_choices:,} choices by {n_subjects:,} people among {', '.join(choices.actions)}. "
        f"Columns: {', '.join(f'{use} = {name}' for use, name in found.headings.items())}."
    )
    return Fit(
        description,
        models.sort_values("aic", ignore_index=True),
        pd.concat(estimates, ignore_index=True),
    )


def _fit_one(name: str, choices: Choices) -> tuple[tuple[Any, ...], pd.DataFrame]:
    model = candidate(name, choices)

    def values_at(point: Point) -> dict[str, float]:
        return {n: span.at(x) for (n, span), x in zip(model.free.items(), point, strict=True)}

    search = Search(lambda point: model.score(values_at(point)), len(model.free))
    intervals, folds = search.intervals(), choices.spell_subjects % _FOLDS
    held_out = search.held_out(folds) if folds.any() else math.nan
    explains_nothing = name != "inertia" and search.peak - uniform_scores(choices).sum() < DROP
    rows = []
    for (parameter, span), best, (low, high) in zip(
        model.free.items(), search.best, intervals, strict=True
    ):
        # An interval that runs off a range of our own choosing has no end on that side.
        is_open = (
            (span.least, span.most) != (0, 1) and name != "inertia" and (low == 0 or high == 1)
        )
        note = "at a limit" if min(best, 1 - best) < 1e-4 else ""
        if is_open:
            note = f"not identified: no {'lower' if low == 0 else 'upper'} bound"
        if high - low > 0.8 or explains_nothing:
            note = "not identified"
        rows.append((name, parameter, span.at(best), span.at(low), span.at(high), note))
    rows += [(name, n, value, math.nan, math.nan, why) for n, (value, why) in model.fixed.items()]
    estimates = pd.DataFrame(
        rows, columns=["model", "parameter", "estimate", "low", "high", "note"]
    )
    return (name, len(model.free), search.peak, held_out), estimates
