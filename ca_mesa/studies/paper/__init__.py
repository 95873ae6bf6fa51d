"""Reproduce "Everybody herds, sometimes": every run, figure and claim."""

from typing import Any

import pandas as pd

from ca_mesa.studies.claims import METHOD, METHOD_FOR_SAMPLED, verdicts
from ca_mesa.studies.paper import figures
from ca_mesa.studies.paper.claims import CLAIMS
from ca_mesa.studies.paper.experiments import (
    FAVOURITE,
    LONG_HERD,
    SETTINGS,
    VERY_COSTLY,
    Data,
    gather,
)
from ca_mesa.studies.report import Plot, Report, Section
from ca_mesa.studies.runner import Runner
from ca_mesa.studies.statistics import Sample

_DOTS = "Dots are runs, nudged sideways, and the line is their mean."
_AGAINST_EPSILON = {
    "share_high": "Where choosers end.",
    "gini": "Inequality, in runs that end with someone on a high object.",
    "total_search_cost": "Search cost in all runs. The scale is linear below 10.",
    "cost_if_all_high": "Search cost in runs that end with everyone on a high object.",
}


def run(runner: Runner) -> Report:
    """Make the paper's runs, draw its figures, and judge its claims."""
    data = gather(runner)
    runs = data.runs
    common = {"5": "share_high", "6": "gini", "7": "cost_if_all_high", "B1": "total_search_cost"}
    private = dict(zip(("B2", "B3", "B4", "B5"), _AGAINST_EPSILON, strict=True))
    checks = [
        Section(name, [_describe(name)], _optimal_plots(data, name, f"C.{number}."))
        for number, name in enumerate(list(SETTINGS)[1:], start=1)
    ]
    return Report(
        'Reproducing "Everybody herds, sometimes"',
        f"{len(runs):,} runs, of which {(~runs['converged']).sum():,} hit the round limit.",
        verdicts(CLAIMS, Sample(runs, runner.scale)),
        [
            _method(),
            _differences(runs),
            Section("Optimal learning", plots=_optimal_plots(data, "paper", "")),
            Section("Common knowledge", plots=_epsilon_plots(runs, "common", "e0", common)),
            Section("Private knowledge", plots=_epsilon_plots(runs, "private", "e0 = e1", private)),
            Section("k = 2, e0 = 0.95", plots=_favourite_plots(data)),
            *checks,
        ],
    )


def _optimal(runs: pd.DataFrame, setting: str = "paper") -> pd.DataFrame:
    return runs[(runs["experiment"] == "optimal") & (runs["setting"] == setting)]


def _describe(setting: str) -> str:
    n_high, p_low, p_high = SETTINGS[setting]
    return f"Optimal learning with {n_high} high objects, pL = {p_low:.3g} and pH = {p_high:.3g}."


def _optimal_plots(data: Data, setting: str, prefix: str) -> list[Plot]:
    by_k = dict(list(_optimal(data.runs, setting).groupby("k")))
    traces = {f"k = {k}": data.traces.loc[runs.index] for k, runs in by_k.items()}
    means = {label: table.mean() for label, table in traces.items()}
    spreads = [
        (
            caption,
            figures.boxes,
            ({k: r[column] for k, r in by_k.items()}, column, "Neighbours (k)"),
        )
        for caption, column in (
            ("Inequality at convergence.", "gini"),
            ("Search cost until convergence. A log scale is linear below 10.", "total_search_cost"),
        )
    ]
    rate = "The false-stayer rate. Grey lines are runs, and black is the mean of those still going."
    contents: list[Any] = [
        (rate, figures.rates, (traces,)),
        ("The mean false-stayer rate, early on.", figures.mean_rates, (means,)),
        *spreads,
    ]
    return [Plot(f"Figure {prefix}{n}", *content) for n, content in enumerate(contents, start=1)]


