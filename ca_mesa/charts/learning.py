"""The charts of a learning run, and of a contagion."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from ca_mesa import palette
from ca_mesa.charts.parts import SHARE, Axis, Chart, Series, level, line

if TYPE_CHECKING:
    from ca_mesa.contagion.simulation import ContagionView
    from ca_mesa.learning.games import Game
    from ca_mesa.learning.parameters import Parameters

NEW_STRATEGY = "new strategy"
_MOST_NAMED = 6


def colours(game: Game) -> list[str]:
    """Each action's. Among many alternatives, the best are blue."""
    if len(game.labels) <= _MOST_NAMED or game.has_opponents:
        return palette.action_colours(len(game.labels))
    best = max(game.payoffs)
    return palette.object_colours(payoff == best for payoff in game.payoffs)


def shares(game: Game, history: Any, tipping_point: float | None = None, **chart: Any) -> Chart:
    rounds, y, own, note = history["round"], history["shares"].T, colours(game), ""
    named = zip(game.labels, y, own, strict=True)
    series = [Series(label, rounds, [row], [colour]) for label, row, colour in named]
    if len(series) > _MOST_NAMED and not game.has_opponents:
        series, note = [Series("", rounds, y, own)], "blue is best"
    if tipping_point:
        series.append(level(f"tips at {tipping_point:.1%}", chart["x"], tipping_point))
    return Chart(note=note, series=series, y=SHARE, **chart)


def payoffs(settings: Sequence[Parameters], lines: list[Series], **chart: Any) -> Chart:
    """On an axis that holds every payoff of these runs' games."""
    tables = [np.array(table) for p in settings for table in p.table.tables(p.group_size)]
    y = Axis(
        least=min(0, *(math.floor(table.min()) for table in tables)),
        most=max(math.ceil(table.max()) for table in tables),
    )
    return Chart(key="payoff", title="Mean payoff", series=lines, y=y, **chart)


def adopters(run: ContagionView, history: Any, **chart: Any) -> Chart:
    note = f"R0 = {run.r0:.2f}"
    if abs(run.effective_r0 - run.r0) > 0.005:
        note += f"; in effect {run.effective_r0:.2f}"
    series = [line(NEW_STRATEGY, history, "share", palette.HIGH)]
    return Chart(key="contagion", note=note, series=series, y=SHARE, **chart)
