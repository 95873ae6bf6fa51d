"""Section 5.4: is restraint against each chooser's interest, and who loses without it?"""

from collections.abc import Iterator
from typing import Any

import pandas as pd
from matplotlib.figure import Figure

from ca_mesa import palette
from ca_mesa.experiments.summaries import summarise
from ca_mesa.figures.style import legend_below, log_axis, panels
from ca_mesa.figures.summary import draw_means
from ca_mesa.studies.claims import METHOD, NEGATIVE, POSITIVE, Claim, estimate, verdicts
from ca_mesa.studies.report import Plot, Report, Section
from ca_mesa.studies.runner import Case, Runner
from ca_mesa.studies.statistics import Of, Sample

EVERYONE = 400
E0S, FAVOURITE_E0 = (0.9, 0.95, 0.98, 0.99), 0.95
HORIZONS, USUAL_HORIZON = (100, 300, 1000, 3000, 10_000), 3000
COUNTS = (1, 40, 200, EVERYONE)  # those in between are run at the favourite e0 only
DEVIATIONS: dict[str, dict[str, Any]] = {
    "watch 64": {"deviator_k": 64},
    "true rate": {"true_rate": True},
    "trust more": {"deviator_epsilon0": 0.5},
    "watch 64, true rate": {"deviator_k": 64, "true_rate": True},
    "watch 64, trust more": {"deviator_k": 64, "deviator_epsilon0": 0.5},
}
_NONE, _TWO_WAY = "none", "two-way links to 64"
_COMPARED = ["deviator_cost", "others_cost", "gini"]
_KEYS = ["e0", "deviation", "n_deviators", "horizon"]
_METHOD = (
    "Everyone starts from k = 2 and one constant e0, with the stopping rule off. The paper's "
    "favourite is e0 = 0.95. Its two temptations are to *watch 64* and to use the *true rate* of "
    "false staying as e0. To *trust more* is to use e0 = 0.5. A deviator's extra links are "
    "one-way; the table also has everyone on a network of two-way links. A *change* is a run's "
    "value minus that of the same choosers, on the same seed, when nobody deviates. Costs are "
    "expected rounds on low objects. A deviation is a *dilemma* if the interval of the mean "
    "change is below zero for a lone deviator, and above zero when all deviate."
)


def _change(column: str, deviation: str, count: int, e0: float) -> Of:
    where = {"deviation": deviation, "n_deviators": count, "e0": e0, "horizon": USUAL_HORIZON}
    return Of("mean", f"{column}_change", where)


def _source(deviation: str, e0: float, column: str, count: int) -> str:
    """The paper speaks of its favourite alone, and does not say that watching raises costs."""
    is_cost_of_watching = "watch" in deviation and (column, count) == ("deviator_cost", EVERYONE)
    return "5.4" if e0 == FAVOURITE_E0 and not is_cost_of_watching else "our question"


