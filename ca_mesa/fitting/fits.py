"""Fit each rule, and set it beside the baselines."""

import math
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ca_mesa.domains import OneOf, as_name, check_names, refuse
from ca_mesa.fitting.candidates import LEARNING_RULES, Candidate, baselines, learning_rule
from ca_mesa.fitting.choices import checked_choices
from ca_mesa.fitting.columns import USUAL_NAMES, read_columns
from ca_mesa.fitting.estimation import Estimate, Estimation
from ca_mesa.fitting.results import Fit
from ca_mesa.fitting.sample import Sample
from ca_mesa.learning.choices import as_game


class _Fitted(NamedTuple):
    model: Candidate
    log_likelihood: float
    held_out: NDArray[np.float64]  # per person
    estimates: list[Estimate]


def fit(
    table: Any,
    *,
    rules: Sequence[str] | None = None,
    game: Any = None,
    actions: Sequence[str] | None = None,
    values: Mapping[str, float] | None = None,
    intervals: bool = True,
    **columns: str | None,
) -> Fit:
    """``table`` is a file or a DataFrame with a row per choice.

    Name its columns with ``subject=``, ``period=``, ``choice=``, ``payoff=``, ``opponent=`` and
    ``session=``, unless their names are usual ones. ``values`` turns words into payoffs.
    """
    check_names(columns, USUAL_NAMES, "keyword")
    asked = [
        OneOf(LEARNING_RULES).clean("rules", as_name(r))
        for r in ([rules] if isinstance(rules, str) else rules or ())
    ]
    found = read_columns(table, columns)
    choices = checked_choices(found, None if game is None else as_game(game), actions, values or {})
    if "roth_erev_foregone" in asked and not choices.knows_foregone:
        raise refuse("rules", "roth_erev_foregone", "needs a game, or an opponent column")
    description = (
        f"{len(choices.chosen):,} choices by {choices.spell_subjects.max() + 1:,} people among "
        f"{', '.join(choices.actions)}. "
        f"Columns: {', '.join(f'{use} = {name}' for use, name in found.headings.items())}."
    )
    sample = Sample(choices, choices.chosen >= 0, 0 * choices.spell_subjects, description)
    names = dict.fromkeys(asked or ["reinforcement", "endogenous", "roth_erev", "ewa"])
    models = [*baselines(sample), *(learning_rule(name, sample) for name in names)]
    with ThreadPoolExecutor() as threads:
        fitted = list(threads.map(lambda model: _fit_one(model, sample, intervals), models))
    compared = _comparison(fitted, int(sample.scored.sum()))
    rows = [(one.model.name, *estimate) for one in fitted for estimate in one.estimates]
    estimates = pd.DataFrame(rows, columns=["model", *Estimate._fields])
    return Fit(description, compared, estimates, (_method(sample, intervals),))


def _fit_one(model: Candidate, sample: Sample, with_intervals: bool) -> _Fitted:
    estimation = Estimation(model, sample)
    held_out, estimates = estimation.held_out(), estimation.estimates(with_intervals)
    return _Fitted(model, estimation.log_likelihood, held_out, estimates)


def _comparison(fitted: list[_Fitted], n_choices: int) -> pd.DataFrame:
    people = pd.DataFrame([one.held_out for one in fitted])
    held_out = people.sum(axis=1, skipna=False)
    gaps = people.iloc[held_out.to_numpy().argmax()] - people
    table = pd.DataFrame(
        {
            "model": [one.model.name for one in fitted],
            "parameters": [len(one.model.free) for one in fitted],
            "log_likelihood": [one.log_likelihood for one in fitted],
            "held_out": held_out,
            "behind": held_out.max() - held_out,
            "behind_se": gaps.std(axis=1) * math.sqrt(people.shape[1]),
        }
    )
    table["aic"] = 2 * table["parameters"] - 2 * table["log_likelihood"]
    table["bic"] = math.log(n_choices) * table["parameters"] - 2 * table["log_likelihood"]
    return table.sort_values(["behind", "aic"], ignore_index=True)


def _method(sample: Sample, with_intervals: bool) -> str:
    if not with_intervals:
        return "Without intervals, an estimate that the data cannot tell may go unmarked."
    if sample.n_people == 1:
        return "Intervals are 95%, by profile likelihood, and speak of this one person."
    who = "people and rooms that" if sample.n_rooms > 1 else "people who"
    return f"Intervals are 95%, by profile likelihood, and allow for {who} differ."
