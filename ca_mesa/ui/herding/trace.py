"""One chooser's latest rounds: what it believed, and what it and its neighbours did."""

import time
from collections import deque
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ca_mesa import palette
from ca_mesa.charts.parts import Axis, Chart, Series
from ca_mesa.herding.model import CumulativeAdvantage
from ca_mesa.staged.recording import Recording

N_ROUNDS = 20
_MOST_NEIGHBOURS, _MOST_OBJECTS = 12, 5


class Round(NamedTuple):
    number: int
    beliefs: NDArray[np.float64]
    choices: list[int]  # the chooser's, and then its neighbours'
    stays: list[bool]


def belief_axis(beliefs: NDArray[np.float64]) -> Axis:
    tops = (top for top in (0.02, 0.1, 0.5) if beliefs.max(initial=0) <= top)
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
        while recording.round < to_round:
            recording.play_to(recording.round + 1)
            choices, stays = [c.choice for c in followed], [c.stayed for c in followed]
            self.rounds.append(Round(recording.round, followed[0].beliefs, choices, stays))
            if time.perf_counter() > deadline:
                break
        return recording.round == to_round

    def charts(self, colours: Sequence[str]) -> list[Chart]:
        last = max(N_ROUNDS, self._recording.round)
        rounds = [one for one in self.rounds if one.number > last - N_ROUNDS]
        x = Axis("Round", last - N_ROUNDS, last + 1, "whole")
        return [self._beliefs(rounds, colours, x), self._acts(rounds, colours, x)]

    def _followed(self) -> list[Any]:
        chooser = self._recording.model.choosers[self.index]
        return [chooser, *chooser.neighbours[:_MOST_NEIGHBOURS]]

    def _beliefs(self, rounds: list[Round], colours: Sequence[str], x: Axis) -> Chart:
        numbers = np.array([one.number for one in rounds])
        beliefs = np.array([one.beliefs for one in rounds]).reshape(len(rounds), len(colours)).T
        best = np.argsort(-beliefs.max(axis=1, initial=0), kind="stable")[:_MOST_OBJECTS]
        series = [Series(str(obj), numbers, [beliefs[obj]], [colours[obj]]) for obj in sorted(best)]
        return Chart(
            key="history",
            title="Its beliefs over time",
            note="in its likeliest objects",
            span=4,
            series=series if rounds else [],
            x=x,
            y=belief_axis(beliefs),
        )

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
