"""The charts of a herding run, for any choosers and any qualities."""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
from scipy import special

from ca_mesa import palette
from ca_mesa.charts.parts import SHARE, Axis, Chart, Series, level, line

if TYPE_CHECKING:
    from ca_mesa.herding.parameters import Parameters
    from ca_mesa.herding.view import RunView

History = Any  # an array for each of COLUMNS, by name
COLUMNS = (
    *("round", "shares", "false_stay_rate", "epsilon0", "gini", "gini_all"),
    *("expected_search_cost", "mean_confidence", "share_high"),
)
_MOST_LINES = 20


def colours(run: RunView) -> list[str]:
    """Each object's. One that changes its quality leaves the others' colours as they were."""
    at_first, changed = run.is_high.copy(), run.changed_object
    if changed is None:
        return palette.object_colours(at_first)
    at_first[changed] = not at_first[changed]
    shades = palette.object_colours(at_first)
    shades[changed] = palette.HIGH if run.is_high[changed] else palette.LOW
    return shades


def quality_names(run: RunView) -> tuple[str, str]:
    """What the blue objects are called, and the orange."""
    is_graded = len(set(run.qualities.tolist())) > 2
    return ("best quality", "lower quality") if is_graded else ("high quality", "low quality")


def shares(run: RunView, history: History, **chart: Any) -> Chart:
    peaks = history["shares"].max(axis=0, initial=0)
    shown = np.sort(np.argsort(-peaks, kind="stable")[:_MOST_LINES])
    high, low = quality_names(run)
    groups = [(low, shown[~run.is_high[shown]]), (high, shown[run.is_high[shown]])]
    if 2 < len(set(run.qualities.tolist())) <= len(shown) <= palette.N_SHADES + 1:
        in_order = np.argsort(run.qualities, kind="stable")
        groups = [(f"quality {run.qualities[obj]:g}", np.array([obj])) for obj in in_order]
    series, every_colour = [], colours(run)
    for name, objects in groups:
        own = [every_colour[obj] for obj in objects]
        y, is_high = history["shares"][:, objects].T, run.is_high[objects].all()
        series.append(Series(name, history["round"], y, own, "line" if is_high else "thin"))
    top = max(0.25, math.ceil(4 * peaks.max()) / 4)
    chart.setdefault("y", Axis(most=top if top <= 0.5 else 1, scale="percent"))
    note = f"the top {_MOST_LINES}" if len(peaks) > _MOST_LINES else ""
    if run.changed_object is not None:
        note = f"object {run.changed_object} changed in round {run.parameters.change_round:,}"
    return Chart(series=series, note=note, **chart)


def gini_column(p: Parameters) -> str:
    """Among high objects, as in the paper, unless there is only one to be among."""
    return "gini" if p.n_high > 1 else "gini_all"


def gini_by_chance(p: Parameters) -> float:
    """For Poisson counts, whose mean absolute difference has a closed form."""
    twice, count = 2 * p.n_choosers / p.n_objects, p.n_high if p.n_high > 1 else p.n_objects
    return float((1 - 1 / count) * (special.i0e(twice) + special.i1e(twice)))


def gini_in_words(run: RunView, column: str) -> str:
    value = getattr(run, column)
    return "none: all are on low" if math.isnan(value) else f"{value:.2f}"


def gini(runs: Sequence[Parameters], column: str, lines: list[Series], x: Axis, note: str) -> Chart:
    series = [*lines, *_chance(x, map(gini_by_chance, runs))]
    title = "Inequality (Gini)" if column == "gini" else "Gini of all objects"
    return Chart(key="gini", title=title, note=note, span=3, series=series, x=x, y=Axis(most=1))


def cost_by_chance(p: Parameters) -> float:
    """The mean regret of a random object."""
    if not p.qualities:
        return 1 - p.n_high / p.n_objects
    return float((max(p.qualities) - np.mean(p.qualities)) / (np.ptp(p.qualities) or 1))


def cost(runs: Sequence[Parameters], lines: list[Series], x: Axis, note: str) -> Chart:
    series = [*lines, *_chance(x, map(cost_by_chance, runs))]
    title = "Search cost"
    return Chart(key="cost", title=title, note=note, span=3, series=series, x=x, y=Axis(most=1))


def _chance(x: Axis, heights: Iterable[float]) -> list[Series]:
    """No line, if it would be true of one of the runs only."""
    height, *others = set(heights)
    return [] if others else [level("chance", x, height)]


def by_kind(run: RunView, history: History, x: Axis) -> Chart:
    """Of a mix. Its history has a column for each kind."""
    kinds = run.parameters.kinds
    series = [
        line(kind.name.replace("_", " "), history, f"{kind.name}_share_high", colour)
        for kind, colour in zip(kinds, palette.action_colours(len(kinds)), strict=True)
    ]
    note = ", ".join(f"{one.y[0][-1]:.0%}" for one in series if run.round)
    return Chart(
        key="kinds", title="Right, by rule", note=note, span=3, series=series, x=x, y=SHARE
    )


def measures(run: RunView, history: History, x: Axis, alone: History = None) -> list[Chart]:
    """Staying, inequality, cost and confidence. ``alone`` is the run with no neighbours."""

    def lines(column: str) -> list[Series]:
        if alone is None:
            return [line("this run", history, column)]
        pale = line("alone", alone, column, palette.PALE, "wide")
        return [pale, line("this run", history, column)]

    p, total = run.parameters, f"{run.total_expected_search_cost:,.0f} in all"
    if 0 < p.n_deviators < p.n_choosers:
        total = f"deviators {run.deviator_cost:,.0f}, others {run.others_cost:,.0f}"
    stays = lines("false_stay_rate")
    if any(kind.uses_trust for kind in p.kinds):
        stays.append(line("assumed", history, "epsilon0", palette.OTHER, "dashed"))
    rate = "" if math.isnan(run.false_stay_rate) else f"{run.false_stay_rate:.0%}"
    title = "Staying after a failure"
    return [
        Chart(key="stays", title=title, note=rate, span=3, series=stays, x=x, y=SHARE),
        gini([p], gini_column(p), lines(gini_column(p)), x, gini_in_words(run, gini_column(p))),
        cost([p], lines("expected_search_cost"), x, total),
        _confidence(run, history, x),
    ]


def _confidence(run: RunView, history: History, x: Axis) -> Chart:
    series = [line("how often right", history, "share_high", palette.HIGH)]
    title, note = "Right", f"{run.share_high:.0%} right"
    if not math.isnan(run.mean_confidence):
        series.insert(0, line("how sure", history, "mean_confidence"))
        title, note = "Sure, and right", f"{run.mean_confidence:.0%} sure, {note}"
    return Chart(key="sure", title=title, note=note, span=3, series=series, x=x, y=SHARE)
