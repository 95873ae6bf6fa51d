"""The chapter's figures, and ours on culture and on every rule in every game."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from ca_mesa import palette
from ca_mesa.experiments.summaries import summarise
from ca_mesa.figures.style import legend_below, log_axis, panels, series_colours
from ca_mesa.figures.summary import draw_means
from ca_mesa.learning.analysis import tipping_point
from ca_mesa.learning.games import culture_strategy
from ca_mesa.learning.simulation import learn
from ca_mesa.studies.chapter.examples import buy_in_needed
from ca_mesa.studies.chapter.experiments import GAMMAS, HORIZON


def _four_runs(ax: Any, seed: int, **settings: Any) -> None:
    for offset, colour in enumerate(series_colours(4)):
        run = learn(run_seed=seed + offset, history="shares", **settings)
        ax.plot([0.5, *run.share_history[:, 1]], color=colour, lw=1.3)
    ax.set(xlabel="Period", ylim=(0, 1.02))


def reinforcement(seed: int) -> Figure:
    """Figure 26.2, at each gamma."""
    figure, axes = panels(1, len(GAMMAS), (9.5, 3), sharey=True)
    for ax, gamma in zip(axes, GAMMAS, strict=True):
        _four_runs(ax, seed, n_learners=2, gamma=gamma, max_rounds=HORIZON)
        log_axis(ax, "x", linear_below=1)
        ax.set(title=f"gamma = {gamma:.2g}", xlim=(0, HORIZON))
    axes[0].set_ylabel("Chance of the guzzler")
    return figure


def replicator(seed: int) -> Figure:
    """Figure 26.3, beside an infinite population."""
    figure, (ax,) = panels(1, 1, (5.5, 3.4))
    _four_runs(ax, seed, rule="finite_replicator", max_rounds=10)
    exact = learn(rule="replicator", max_rounds=10, history="shares").share_history[:, 1]
    ax.plot([0.5, *exact], color=palette.INK, ls="--", lw=1, label="an infinite population")
    ax.set_ylabel("Chance of the guzzler")
    ax.legend(frameon=False, loc="lower right")
    return figure


def culture(runs: pd.DataFrame) -> Figure:
    """How far a strategy spreads, and the buy-in that it needs."""
    figure, (spreading, game) = panels(1, 2, (9.5, 3.8))
    table = summarise(runs.rename(columns={"experiment": "people"}), ["r0", "people"], "share")
    draw_means(spreading, table, "r0", ["people"])
    spreading.set(title="Contagion", xlabel="R0", ylabel="Adopters after 500 rounds")
    legend_below(figure, spreading)
    payoffs = np.linspace(225, 600, 100)
    game.plot(
        payoffs,
        [tipping_point(culture_strategy(p)) for p in payoffs],
        color=palette.INK,
        label="formula",
    )
    found = [buy_in_needed(culture_strategy(p)) for p in payoffs[::11]]
    game.plot(payoffs[::11], found, "o", color=palette.HIGH, ms=4, label="replicator runs")
    game.set(
        title="The game", xlabel="Payoff when both innovate", ylabel="Buy-in needed", ylim=(0, 1)
    )
    game.legend(frameon=False)
    return figure


def rules_by_games(wide: pd.DataFrame) -> Figure:
    """A heat map of ``by_rule_and_game``."""
    figure, (ax,) = panels(1, 1, (9.5, 4))
    ax.imshow(wide, cmap="Blues", vmin=0, vmax=1, aspect="auto")
    ax.grid(visible=False)
    for (row, column), share in np.ndenumerate(wide):
        ax.text(
            column, row, f"{share:.0%}", ha="center", va="center", color="w" if share > 0.5 else "k"
        )
    ax.set_xticks(
        range(wide.shape[1]), [name.replace("_", "\n", 1).replace("_", " ") for name in wide]
    )
    ax.set_yticks(range(len(wide)), wide.index)
    return figure