def _epsilon_plots(
    runs: pd.DataFrame, scenario: str, x_label: str, columns: dict[str, str]
) -> list[Plot]:
    runs = runs[runs["experiment"] == scenario]
    return [
        Plot(
            f"Figure {number}",
            f"{_AGAINST_EPSILON[column]} {_DOTS}",
            figures.against_epsilon,
            (runs[["k", "epsilon", column]], column, x_label),
        )
        for number, column in columns.items()
    ]


def _favourite_plots(data: Data) -> list[Plot]:
    runs, columns = data.runs, ("total_search_cost", "gini")
    near_one = runs[(runs["experiment"] == "common") & (runs["epsilon"] >= 0.8)]
    pair = {
        "optimal": _optimal(runs).query("k == 2"),
        "e0 = 0.95": runs[runs["experiment"] == "favourite"],
    }
    traces = {name: data.traces.loc[some.index] for name, some in pair.items()}
    means = "Means under common knowledge for e0 near 1, with 95% bands."
    rate = "The false-stayer rate at k = 2. The dotted line is the rate that choosers assume."
    return [
        Plot("Figure 8", means, figures.means_by_k, (near_one, columns)),
        Plot("Figure 9", rate, figures.rates, (traces, FAVOURITE["epsilon"])),
        *(
            Plot(
                f"Figure {number}",
                f"{figures.LABELS[column]} at k = 2.",
                figures.boxes,
                ({name: some[column] for name, some in pair.items()}, column, ""),
            )
            for number, column in zip(("B6", "B7"), columns, strict=True)
        ),
    ]


def _method() -> Section:
    readings = (
        "The verdicts cover what the paper's text and captions say, and not the look of its "
        f"figures. We read temporary herding as a majority on one low object for {LONG_HERD} "
        f"rounds or more, a very costly run as one above {VERY_COSTLY:,}, and extreme inequality "
        "as a Gini above 0.6. The paper does not give the private scenario's run count; we use 20 "
        "a cell, as in the common one. Appendix C speaks of 200 choosers and 40 objects, which "
        "does not fit its priors; we use 400 and 20."
    )
    return Section("Method", [METHOD, METHOD_FOR_SAMPLED, readings])


def _differences(runs: pd.DataFrame) -> Section:
    optimal = _optimal(runs).groupby("k")
    near_one = runs[(runs["experiment"] == "common") & (runs["epsilon"] >= 0.95)]
    costs = near_one.pivot_table("total_search_cost", "k", "epsilon")
    table = pd.DataFrame(
        {
            "median rounds": optimal["rounds"].median(),
            "mean rounds": optimal["rounds"].mean(),
            "longest run": optimal["rounds"].max(),
            "runs that leave someone on low": optimal["some_wrong"].mean(),
            "choosers left, if any": optimal["wrong_if_any"].mean(),
            "highest cost": optimal["total_search_cost"].max(),
            **{f"common cost at e0 = {e0}": costs[e0] for e0 in costs},
        }
    )
    paragraphs = [
        "*Convergence time.* The paper has it rise with k under optimal learning. A typical run in "
        "fact gets shorter. What grows is the tail: a temporary herd can last tens of thousands of "
        "rounds, and such runs stretch the axes of Figure 1 and pull up the mean at large k.",
        "*Low k is cheaper near e0 = 1.* That depends on how near. The last two columns show "
        "whether it holds at 0.99, and at the 0.95 that the paper goes on to use.",
        "*Choosers left on a low object.* In a temporary herd, log-odds "
        "pass 100. A probability in double precision cannot tell log-odds above about 37 apart, "
        "so a program that stores probabilities forgets part of the herd's evidence, and leaves "
        "fewer behind. Ours is exact. The paper's code is not public, so rounding as the "
        "cause is an inference. `ca-mesa reproduce rounding --out DIR` runs equations 1-4 "
        "literally, on probabilities, beside ours on the same seeds.",
    ]
    return Section("Known differences", paragraphs, tables={"differences": table.reset_index()})
