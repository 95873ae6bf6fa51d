"""Footnote 8: an e0 trajectory that reproduces itself, and whether a chooser should follow it."""

from typing import Any

import pandas as pd
from matplotlib.figure import Figure

from ca_mesa import palette
from ca_mesa.experiments.summaries import summarise
from ca_mesa.figures.style import legend_below, log_axis, panels, series_colours
from ca_mesa.figures.summary import draw_means
from ca_mesa.studies.bench import Bench
from ca_mesa.studies.claims import METHOD, Claim, Within, verdicts
from ca_mesa.studies.equilibrium.search import RUNS_A_STEP, SEARCH, STEPS
from ca_mesa.studies.paper.experiments import KS
from ca_mesa.studies.report import Plate, Report, Section
from ca_mesa.studies.statistics import Computed, Of, Sample

HORIZON, TARGET = 1000, 0.02
_ENDINGS: dict[str, dict[str, Any]] = {
    "fixed horizon": {"certainty": None, "horizon": HORIZON},
    "stopping rule": {"certainty": 0.99, "horizon": 20_000},
}
_GUESSES, _GUESS_HORIZON = (0.0, 0.5, 1.0), 300
_DEPARTURES = (0.0, 0.5, 0.9, 0.99, 1.0)
_MANY = 100  # runs, for a round's rate to be more than the luck of a few
_PARAGRAPHS = (
    "Round t's false-stayer rate is settled before round t's e0 is used, so it depends only on "
    "earlier values. A trajectory that reproduces itself is therefore *unique*, and can be built "
    "round by round: play many populations in step, and set each e0 to their pooled rate. Where "
    "the stopping rule leaves few runs going, a few damped steps on many more runs refine it.",
    "A *residual* is the gap in one round between the trajectory and the pooled rate of fresh runs "
    "that follow it. It includes the sampling error of those runs. "
    "Under the stopping rule the last "
    f"rounds are reached by one run alone, so the table also gives the largest residual among "
    f"rounds that {_MANY} runs reach. As a check on uniqueness, {STEPS} damped steps of "
    f"{RUNS_A_STEP} runs start from three constant guesses, over {_GUESS_HORIZON} rounds.",
    f"A *departure* is one chooser's use of a constant e0 for {HORIZON:,} rounds, while the rest "
    "follow the fixed-horizon trajectory. Its *gain* is the search cost that it saves, on paired "
    "seeds. Only these few departures are tried, so a lack of gain does not prove an equilibrium.",
)


def run(bench: Bench) -> Report:
    cases = [_search(bench, k, ending) for ending in reversed(_ENDINGS) for k in reversed(KS)]
    table, curves = _solved(bench, "trajectories", cases=cases)
    fixed = curves[curves["ending"] == "fixed horizon"]
    guessing = {"horizon": _GUESS_HORIZON, "n_tests": round(1000 * bench.scale)}
    grid = {"k": KS, "first_guess": _GUESSES[:: 2 if bench.is_quick else 1]}
    _, guessed = _solved(bench, "guesses", fixed=guessing, grid=grid)
    guessed = guessed.merge(
        fixed[["k", "round", "epsilon0"]], on=["k", "round"], suffixes=("", "_built")
    )
    guessed["gap"] = (guessed["epsilon0"] - guessed["epsilon0_built"]).abs()
    guesses = guessed.groupby(["k", "first_guess"], as_index=False).agg(
        largest_residual=("residual", "max"), largest_gap_to_the_built_one=("gap", "max")
    )
    gains = pd.concat(_gains(bench, k, curve["epsilon0"]) for k, curve in fixed.groupby("k"))
    claims = [
        Claim(
            "footnote 8",
            f"{row.ending.capitalize()}, k = {row.k}: the trajectory reproduces itself",
            Computed("largest residual of any round", row.largest_residual.__float__),
            Within(most=TARGET),
        )
        for row in table.itertuples()
    ] + [
        Claim(
            "our question",
            f"k = {k}: one chooser saves under a round by using e0 = {departure:g}",
            Of("mean", "gain").at(k=k, deviator_epsilon0=departure),
            Within(most=1),
        )
        for k in KS
        for departure in _DEPARTURES
    ]
    summary = summarise(gains, ["k", "deviator_epsilon0"], "gain")
    plates = [
        Plate(
            "Trajectories",
            "Above: each trajectory. Below: its residual on fresh runs.",
            _trajectories,
            (curves,),
        ),
        Plate(
            "Departures",
            "Rounds on low objects saved, with 95% intervals.",
            _departures,
            (summary,),
        ),
    ]
    return Report(
        "The equilibrium that the paper left open",
        "Choosers who know how the false-stayer rate grows on average, and "
        "not its value in their own run.",
        verdicts(claims, Sample(gains, 0)),
        [
            Section(
                "Self-consistency",
                plates=plates[:1],
                tables={"residuals": table, "guesses": guesses},
            ),
            Section("Is it Nash?", plates=plates[1:], tables={"gains": summary}),
            Section("Method", [*_PARAGRAPHS, METHOD]),
        ],
    )


