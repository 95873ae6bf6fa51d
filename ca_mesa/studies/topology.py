"""Section 6.1: at equal degree, does clustering keep the low cost without herds and inequality?"""

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from ca_mesa import palette
from ca_mesa.experiments.summaries import summarise
from ca_mesa.figures.style import legend_below, log_axis, panels, series_colours
from ca_mesa.figures.summary import draw_means
from ca_mesa.studies.claims import METHOD, NEGATIVE, POSITIVE, Claim, Within, estimate, verdicts
from ca_mesa.studies.report import Plot, Report, Section
from ca_mesa.studies.runner import Runner
from ca_mesa.studies.statistics import Across, Of, Sample, Statistic

KS, REWIRINGS, HORIZON = (4, 8, 16, 32), (0, 0.01, 0.03, 0.1, 0.3, 1), 3000
TRUSTS = ("0.5", "0.8", "0.95", "0.99", "optimal")
_COST = "total_expected_search_cost"
_AIMS = [_COST, "gini", "herded"]
_MEASURES = {
    _COST: "Expected search cost",
    "gini": "Gini among high objects",
    "local_concentration": "Neighbours who agree",
    "concentration": "Strangers who agree",
    "herded": "Runs with a bad majority, ever",
    "peak_low_share": "Peak on one low object",
    "share_low": "On low objects at the end",
}


def _ring_minus_random(column: str, trust: str) -> Statistic:
    mean = Of("mean", column).at(trust=trust)
    return mean.at(rewiring=0) - mean.at(rewiring=1)


def _against_the_favourite(column: str) -> Statistic:
    rival = Of("mean", column).at(k=4, rewiring=0.1, trust="0.95")
    return rival - Of("mean", column).at(k=2, trust="0.95")


CLAIMS = (
    *(
        Claim(
            "6.1, a conjecture",
            f"With e0 {trust}, as a mean over k, clustering {words}",
            Across("mean", _ring_minus_random(column, trust), "k", KS),
            expected,
        )
        for trust in ("optimal", "0.95", "0.5")
        for words, column, expected in (
            ("lowers inequality", "gini", NEGATIVE),
            ("makes a bad majority rarer", "herded", NEGATIVE),
            ("costs at most 20 rounds more", _COST, Within(most=20)),
            ("leaves at most 1% more on low objects", "share_low", Within(most=0.01)),
            ("makes agreement more local", "excess_agreement", POSITIVE),
        )
    ),
    Claim(
        "our question",
        "The favourite costs less than k = 4 with 10% rewired",
        _against_the_favourite(_COST),
        POSITIVE,
    ),
    Claim(
        "our question",
        "The favourite is more equal than k = 4 with 10% rewired",
        _against_the_favourite("gini"),
        POSITIVE,
    ),
)


