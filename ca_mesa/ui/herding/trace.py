"""One chooser's latest rounds: what it held in mind, and what it and its neighbours did."""

import time
from collections import deque
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ca_mesa import palette
from ca_mesa.charts.parts import Axis, Chart, Panel, Series
from ca_mesa.herding.agents import Chooser
from ca_mesa.herding.model import CumulativeAdvantage
from ca_mesa.staged.recording import Recording
from ca_mesa.ui.panels import Words

N_ROUNDS = 20
BELIEFS = "beliefs"
_MOST_NEIGHBOURS, _MOST_OBJECTS = 12, 5


class Round(NamedTuple):
    number: int
    held: dict[str, Any]
    choices: list[int]  # the chooser's, and then its neighbours'
    stays: list[bool]


def held_by(chooser: Chooser) -> dict[str, Any]:
    """Its beliefs, if it is a Bayesian, and its own memory: a number, or one for each object."""
    memory = {name: np.array(value, float) for name, value in chooser.memory.items()}
    beliefs = {BELIEFS: chooser.beliefs} if chooser._kind.is_bayesian else {}
    return beliefs | dict(sorted(memory.items(), key=lambda item: -item[1].ndim))


def axis_for(name: str, values: NDArray[np.float64]) -> Axis:
    if name != BELIEFS:
        return Axis(least=None)
    tops = (top for top in (0.02, 0.1, 0.5) if values.size and values.max() <= top)
    return Axis(most=next(tops, 1), scale="percent")


class Trace:
    """It replays the run on a model of its own, so a chooser picked late still has a past."""

    def __init__(self, make: Callable[[], CumulativeAdvantage], index: int) -> None:
        self.index, self._recording = index, Recording(make)
        self.rounds: deque[Round] = deque(maxlen=N_ROUNDS)

    def play_to(self, to_round: int, deadline: float) -> bool:
        """Returns whether it got there before the deadline."""
        recording = self._recording
        if recording.round > to_round:
            recording.restart()
            self.rounds.clear()
        if not recording.play_to(to_round - N_ROUNDS, deadline):
            return False
        followed = self._followed()
        while recording.round < to_round and recording.model.running:
            recording.play_to(recording.round + 1)
            choices, stays = [c.choice for c in followed], [c.stayed for c in followed]
            self.rounds.append(Round(recording.round, held_by(followed[0]), choices, stays))
            if time.perf_counter() > deadline:
                break
        return recording.round == to_round or not recording.model.running

    def charts(self, name: str, colours: Sequence[str]) -> list[Panel]:
        """``name`` is what to follow, of all that the chooser holds."""
        last = max(N_ROUNDS, self._recording.round)
        rounds = [one for one in self.rounds if one.number > last - N_ROUNDS]
        x = Axis("Round", last - N_ROUNDS, last + 1, "whole")
        return [self._memory(name, rounds, colours, x), self._acts(rounds, colours, x)]

    def _followed(self) -> list[Any]:
        chooser = self._recording.model.choosers[self.index]
        return [chooser, *chooser.neighbours[:_MOST_NEIGHBOURS]]

    def _memory(self, name: str, rounds: list[Round], colours: Sequence[str], x: Axis) -> Panel:
        if not name:
            text = "Its class declares no memory."
            return Words(key="history", title="Its memory", span=4, text=text)
        numbers = np.array([one.number for one in rounds])
        values = np.array([one.held[name] for one in rounds]).T
        series, note = [Series("", numbers, [values], [palette.INK])], ""
        if values.ndim == 2:
            top = sorted(np.argsort(-values.max(axis=1), kind="stable")[:_MOST_OBJECTS])
            series = [Series(str(obj), numbers, [values[obj]], [colours[obj]]) for obj in top]
            note = "top objects" if len(values) > len(top) else "by object"
        title, y = f"Its {name} over time", axis_for(name, values)
        return Chart(key="history", title=title, note=note, span=4, series=series, x=x, y=y)

    def _acts(self, rounds: list[Round], colours: Sequence[str], x: Axis) -> Chart:
        """A row for each chooser, and a mark for each round in the colour of its object."""
        chooser, *neighbours = self._followed()
        n_rows = 1 + len(neighbours)
        marks: dict[tuple[str, bool], list[tuple[int, int]]] = {}
        for one in rounds:
            for row, (obj, stayed) in enumerate(zip(one.choices, one.stays, strict=True)):
                marks.setdefault((colours[obj], stayed), []).append((one.number, n_rows - row))
        series = []
        for (colour, stayed), places in sorted(marks.items()):
            numbers, rows = np.array(places).T
            series.append(Series("", numbers, [rows], [colour], "dots" if stayed else "rings"))
        names = ["", *(str(other.pos) for other in reversed(neighbours)), "itself"]
        degree = len(chooser.neighbours)
        return Chart(
            key="neighbours",
            title="Who stayed, who left",
            note=f"{len(neighbours)} of {degree:,} neighbours" * (degree > len(neighbours)),
            legend=[("stayed", palette.MUTED, "dots"), ("left", palette.MUTED, "rings")],
            span=4,
            series=series,
            x=x,
            y=Axis(most=n_rows, ticks=names),
            dot_size=9,
        )
