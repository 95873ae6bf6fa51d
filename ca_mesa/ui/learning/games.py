"""Two rules side by side on one game: at first, individual and social learning."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any

import numpy as np

from ca_mesa import palette
from ca_mesa.charts import learning as charts
from ca_mesa.charts.parts import Axis, Chart, Panel
from ca_mesa.domains import Whole
from ca_mesa.learning.analysis import analyse
from ca_mesa.learning.model import LearningModel
from ca_mesa.learning.parameters import Parameters, has_trait
from ca_mesa.learning.view import rule_in_words
from ca_mesa.ui.crowd import Crowd
from ca_mesa.ui.panels import SIDES, Words, side_by_side
from ca_mesa.ui.playback import Playback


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
        crowds = [self._learners(side) for side in (0, 1) if not self._is_infinite(side)]
        span = 9 - 3 * len(crowds)
        words = self._learner(*self._picked, span) if self._picked else self._analysis(span)
        means = ", ".join(f"{one.model.mean_payoff:.3g}" for one in self.recordings) * bool(
            self.round
        )
        return [
            *(self._shares(side, histories[side], x) for side in (0, 1)),
            *crowds[:1],
            charts.payoffs(self._settings, payoffs, note=means, span=3, x=x),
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

    def _shares(self, side: int, history: Any, x: Axis) -> Chart:
        p, tipping_point = self._settings[side], self._analyses[side].tipping_point
        chart = {"key": f"shares {side}", "title": f"{SIDES[side]}: {rule_in_words(p.rule)}"}
        return charts.shares(p.table, history, tipping_point, span=6, x=x, **chart)

    def _learners(self, side: int) -> Panel:
        model = self.recordings[side].model
        game = model.parameters.table
        columns = np.arange(model.n_learners) % len(game.roles) * len(game.actions)
        return self._crowds[side].on_network(
            columns + model._state.choice,
            key=SIDES[side].lower(),
            title=f"{SIDES[side]}: what each played",
            span=3,
            palette=charts.colours(game) if model.round else [palette.PALE] * len(game.labels),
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
