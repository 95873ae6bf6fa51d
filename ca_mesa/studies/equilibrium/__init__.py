"""Footnote 8: an e0 trajectory that reproduces itself, and whether a chooser should follow it."""

from typing import Any

import pandas as pd
from matplotlib.figure import Figure

from ca_mesa import palette
from ca_mesa.experiments.summaries import summarise
from ca_mesa.figures.style import legend_below, log_axis, panels, series_colours
from ca_mesa.figures.summary import draw_means
from ca_mesa.studies.claims import METHOD, Claim, Within, verdicts
from ca_mesa.studies.equilibrium.search import ITERATION, ONE_PASS, STEPS
from ca_mesa.studies.paper.experiments import KS
from ca_mesa.studies.report import Plot, Report, Section
from ca_mesa.studies.runner import Runner
from ca_mesa.studies.statistics import Computed, Of, Sample

HORIZON, TARGET = 1000, 0.02
_ENDINGS: dict[str, dict[str, Any]] = {
    "fixed horizon": {"certainty": None, "horizon": HORIZON},
    "stopping rule": {"certainty": 0.99, "horizon": 20_000},
}
# To build from, and to test on. At a large k most runs end early, so many are needed.
_RUNS_UNTIL_SURE = dict.fromkeys(KS, (1000, 600)) | {32: (3000, 3000), 64: (8000, 8000)}
_GUESSES, _GUESS_HORIZON = (0.0, 0.5, 1.0), 300
_DEPARTURES = (0.0, 0.5, 0.9, 0.99, 1.0)
_DEPARTING = 4  # choosers: few enough to change little, and a quarter of the noise of one
_MANY = 100  # runs, for a round's rate to be more than the luck of a few
_PARAGRAPHS = (
    "Round t's false-stayer rate is settled before round t's e0 is used, so it depends only on "
    "earlier values. A trajectory that reproduces itself is therefore *unique*, and can be built "
    "round by round: play many populations in step, and set each e0 to their pooled rate. They "
    "are played in batches, and each batch is pooled with those before it. As a check, "
    f"{STEPS} damped steps of the paper's iteration start from three constant guesses, "
    f"over {_GUESS_HORIZON} rounds.",
    "A *residual* is the gap in one round between the trajectory and the pooled rate of fresh runs "
    "that follow it. It includes the sampling error of those runs. Under the stopping rule the "
    f"last rounds are reached by one run alone, so the claims are about rounds that {_MANY} runs "
    "reach. The table also gives the largest residual of any round.",
    f"A *departure* is the use of a constant e0 by {_DEPARTING} choosers of the 400, for "
    f"{HORIZON:,} rounds, while the rest follow the fixed-horizon trajectory. Its *gain* is the "
    "others' search cost less theirs, in the same run. Only these few departures are tried, so a "
    "lack of gain does not prove an equilibrium.",
)


def run(runner: Runner) -> Report:
    """Build the trajectory for each k and ending, test it, and try departures from it."""
    table, curves = _built(runner)
    fixed = curves[curves["ending"] == "fixed horizon"]
    guesses, gains = _guesses(runner, fixed), _gains(runner, fixed)
    claims = [
        Claim(
            "footnote 8",
            f"{row.ending.capitalize()}, k = {row.k}: the trajectory reproduces itself",
            Computed(f"largest residual with {_MANY} runs", row.largest_residual.__float__),
            Within(most=TARGET),
        )
        for row in table.itertuples()
    ] + [
        Claim(
            "our question",
            f"k = {k}: a chooser saves under a round by using e0 = {departure:g}",
            Of("mean", "gain").at(k=k, deviator_epsilon0=departure),
            Within(most=1),
        )
        for k in KS
        for departure in _DEPARTURES
    ]
    summary = summarise(gains, ["k", "deviator_epsilon0"], "gain")
    plots = [
        Plot(
            "Trajectories",
            "Above: each trajectory. Below: its residual on fresh runs.",
            _trajectories,
            (curves,),
        ),
        Plot(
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
                plots=plots[:1],
                tables={"residuals": table, "guesses": guesses},
            ),
            Section("Is it Nash?", plots=plots[1:], tables={"gains": summary}),
            Section("Method", [*_PARAGRAPHS, METHOD]),
        ],
    )


def _search(k: int, ending: str, scale: float) -> dict[str, Any]:
    n_runs, n_tests = _RUNS_UNTIL_SURE[k] if ending == "stopping rule" else (1000, 1000)
    counts = {"n_runs": round(n_runs * scale), "n_tests": round(n_tests * scale)}
    return _ENDINGS[ending] | {"k": k} | counts


def _built(runner: Runner) -> tuple[pd.DataFrame, pd.DataFrame]:
    """A row per search, and one per search and round."""
    # The longest come first, so that the workers finish together.
    cases = [_search(k, ending, runner.scale) for ending in reversed(_ENDINGS) for k in KS[::-1]]
    name = f"trajectories-x{runner.scale:g}"
    results = runner.sweep(name, ONE_PASS, replicates=1, history=True, cases=cases)
    runs = results.runs
    runs["ending"] = runs["certainty"].isna().map({True: "fixed horizon", False: "stopping rule"})
    curves = results.histories().merge(runs[["cell", "ending", "k"]])
    curves["residual"] = (curves["epsilon0"] - curves["realised"]).abs()
    worst = curves.loc[curves.groupby("cell")["residual"].idxmax()].set_index("cell")
    well_attended = curves[curves["running"] >= _MANY].groupby("cell")
    residuals = pd.DataFrame(
        {
            "largest_residual": well_attended["residual"].max(),
            "up_to_round": well_attended["round"].max(),
            "largest_of_any_round": worst["residual"],
            "in_round": worst["round"],
            "runs_in_that_round": worst["running"],
        }
    )
    shown = ["ending", "k", *residuals, *ONE_PASS.outcomes]
    return runs.join(residuals, on="cell")[shown].sort_values(["ending", "k"]), curves


def _guesses(runner: Runner, built: pd.DataFrame) -> pd.DataFrame:
    results = runner.sweep(
        f"guesses-x{runner.scale:g}",
        ITERATION,
        replicates=1,
        history=True,
        fixed={"horizon": _GUESS_HORIZON, "n_runs": round(1000 * runner.scale)},
        grid={"k": KS, "first_guess": _GUESSES},
    )
    curves = results.histories().merge(results.runs[["cell", "k", "first_guess"]])
    curves = curves.merge(built, on=["k", "round"], suffixes=("", "_built"))
    gaps = curves.assign(gap=(curves["epsilon0"] - curves["epsilon0_built"]).abs())
    by_guess = gaps.groupby(["k", "first_guess"], as_index=False)
    return by_guess.agg(largest_gap_to_the_built_one=("gap", "max"))


def _gains(runner: Runner, built: pd.DataFrame) -> pd.DataFrame:
    following = {"rationality": "custom", "certainty": None, "max_rounds": HORIZON}
    runs = runner.sweep(
        f"departures-x{runner.scale:g}",
        replicates=250,
        fixed=following | {"n_deviators": _DEPARTING},
        cases=[
            {"k": k, "epsilon0_trajectory": curve["epsilon0"].round(4).tolist()}
            for k, curve in built.groupby("k")
        ],
        grid={"deviator_epsilon0": _DEPARTURES},
    ).read(["cell", "run_seed", "k", "deviator_epsilon0", "deviator_cost", "others_cost"])
    return runs.assign(gain=runs["others_cost"] - runs["deviator_cost"])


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
