"""Section 5.4: is restraint against each chooser's interest, and who loses without it?"""

from typing import Any

import pandas as pd
from matplotlib.figure import Figure

from ca_mesa import palette
from ca_mesa.experiments.summaries import summarise
from ca_mesa.figures.style import legend_below, log_axis, panels
from ca_mesa.figures.summary import draw_means
from ca_mesa.studies.bench import Bench
from ca_mesa.studies.claims import METHOD, NEGATIVE, POSITIVE, Claim, estimate, verdicts
from ca_mesa.studies.report import Plate, Report, Section
from ca_mesa.studies.statistics import Of, Sample

RESTRAINT = {"k": 2, "rationality": "common", "epsilon": 0.95, "certainty": None}
HORIZONS, COUNTS = (100, 300, 1000, 3000, 10_000), (1, 8, 40, 200, 400)
DEVIATIONS: dict[str, dict[str, Any]] = {
    "watch 8": {"deviator_k": 8},
    "watch 64": {"deviator_k": 64},
    "trust more": {"deviator_epsilon0": 0.5},
    "trust less": {"deviator_epsilon0": 1.0},
    "watch 64, trust more": {"deviator_k": 64, "deviator_epsilon0": 0.5},
}
_KEPT = ["deviator_cost", "others_cost", "gini", "all_low"]
_KEYS = ["deviation", "n_deviators", "horizon"]


def _change(how: str, column: str, deviation: str, count: int, horizon: int = 3000) -> Of:
    return Of(how, f"{column}_change").at(deviation=deviation, n_deviators=count, horizon=horizon)


CLAIMS = (
    *(
        Claim(
            "5.4",
            f"One chooser gains if it may {deviation}, over {horizon:,} rounds",
            _change(how, "deviator_cost", deviation, 1, horizon),
            NEGATIVE,
        )
        for deviation in ("watch 64", "trust more")
        for horizon in (300, 3000, 10_000)
        for how in ("mean", "median")
    ),
    Claim(
        "5.4",
        "When half watch 64, the other half pay more",
        _change("mean", "others_cost", "watch 64", 200),
        POSITIVE,
    ),
    *(
        Claim(
            "5.4",
            f"When all {deviation}, choosers pay more over {horizon:,} rounds",
            _change(how, "deviator_cost", deviation, 400, horizon),
            POSITIVE,
        )
        for deviation in ("watch 64", "trust more", "watch 64, trust more")
        for horizon in (3000, 10_000)
        for how in ("mean", "median")
    ),
    Claim(
        "5.4",
        "When all watch 64, producers are less equal",
        _change("mean", "gini", "watch 64", 400),
        POSITIVE,
    ),
)


def run(bench: Bench) -> Report:
    restraint = _by_horizon_and_seed(bench, "restraint", {})
    runs = pd.concat(_beside(restraint, bench, name) for name in DEVIATIONS)
    sample, rows = Sample(runs, 0), []
    for keys, some in runs.groupby(_KEYS, sort=False):
        row = dict(zip(_KEYS, keys, strict=True))
        row |= {
            f"{name}_{how}": some[name].agg(how) for name in _KEPT[:2] for how in ("mean", "median")
        }
        ends = estimate(Of("mean", "deviator_cost_change"), Sample(some))
        row |= dict(zip(("deviator_change", "low", "high"), ends, strict=True))
        rows.append(row | {name: some[name].mean() for name in _KEPT[2:]})
    costs = pd.DataFrame(rows)
    method = (
        "Everyone starts from the paper's favourite: k = 2 and e0 = 0.95, "
        "with the stopping rule off. "
        "To *trust more* is to use e0 = 0.5, and to *trust less* e0 = 1, which ignores stays. A "
        "deviator's extra links are one-way. A *change* is a run's value minus that of the same "
        "choosers, on the same seed, when nobody deviates. Costs are "
        "expected rounds on low objects."
    )
    usual = runs[runs["horizon"] == 3000]
    plates = [
        Plate("Who pays", "Changes over 3,000 rounds, with 95% intervals.", _by_count, (usual,)),
        Plate(
            "Horizons",
            "The change in the deviators' cost, as a mean and as a median.",
            _by_horizon,
            (runs,),
        ),
    ]
    return Report(
        "Is restraint a social dilemma?",
        "One chooser, and then a growing share, stops holding back.",
        verdicts(CLAIMS, sample),
        [
            Section("Results", plates=plates, tables={"costs": costs}),
            Section("Method", [method, METHOD]),
        ],
    )


def _by_horizon_and_seed(bench: Bench, folder: str, deviation: dict[str, Any]) -> pd.DataFrame:
    results = bench.sweep(
        folder,
        replicates=200,
        paired=True,
        fixed=RESTRAINT | deviation | {"max_rounds": HORIZONS[-1]},
        grid={"n_deviators": COUNTS},
        history=_KEPT,
        history_at=HORIZONS,
    )
    counts = results.runs[["cell", "n_deviators"]].drop_duplicates()
    table = results.histories().merge(counts).rename(columns={"round": "horizon"})
    return table.set_index(["n_deviators", "horizon", "replicate"])


def _beside(without: pd.DataFrame, bench: Bench, name: str) -> pd.DataFrame:
    folder = name.replace(",", "").replace(" ", "-")
    with_it = _by_horizon_and_seed(bench, folder, DEVIATIONS[name])
    changes = (with_it[_KEPT[:3]] - without[_KEPT[:3]]).add_suffix("_change")
    return with_it.join(changes).reset_index().assign(deviation=name)


def _by_count(runs: pd.DataFrame) -> Figure:
    titles = {
        "deviator_cost_change": "Deviators' search cost",
        "others_cost_change": "The others' search cost",
        "gini_change": "Gini among producers",
    }
    figure, axes = panels(1, 3, (10, 3.9))
    for ax, (column, title) in zip(axes, titles.items(), strict=True):
        _draw(ax, summarise(runs, ["n_deviators", "deviation"], column), "n_deviators")
        ax.set(title=title, xlabel="Deviators among 400")
    axes[0].set_ylabel("Change from restraint")
    legend_below(figure, axes[0])
    return figure


def _by_horizon(runs: pd.DataFrame) -> Figure:
    figure, axes = panels(2, 2, (9, 6))
    for column, (count, who) in enumerate(((1, "One deviates"), (400, "All deviate"))):
        table = summarise(
            runs[runs["n_deviators"] == count], ["horizon", "deviation"], "deviator_cost_change"
        )
        medians = table.assign(mean=table["median"], low=table["median"], high=table["median"])
        for ax, how, values in (
            (axes[column], "mean", table),
            (axes[2 + column], "median", medians),
        ):
            _draw(ax, values, "horizon")
            log_axis(ax, "y", linear_below=100)
            ax.set(title=f"{who}: {how}", xlabel="Rounds")
    legend_below(figure, axes[0])
    return figure


def _draw(ax: Any, table: pd.DataFrame, x: str) -> None:
    draw_means(ax, table, x, ["deviation"])
    ax.axhline(0, color=palette.MUTED, lw=0.8)