def run(runner: Runner) -> Report:
    """Run small worlds of each degree, rewiring and e0."""
    trusts = [{"rationality": "common", "epsilon": float(e)} for e in TRUSTS[:-1]] + [{}]
    shapes = [{"k": 2, "rewiring": 0}] + [{"k": k, "rewiring": r} for k in KS for r in REWIRINGS]
    runs = runner.sweep(
        "topology",
        replicates=100,
        fixed={"network": "small_world", "certainty": None, "max_rounds": HORIZON},
        cases=[shape | trust for shape in shapes for trust in trusts],
    ).runs
    runs = runs.assign(
        trust=[f"{e:g}" if pd.notna(e) else "optimal" for e in runs["epsilon"]],
        herded=runs["low_majority_rounds"] > 0,
        share_low=1 - runs["share_high"],
        excess_agreement=runs["local_concentration"] - runs["concentration"],
    )
    sample = Sample(runs, 0)
    keys = ["trust", "k", "rewiring"]
    summary = summarise(runs, keys, [*_MEASURES, "all_low"])
    means = summary.pivot_table("mean", keys, "outcome").reset_index()
    aims = means[_AIMS].to_numpy()
    beats = (aims[:, None] <= aims).all(axis=2) & (aims[:, None] < aims).any(axis=2)
    means["on_frontier"] = ~beats.any(axis=0)
    (favourite,) = means.index[(means["k"] == 2) & (means["trust"] == "0.95")]
    shown = [*keys, *_AIMS, "share_low"]
    frontier = Section(
        "The frontier",
        [
            "A setting is on the frontier if no other has a lower mean cost, Gini and risk of a "
            f"bad majority all at once. Of {len(means)} settings, {means['on_frontier'].sum()} are "
            f"on it, and {beats[:, favourite].sum()} beat the paper's favourite (k = 2, e0 = 0.95) "
            "on all three. Means carry sampling error, so near ties could fall either way."
        ],
        [
            Plot(
                "Frontier",
                "Each dot is a setting. Those on the frontier are ringed.",
                _frontier,
                (means, favourite),
            )
        ],
        {
            "frontier": means.loc[means["on_frontier"], shown].sort_values(_COST),
            "better_than_favourite": means.loc[beats[:, favourite], shown],
        },
    )
    plots = [
        Plot(
            f"Rewiring, e0 {trust}",
            "Means with 95% intervals.",
            _by_rewiring,
            (some[some["k"] > 2],),
        )
        for trust, some in summary.groupby("trust")
    ]
    method = (
        "Ring lattices, with a share of links redrawn and every degree kept. Runs last "
        f"{HORIZON:,} rounds with the stopping rule off, so that a herd that is quickly sure and "
        "wrong goes on paying. A claim about clustering is the ring minus the fully rewired "
        "network, as a mean over k."
    )
    return Report(
        "Does clustering tame cumulative advantage?",
        "Small worlds of equal degree, from a ring lattice to a random network.",
        verdicts(CLAIMS, sample),
        [
            Section(
                "The ring less the random network",
                ["A mean over k hides much: these are the differences at each k."],
                tables={"clustering": _by_degree(sample)},
            ),
            frontier,
            Section("By rewiring", plots=plots, tables={"summary": summary}),
            Section("Method", [method, METHOD]),
        ],
    )


def _by_degree(sample: Sample) -> pd.DataFrame:
    rows = [
        (trust, column, k, *estimate(_ring_minus_random(column, trust).at(k=k), sample))
        for trust in TRUSTS
        for column in (*_AIMS, "share_low")
        for k in KS
    ]
    return pd.DataFrame(rows, columns=["trust", "outcome", "k", "difference", "low", "high"])


def _frontier(means: pd.DataFrame, favourite: int) -> Figure:
    figure, axes = panels(1, 2, (10, 4.4), sharex=True)
    for ax, column in zip(axes, _AIMS[1:], strict=True):
        for (rewiring, some), colour in zip(
            means.groupby("rewiring"), series_colours(len(REWIRINGS)), strict=True
        ):
            ax.scatter(some[_COST], some[column], 22, [colour], label=f"rewiring {rewiring:g}")
        best = means[means["on_frontier"]]
        ax.scatter(
            best[_COST],
            best[column],
            70,
            "none",
            edgecolors=palette.INK,
            lw=0.7,
            label="on the frontier",
        )
        ax.scatter(
            *means.loc[favourite, [_COST, column]],
            190,
            palette.LOW,
            marker="*",
            label="the paper's favourite",
        )
        log_axis(ax, "x")
        ticks = [tick for tick in (30, 100, 300, 1000) if tick < means[_COST].max() * 1.2]
        ax.set(xlabel=f"{_MEASURES[_COST]} (log scale)", ylabel=_MEASURES[column], xticks=ticks)
    legend_below(figure, axes[0])
    return figure


def _by_rewiring(summary: pd.DataFrame) -> Figure:
    figure, axes = panels(2, 3, (10, 5.8))
    places = summary.assign(rewiring=np.searchsorted(REWIRINGS, summary["rewiring"]))
    for ax, column in zip(axes, [name for name in _MEASURES if name != "herded"], strict=True):
        draw_means(ax, places[places["outcome"] == column], "rewiring", ["k"])
        ax.set_xticks(range(len(REWIRINGS)), [f"{r:g}" for r in REWIRINGS])
        ax.set(title=_MEASURES[column], ylim=(0, max(0.05, ax.get_ylim()[1])))
    legend_below(figure, axes[0])
    return figure
