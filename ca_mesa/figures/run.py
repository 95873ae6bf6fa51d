"""One run's history, for each model."""

from collections.abc import Callable
from typing import Any

from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import PercentFormatter

from ca_mesa import palette
from ca_mesa.contagion.simulation import ContagionRun
from ca_mesa.figures.style import legend_below, log_axis, panels, plain
from ca_mesa.herding.simulation import Run
from ca_mesa.learning.simulation import LearningRun


def _herding(run: Run) -> Figure:
    history, rounds = run.history, run.history["round"]
    figure, (shares, epsilon, gini, cost) = panels(2, 2, (10, 6.5), sharex=True)
    figure.suptitle(_heading(run), fontsize=11)
    dot = "o" if run.rounds == 1 else None

    colours = palette.object_colours(run.is_high)
    for share, colour, high in zip(run.share_history.T, colours, run.is_high, strict=True):
        shares.plot(
            rounds, share, color=colour, lw=1.5 if high else 0.8, zorder=2 + high, marker=dot
        )
    keys = [Line2D([], [], color=palette.HIGH), Line2D([], [], color=palette.LOW, lw=0.8)]
    shares.legend(keys, ["high quality", "low quality"], frameon=False, loc="upper left")
    shares.set(title="Share of choosers on each object", ylim=(0, None))
    shares.yaxis.set_major_formatter(PercentFormatter(1))

    for ax, column, label, colour, width in [
        (epsilon, "false_stay_rate", "true false-stayer rate", "#bbbbbb", 3.0),
        (epsilon, "epsilon0", "e0 in use", palette.INK, 0.8),
        (gini, "gini", None, palette.INK, 1.5),
        (cost, "total_expected_search_cost", "expected", "#bbbbbb", 3.0),
        (cost, "total_search_cost", "real (equation 5)", palette.INK, 0.8),
    ]:
        ax.plot(rounds, history[column], label=label, color=colour, lw=width, marker=dot)
    epsilon.set(title="Staying after a failure", ylim=(-0.02, 1.02))
    gini.set(title="Gini among high-quality objects", ylim=(0, 1))
    cost.set(title="Total search cost")
    epsilon.legend(frameon=False, loc="lower right")
    cost.legend(frameon=False, loc="upper left")
    for ax in (gini, cost):
        ax.set_xlabel("Round (log scale)")
        log_axis(ax, "x")
    return figure


def _learning(run: LearningRun) -> Figure:
    figure, (shares, payoff) = panels(1, 2, (10, 4), sharex=True)
    figure.suptitle(_heading(run), fontsize=11)
    labels, rounds = run.parameters.table.labels, run.history["round"]
    lines = zip(run.share_history.T, labels, palette.action_colours(len(labels)), strict=True)
    for share, label, colour in lines:
        shares.plot(rounds, share, color=colour, label=plain(label) if len(labels) <= 20 else None)
    shares.set(title="Chance of each action", ylim=(0, 1.02), xlabel="Round (log scale)")
    payoff.plot(rounds, run.history["mean_payoff"], color=palette.INK, lw=1)
    payoff.set(title="Mean payoff", xlabel="Round (log scale)")
    log_axis(shares, "x")
    legend_below(figure, shares)
    return figure


def _contagion(run: ContagionRun) -> Figure:
    figure, (ax,) = panels(1, 1, (7, 4))
    figure.suptitle(_heading(run), fontsize=11)
    ax.plot(run.history["round"], run.history["share"], color=palette.HIGH)
    ax.set(xlabel="Round", ylabel="Share who follow the new strategy", ylim=(0, 1.02))
    return figure


def _heading(run: Any) -> str:
    return plain(run.summary().partition("\n\n")[0])


FIGURES: dict[str, Callable[[Any], Figure]] = {
    "herding": _herding,
    "learning": _learning,
    "contagion": _contagion,
}