CLAIMS = (
    *(
        Claim(
            _source(deviation, e0, column, count),
            f"{deviation.capitalize()}, from e0 = {e0}: {words}",
            _change(column, deviation, count, e0),
            sign,
        )
        for deviation in ("watch 64", "true rate", "watch 64, true rate")
        for e0 in E0S
        for words, column, count, sign in (
            ("a lone deviator gains", "deviator_cost", 1, NEGATIVE),
            ("choosers pay more when all do it", "deviator_cost", EVERYONE, POSITIVE),
            ("producers are less equal when all do it", "gini", EVERYONE, POSITIVE),
        )
    ),
    Claim(
        "our question",
        f"When half watch 64, from e0 = {FAVOURITE_E0}, the other half pay more",
        _change("others_cost", "watch 64", EVERYONE // 2, FAVOURITE_E0),
        POSITIVE,
    ),
)


def run(runner: Runner) -> Report:
    """Let one chooser, and then more, stop holding back, at each e0."""
    runs = _with_changes(
        runner.compare(
            "deviations",
            _cases(),
            replicates=200,
            paired=True,
            fixed={"rationality": "custom", "certainty": None, "max_rounds": HORIZONS[-1]},
            history=[*_COMPARED, "all_low"],
            history_at=HORIZONS,
        ).rename(columns={"round": "horizon"})
    )
    costs = pd.DataFrame(_costs(keys, some) for keys, some in runs.groupby(_KEYS, sort=False))
    drawn = runs[runs["deviation"].isin(DEVIATIONS)]
    usual, favourite = drawn["horizon"] == USUAL_HORIZON, drawn["e0"] == FAVOURITE_E0
    changes = f"Mean changes over {USUAL_HORIZON:,} rounds, with 95% intervals"
    plots = [
        Plot("By e0", f"{changes}.", _by_e0, (drawn[usual],)),
        Plot("Who pays", f"{changes}, from e0 = 0.95.", _by_count, (drawn[usual & favourite],)),
        Plot(
            "Horizons",
            "The change in the deviators' cost from e0 = 0.95, as a mean and as a median.",
            _by_horizon,
            (drawn[favourite],),
        ),
    ]
    return Report(
        "Is restraint a social dilemma?",
        "One chooser, and then a growing share, stops holding back. The claims are about "
        f"{USUAL_HORIZON:,} rounds.",
        verdicts(CLAIMS, Sample(runs, 0)),
        [
            Section("Results", plots=plots, tables={"dilemmas": dilemmas(costs), "costs": costs}),
            Section("Method", [_METHOD, METHOD]),
        ],
    )


def dilemmas(costs: pd.DataFrame) -> pd.DataFrame:
    """From the table of costs, a row per deviation, e0 and horizon: is it a dilemma?"""
    indexed = costs[costs["deviation"] != _NONE].set_index(["deviation", "e0", "horizon"])
    one, everyone = (indexed[indexed["n_deviators"] == count] for count in (1, EVERYONE))
    everyone = everyone.loc[one.index]
    return pd.DataFrame(
        {
            "one_deviates": one["deviator_change"],
            "all_deviate": everyone["deviator_change"],
            "is_dilemma": (one["high"] < 0) & (everyone["low"] > 0),
        }
    ).reset_index()


def _cases() -> Iterator[Case]:
    for e0 in E0S:
        for count in COUNTS if e0 == FAVOURITE_E0 else (1, EVERYONE):
            for name in (_NONE, *DEVIATIONS):
                labels = {"e0": e0, "deviation": name, "n_deviators": count}
                yield labels, _settings(e0, count, **DEVIATIONS.get(name, {}))
        labels = {"e0": e0, "deviation": _TWO_WAY, "n_deviators": EVERYONE}
        yield labels, _settings(e0, EVERYONE, k=64)


def _settings(e0: float, count: int, true_rate: bool = False, **others: Any) -> dict[str, Any]:
    own = [None] * count + [e0] * (EVERYONE - count) if true_rate else e0
    return {"k": 2, "epsilon0": own, "n_deviators": count} | others


def _with_changes(runs: pd.DataFrame) -> pd.DataFrame:
    pairing = ["e0", "n_deviators", "horizon", "replicate"]
    restraint = runs[runs["deviation"] == _NONE].set_index(pairing)[_COMPARED]
    usual = restraint.loc[pd.MultiIndex.from_frame(runs[pairing])]
    return runs.join((runs[_COMPARED] - usual.to_numpy()).add_suffix("_change"))


def _costs(keys: Any, runs: pd.DataFrame) -> dict[str, Any]:
    change = estimate(Of("mean", "deviator_cost_change"), Sample(runs))
    return {
        **dict(zip(_KEYS, keys, strict=True)),
        **runs[[*_COMPARED, "all_low"]].mean().to_dict(),
        **dict(zip(("deviator_change", "low", "high"), change, strict=True)),
        "median_change": runs["deviator_cost_change"].median(),
    }


def _by_e0(runs: pd.DataFrame) -> Figure:
    figure, axes = panels(1, 3, (10, 3.7))
    runs = runs[runs["deviation"] != "watch 64, trust more"]  # its lines would hide two others
    contents = (
        ("One deviates: its cost", 1, "deviator_cost_change"),
        ("All deviate: their cost", EVERYONE, "deviator_cost_change"),
        ("All deviate: Gini", EVERYONE, "gini_change"),
    )
    for ax, (title, count, column) in zip(axes, contents, strict=True):
        _draw(ax, summarise(runs[runs["n_deviators"] == count], ["e0", "deviation"], column), "e0")
        ax.set(title=title, xlabel="e0 under restraint")
        ax.set_xticks(E0S, [f"{e0:g}".lstrip("0") for e0 in E0S])
    axes[0].set_ylabel("Change from restraint")
    legend_below(figure, axes[0])
    return figure


def _by_count(runs: pd.DataFrame) -> Figure:
    titles = {
        "deviator_cost_change": "Deviators' search cost",
        "others_cost_change": "The others' search cost",
        "gini_change": "Gini among producers",
    }
    figure, axes = panels(1, 3, (10, 3.9))
    for ax, (column, title) in zip(axes, titles.items(), strict=True):
        _draw(ax, summarise(runs, ["n_deviators", "deviation"], column), "n_deviators")
        ax.set(title=title, xlabel=f"Deviators among {EVERYONE}")
    axes[0].set_ylabel("Change from restraint")
    legend_below(figure, axes[0])
    return figure


def _by_horizon(runs: pd.DataFrame) -> Figure:
    figure, axes = panels(2, 2, (9, 6))
    for column, (count, who) in enumerate(((1, "One deviates"), (EVERYONE, "All deviate"))):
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
