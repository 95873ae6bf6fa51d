"""Two rules side by side on one game: at first, individual and social learning."""

import math
from collections.abc import Mapping, Sequence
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
        self._analyses = [analyse(p.table, max(2, p.group_size)) for p in (left, right)]
        self._picked: tuple[int, int] | None = None  # a side, and a learner

    def bookmark(self) -> dict[str, Any]:
        return super().bookmark() | {"picked": self._picked}

    def restore(self, bookmark: Mapping[str, Any]) -> None:
        super().restore(bookmark)
        if bookmark["picked"]:
            side, index = bookmark["picked"]
            self._pick(side, index)

    def ending(self) -> str:
        left, right = (_leaning(recording.model) for recording in self.recordings)
        rounds = f"{self.round:,} round{'s' * (self.round != 1)}"
        return f"After {rounds}, the left {left} and the right {right}."

    def panels(self) -> Sequence[Panel]:
        x, histories = self.time_axis(), [recording.history for recording in self.recordings]
        payoffs = side_by_side(histories, "mean_payoff")
        ends = [np.array(t) for p in self._settings for t in p.table.tables(p.group_size)]
        y = Axis(
            least=min(0, *(math.floor(t.min()) for t in ends)),
            most=max(math.ceil(t.max()) for t in ends),
        )
        crowds = [self._learners(side) for side in (0, 1) if not self._is_infinite(side)]
        span = 9 - 3 * len(crowds)
        words = self._learner(*self._picked, span) if self._picked else self._analysis(span)
        means = ", ".join(f"{one.model.mean_payoff:.3g}" for one in self.recordings) * bool(
            self.round
        )
        return [
            *(self._shares(side, histories[side], x) for side in (0, 1)),
            *crowds[:1],
            Chart(key="payoff", title="Mean payoff", note=means, span=3, series=payoffs, x=x, y=y),
            words,
            *crowds[1:],
        ]

    def _analysis(self, span: int) -> Words:
        left, right = map(str, self._analyses)
        if left == right:
            return Words(key="analysis", title="The game", span=span, text=left)
        text = f"On the left\n{left}\n\nOn the right\n{right}"
        return Words(key="analysis", title="The two games", span=span, text=text)

    def _learner(self, side: int, index: int, span: int) -> Words:
        learner = self.recordings[side].model.learners[index]
        rows = zip(learner.actions, learner.weights, learner.chances, strict=True)
        table = [("action", "weight", "chance"), *((a, f"{w:.4g}", f"{c:.1%}") for a, w, c in rows)]
        text = learner.explain().partition("\n\n")[0]
        return Words(key="learner", title=str(learner), span=span, text=text, table=table)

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
        if tipping_point := self._analyses[side].tipping_point:
            series.append(level(f"tips at {tipping_point:.1%}", x, tipping_point))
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
            can_pick=True,
            picked=self._picked[1] if self._picked and self._picked[0] == side else None,
        )

    def on_left(self, index: Any) -> None:
        self._pick(0, index)

    def on_right(self, index: Any) -> None:
        self._pick(1, index)

    def _pick(self, side: int, index: Any) -> None:
        last = len(self.recordings[side].model.learners) - 1
        picked = side, Whole(0, last).clean("learner", index)
        self._picked = None if picked == self._picked else picked


def _leaning(model: LearningModel) -> str:
    """Actions whose shares are the same to the nearest per cent are tied."""
    game, top = model.parameters.table, f"{model.top_share:.0%}"
    shares = zip(game.labels, model.shares[: len(game.actions)], strict=False)
    tied = [label for label, share in shares if f"{share:.0%}" == top]
    if len(tied) == 1:
        return f"favours {tied[0]} ({top})"
    between = " and ".join(tied) if len(tied) == 2 else f"{len(tied)} actions"
    return f"is split between {between} ({top} each)"
