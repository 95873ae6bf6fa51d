"""Fit each rule, and set it beside the baselines."""

import dataclasses
import math
import threading
from collections.abc import Mapping, Sequence
from concurrent.futures import CancelledError, ThreadPoolExecutor
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ca_mesa.domains import YesOrNo, check_names, refuse
from ca_mesa.fitting.candidates import Candidate, baselines
from ca_mesa.fitting.columns import OPTIONS, USUAL_NAMES
from ca_mesa.fitting.estimation import Estimate, Estimation
from ca_mesa.fitting.reading import read_sample
from ca_mesa.fitting.results import Fit
from ca_mesa.fitting.rules import chosen_models
from ca_mesa.fitting.sample import Sample


class _Fitted(NamedTuple):
    model: Candidate
    log_likelihood: float
    held_out: NDArray[np.float64]  # per person
    estimates: list[Estimate]
    remark: str


def fit(
    table: Any,
    *,
    rules: Sequence[str | type] | str | type | None = None,
    seen: Sequence[str] | None = None,
    counts: Sequence[str] | None = None,
    stayed: Sequence[str] | None = None,
    chart: Sequence[str] | None = None,
    room: str | None = None,
    game: Any = None,
    actions: Sequence[str] | None = None,
    values: Mapping[str, float] | None = None,
    fixed: Mapping[str, float] | None = None,
    intervals: bool = True,
    **columns: str | None,
) -> Fit:
    """Fit rules to people's choices by maximum likelihood, and compare them on people left out.

    Args:
        table: A file or a DataFrame with a row per choice. A room's table needs no other argument.
        rules: Names, subclasses of ``Chooser``, or ``"my.py:Mine"``. By default, the social
            learners if people saw others, and otherwise the learning model's rules.
        seen: A column for each neighbour, with the action that the person saw before choosing.
        counts: Instead, a column for each action, in order, with how many were seen taking it.
        stayed: Beside each column of ``seen``, whether that neighbour stayed. Beside each of
            ``counts``, how many did.
        chart: A column for each action, with everyone's total as the person saw it.
        room: The column that says who played together. By default, ``room``.
        game: A game's name, table or file, which gives the actions and their payoffs.
        actions: Their names. By default, those that were chosen, sorted.
        values: Payoffs for words, as in ``{"win": 1, "lose": 0}``.
        fixed: Parameters to hold at a value, in every rule that has them.
        intervals: False leaves them out, which is quicker.
        **columns: Headings for ``subject``, ``period``, ``choice``, ``payoff``, ``opponent`` and
            ``session``, unless they are usual ones; and ``part``, ``people`` and ``missed``.

    >>> import pandas as pd
    >>> table = pd.DataFrame({"choice": list("abbababa"), "friend": list("abbabaab")})
    >>> table = table.assign(subject=1, round=range(8), payoff=0)
    >>> result = fit(table, rules="conformist", seen=["friend"])
    >>> sorted(result.models["model"])
    ['conformist', 'inertia', 'uniform']
    """
    social = {"seen": seen, "counts": counts, "stayed": stayed, "chart": chart, "room": room}
    keywords = ["rules", "game", "actions", "values", "fixed", "intervals", *social]
    check_names(columns, [*USUAL_NAMES, *OPTIONS, *keywords], "keyword")
    with_intervals = YesOrNo().clean("intervals", intervals)
    if not isinstance(fixed := fixed or {}, Mapping):
        raise refuse("fixed", fixed, "must map parameters to numbers")
    sample = read_sample(table, game=game, actions=actions, values=values, **social, **columns)  # type: ignore[arg-type]
    asked, left_out = chosen_models(rules, sample, fixed)
    fitted = _fit_all([*baselines(sample), *asked], sample, with_intervals)
    rows = [(one.model.name, *estimate) for one in fitted for estimate in one.estimates]
    remarks = [f"{one.model.name} {one.remark}." for one in fitted if one.remark]
    return Fit(
        sample.description,
        _comparison(fitted, int(sample.scored.sum())),
        pd.DataFrame(rows, columns=["model", *Estimate._fields]),
        (_method(sample, with_intervals), *remarks, *left_out),
    )


def _fit_all(models: list[Candidate], sample: Sample, with_intervals: bool) -> list[_Fitted]:
    """Side by side. After Ctrl-C or an error, the threads give up at their next score."""
    is_over = threading.Event()

    def fit_unless_over(model: Candidate) -> _Fitted:
        def score(values: Any) -> Any:
            if is_over.is_set():
                raise CancelledError
            return model.score(values)

        return _fit_one(dataclasses.replace(model, score=score), sample, with_intervals)

    with ThreadPoolExecutor() as threads:
        try:
            return list(threads.map(fit_unless_over, models))
        finally:
            is_over.set()


def _fit_one(model: Candidate, sample: Sample, with_intervals: bool) -> _Fitted:
    estimation = Estimation(model, sample)
    if count := estimation.n_ruled_out:
        remark = f"is ruled out: it gives no chance to {count:,} of the choices"
        return _Fitted(model, -math.inf, np.full(sample.n_people, -math.inf), [], remark)
    held_out, estimates = estimation.held_out(), estimation.estimates(with_intervals)
    return _Fitted(model, estimation.log_likelihood, held_out, estimates, model.remark)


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
            "behind_se": gaps.replace(math.inf, math.nan).std(axis=1) * math.sqrt(people.shape[1]),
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
