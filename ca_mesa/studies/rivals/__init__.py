"""Does cumulative advantage need rational learners, or does any copying give the same?"""

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from ca_mesa import palette
from ca_mesa.experiments.summaries import summarise
from ca_mesa.figures.style import legend_below, panels
from ca_mesa.figures.summary import draw_means
from ca_mesa.studies.claims import CONFIDENCE, METHOD, verdicts
from ca_mesa.studies.paper.experiments import LONG_HERD
from ca_mesa.studies.report import Plot, Report, Section
from ca_mesa.studies.rivals.claims import CLAIMS
from ca_mesa.studies.rivals.experiments import FEW, HORIZON, NEWCOMERS, RULES, USUAL_K, alone, mixed
from ca_mesa.studies.runner import Runner
from ca_mesa.studies.statistics import Sample

_DRAWN = {
    "cost": ("Cost", palette.INK),
    "gini": ("Gini among high objects", palette.HIGH),
    "bad_herd": ("Runs with a bad herd", palette.LOW),
}
_METHOD = (
    f"The paper's world and networks, for {HORIZON} rounds with the stopping rule off. Each rule "
    "has the library's default parameters, which were not tuned, and those that read a stay use "
    "the true false-stayer rate. *Cost* is the share of all choices that were of low objects: "
    "0.75 for one who chooses blindly. The Gini is that of the last round, in runs with someone on "
    f"a high object. A *bad herd* is a majority on one low object for {LONG_HERD} rounds or more. "
    "The chart follower and Thompson's rule read no neighbours, so the same runs stand for every "
    f"k. *Newcomers* are {FEW:.0%} of the choosers, at k = {USUAL_K}. Their *gain* is the "
    "residents' cost less their own, in the same run. A Bayesian takes every leave for a failure, "
    "so it is misled by neighbours who also leave after a success. An averager hears only other "
    "averagers."
)


def run(runner: Runner) -> Report:
    """Compare the library's rules over k, and as newcomers among each other."""
    pure, mixes = alone(runner), mixed(runner)
    by_k = summarise(pure, ["rule", "k"], [*_DRAWN, "gini_all", "quality_correlation"])
    gains = summarise(mixes, ["newcomer", "rule"], "gain", CONFIDENCE)
    rules = Plot("Rules by k", "Means with 95% intervals. Each runs from 0 to 1.", _by_k, (by_k,))
    newcomers = Plot(
        "Newcomers",
        "The share of rounds on low objects that newcomers save, in points. A gain is in brackets "
        f"if its {CONFIDENCE:.0%} interval holds zero.",
        _gains,
        (gains,),
    )
    return Report(
        "Does cumulative advantage need rational learners?",
        "Ten ways to choose, in the paper's world. The claims were declared before the first run.",
        verdicts(CLAIMS, Sample(pd.concat([pure, mixes]), 0)),
        [
            Section("Each rule on its own", plots=[rules], tables={"rules": by_k}),
            Section("A few among many", plots=[newcomers], tables={"gains": gains}),
            Section("Method", [_METHOD, METHOD]),
        ],
    )


def _by_k(summary: pd.DataFrame) -> Figure:
    figure, axes = panels(2, len(RULES) // 2, (11, 5.2), sharex=True, sharey=True)
    for ax, rule in zip(axes, RULES, strict=True):
        for outcome, (label, colour) in _DRAWN.items():
            means = summary[(summary["rule"] == rule) & (summary["outcome"] == outcome)]
            draw_means(ax, means, "k", [])
            ax.lines[-1].set(color=colour, label=label)
            ax.collections[-1].set(facecolor=colour)
        ax.set(title=rule.replace("_", " "), ylim=(-0.03, 1))
        ax.label_outer()
    legend_below(figure, axes[0])
    return figure


def _gains(gains: pd.DataFrame) -> Figure:
    figure, (ax,) = panels(1, 1, (9, 5))
    points = np.full((len(NEWCOMERS),) * 2, np.nan)
    for row in gains.to_dict("records"):
        y, x = NEWCOMERS.index(row["newcomer"]), NEWCOMERS.index(row["rule"])
        points[y, x] = gain = 100 * row["mean"]
        text = f"({gain:+z.0f})" if row["low"] <= 0 <= row["high"] else f"{gain:+z.0f}"
        ax.text(x, y, text, ha="center", va="center", color="w" if abs(gain) > 45 else "k")
    ax.imshow(points, cmap="RdBu", vmin=-75, vmax=75, aspect="auto")
    ax.grid(visible=False)
    ax.set_xticks(range(len(NEWCOMERS)), [rule.replace("_", "\n") for rule in NEWCOMERS])
    ax.set_yticks(range(len(NEWCOMERS)), [rule.replace("_", " ") for rule in NEWCOMERS])
    ax.set(xlabel="Residents", ylabel="Newcomers")
    return figure
