"""Two rules side by side on one game: at first, individual and social learning."""

import math
from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np

from ca_mesa import palette
from ca_mesa.domains import Whole
from ca_mesa.learning.analysis import analyse
from ca_mesa.learning.model import LearningModel
from ca_mesa.learning.parameters import Parameters, has_trait
from ca_mesa.learning.view import rule_in_words
from ca_mesa.ui.crowd import Crowd
from ca_mesa.ui.panels import (
    SHARE,
    SIDES,
    Axis,
    Chart,
    Panel,
    Series,
    Words,
    level,
    side_by_side,
)
from ca_mesa.ui.playback import Playback

_MOST_NAMED = 6


class Games(Playback):
    def __init__(self, left: Parameters, right: Parameters) -> None:
        super().__init__([partial(LearningModel, **p.as_dict()) for p in (left, right)])
        self._crowds = [
            Crowd(recording.model.parameters, recording.model._network)
            for recording in self.recordings
        ]
        self._analysis = analyse(left.table, max(2, left.group_size))
        self._picked: tuple[int, int] | None = None  # a side, and a learner

    def ending(self) -> str:
        left, right = (
            f"{model.parameters.table.labels[model.top_action]} ({model.top_share:.0%})"
            for model in (recording.model for recording in self.recordings)
        )
        return f"After {self.round:,} rounds, the left favours {left} and the right {right}."

    def panels(self) -> Sequence[Panel]:
        x, histories = self.time_axis(), [recording.history for recording in self.recordings]
        payoffs = side_by_side(histories, "mean_payoff")
        ends = [np.array(t) for p in self._settings for t in p.table.tables(p.group_size)]
        y = Axis(
            least=min(0, *(math.floor(t.min()) for t in ends)),
            most=max(math.ceil(t.max()) for t in ends),
        )
        crowds = [self._learners(side) for side in (0, 1) if not self._is_infinite(side)]
        words = Words(
            key="analysis", title="The game", span=9 - 3 * len(crowds), text=str(self._analysis)
        )
        if self._picked:
            learner = self.recordings[self._picked[0]].model.learners[self._picked[1]]
            text, _, table = learner.explain().partition("\n\n")
            table = "\n".join(row[2:14] + row[28:] for row in table.splitlines())
            words = Words(
                key="learner", title=str(learner), span=words.span, text=text, table=table
            )
        return [
            *(self._shares(side, histories[side], x) for side in (0, 1)),
            *crowds[:1],
            Chart(key="payoff", title="Mean payoff", span=3, series=payoffs, x=x, y=y),
            words,
            *crowds[1:],
        ]

    @property
    def _settings(self) -> list[Parameters]:
        return [recording.model.parameters for recording in self.recordings]

    def _is_infinite(self, side: int) -> bool:
        return has_trait(self._settings[side].rule, "is_infinite")

    def _colours(self, side: int) -> list[str]:
        game = self._settings[side].table
        if len(game.labels) <= _MOST_NAMED or game.has_opponents:
            return palette.action_colours(len(game.labels))
        return palette.object_colours(payoff == max(game.payoffs) for payoff in game.payoffs)

    def _shares(self, side: int, history: Any, x: Axis) -> Chart:
        p, colours, rounds = self._settings[side], self._colours(side), history["round"]
        named = zip(p.table.labels, history["shares"].T, colours, strict=True)
        series = [Series(label, rounds, [shares], [colour]) for label, shares, colour in named]
        note = ""
        if len(series) > _MOST_NAMED and not p.table.has_opponents:
            series, note = [Series("", rounds, history["shares"].T, colours)], "blue is best"
        if self._analysis.tipping_point and p.table == self._analysis.game:
            series.append(level("tipping point", x, self._analysis.tipping_point))
        title = f"{SIDES[side]}: {rule_in_words(p.rule)}"
        return Chart(
            key=f"shares {side}", title=title, note=note, span=6, series=series, x=x, y=SHARE
        )

    def _learners(self, side: int) -> Panel:
        model = self.recordings[side].model
        game = model.parameters.table
        columns = np.arange(model.n_learners) % len(game.roles) * len(game.actions)
        return self._crowds[side].on_network(
            columns + model._state.choice,
            key=SIDES[side].lower(),
            title=f"{SIDES[side]}: what each played",
            span=3,
            palette=self._colours(side) if model.round else [palette.PALE] * len(game.labels),
            picked=self._picked[1] if self._picked and self._picked[0] == side else None,
        )

    def on_left(self, index: Any, side: int = 0) -> None:
        picked = (
            side,
            Whole(0, len(self.recordings[side].model.learners) - 1).clean("learner", index),
        )
        self._picked = None if picked == self._picked else picked

    def on_right(self, index: Any) -> None:
        self.on_left(index, side=1)