def _search(bench: Bench, k: int, ending: str) -> dict[str, Any]:
    is_short = ending == "stopping rule" and k >= 32  # most runs end early, so many are needed
    return _ENDINGS[ending] | {
        "k": k,
        "n_runs": round(1000 * min(bench.scale, 2)),
        "n_tests": round((20_000 if is_short else 2000) * bench.scale),
        "refinements": 3 * is_short,
    }


def _solved(bench: Bench, name: str, **design: Any) -> tuple[pd.DataFrame, pd.DataFrame]:
    """A row per search, and one per search and round."""
    results = bench.sweep(f"{name}-x{bench.scale:g}", SEARCH, replicates=1, history=True, **design)
    runs = results.runs
    runs["ending"] = runs["certainty"].isna().map({True: "fixed horizon", False: "stopping rule"})
    curves = results.histories().merge(runs[["cell", "ending", "k", "first_guess"]])
    curves["residual"] = (curves["epsilon0"] - curves["realised"]).abs()
    worst = curves.loc[curves.groupby("cell")["residual"].idxmax()].set_index("cell")
    residuals = pd.DataFrame(
        {
            "largest_residual": worst["residual"],
            "in_round": worst["round"],
            "runs_in_that_round": worst["running"],
            f"largest_with_{_MANY}_runs": curves[curves["running"] >= _MANY]
            .groupby("cell")["residual"]
            .max(),
        }
    )
    shown = ["ending", "k", *residuals, *SEARCH.outcomes]
    return runs.join(residuals, on="cell")[shown].sort_values(["ending", "k"]), curves


def _gains(bench: Bench, k: int, trajectory: pd.Series) -> pd.DataFrame:
    following = {"rationality": "custom", "epsilon0_trajectory": trajectory.round(4).tolist()}
    runs = bench.sweep(
        f"departures-{k}-x{bench.scale:g}",
        replicates=1000,
        paired=True,
        fixed=following | {"k": k, "n_deviators": 1, "certainty": None, "max_rounds": HORIZON},
        grid={"deviator_epsilon0": [None, *_DEPARTURES]},
    ).read(["cell", "replicate", "run_seed", "k", "deviator_epsilon0", "deviator_cost"])
    is_control = runs["deviator_epsilon0"].isna()
    usual = runs[is_control].set_index("replicate")["deviator_cost"]
    return runs.assign(gain=runs["replicate"].map(usual) - runs["deviator_cost"])[~is_control]


def _trajectories(curves: pd.DataFrame) -> Figure:
    figure, axes = panels(2, 2, (10, 6), sharex="col", sharey="row")
    for top, bottom, ending in zip(axes[:2], axes[2:], _ENDINGS, strict=True):
        by_k = curves[curves["ending"] == ending].groupby("k")
        for (k, curve), colour in zip(by_k, series_colours(len(KS)), strict=True):
            top.plot(curve["round"], curve["epsilon0"], color=colour, label=f"k = {k}")
            bottom.plot(curve["round"], curve["residual"], color=colour, lw=0.7)
        bottom.axhline(TARGET, color=palette.LOW, ls="--", lw=1)
        top.set_title(ending.capitalize())
        bottom.set_xlabel("Round (log scale)")
        log_axis(bottom, "x")
    axes[0].set_ylabel("e0")
    axes[2].set_ylabel("Residual")
    legend_below(figure, axes[0])
    return figure


def _departures(summary: pd.DataFrame) -> Figure:
    figure, (ax,) = panels(1, 1, (7, 4.2))
    draw_means(ax, summary.rename(columns={"deviator_epsilon0": "e0"}), "k", ["e0"])
    ax.axhline(0, color=palette.MUTED, lw=0.8)
    ax.set_ylabel("Gain from departing")
    legend_below(figure, ax)
    return figure
