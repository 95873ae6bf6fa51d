"""Watch one run, and look into any chooser."""

import dataclasses
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, Self

from ca_mesa.domains import Whole
from ca_mesa.herding.model import CumulativeAdvantage
from ca_mesa.herding.parameters import Parameters
from ca_mesa.herding.summaries import ending_in_words
from ca_mesa.ui.herding import charts
from ca_mesa.ui.herding.inspector import inspector
from ca_mesa.ui.panels import Button, Panel
from ca_mesa.ui.playback import Playback


def maker(p: Parameters, **changes: Any) -> Callable[[], CumulativeAdvantage]:
    return partial(CumulativeAdvantage, **dataclasses.replace(p, **changes).as_dict())


def _alone(p: Parameters) -> Callable[[], CumulativeAdvantage]:
    """The same choosers, objects and luck, with no neighbours."""
    unlinked = {
        "network": "regular",
        "k": 0,
        "rewiring": None,
        "n_communities": None,
        "deviator_k": None,
    }
    return maker(p, certainty=None, **unlinked)


class HerdingPlayback(Playback):
    def __init__(self, settings: Sequence[Parameters], companions: Sequence[Any] = ()) -> None:
        super().__init__([maker(p) for p in settings], companions)
        self.crowds = [charts.Choosers(recording.model) for recording in self.recordings]

    def more_buttons(self) -> Sequence[Button]:
        return [Button("Sort by object" if self.crowds[0].on_network else "Show seats", "view")]

    def on_view(self, _: Any) -> None:
        on_network = not self.crowds[0].on_network
        for crowd in self.crowds:
            crowd.on_network = on_network


class Watch(HerdingPlayback):
    def __init__(self, p: Parameters) -> None:
        super().__init__([p], [_alone(p)])
        self.picked: int | None = None
        self._last_turn = None, ""  # the moment at which it was taken, and its words

    @property
    def model(self) -> CumulativeAdvantage:
        return self.recordings[0].model  # type: ignore[no-any-return]

    def take_over(self, earlier: Self) -> None:
        super().take_over(earlier)
        if earlier.picked is not None:
            self.picked = min(earlier.picked, self.model.n_choosers - 1)

    def ending(self) -> str:
        return ending_in_words(self.model)

    def more_buttons(self) -> Sequence[Button]:
        if self.picked is None:
            return [*super().more_buttons(), Button("Inspect", "inspect")]
        return [
            *super().more_buttons(),
            Button("Charts", "inspect"),
            Button("Step stage", "step_stage", enabled=self.model.running),
            Button("Step chooser", "step_chooser", enabled=self.model.running),
        ]

    def panels(self) -> Sequence[Panel]:
        model, history, x = self.model, self.recordings[0].history, self.time_axis()
        chooser = None if self.picked is None else model.choosers[self.picked]
        top = [
            self.crowds[0].dots(
                model,
                key="choosers",
                title="Choosers",
                note="click one",
                span=6,
                picked=self.picked,
                neighbours=[other.index for other in chooser.neighbours] if chooser else [],
            ),
            self.crowds[0].shares(
                model, history, key="shares", title="Share on each object", span=6, x=x
            ),
        ]
        if chooser:
            moment, words = self._last_turn
            return [*top, *inspector(chooser, words if moment == self._moment() else "")]
        return [
            *top,
            charts.trust(history, x),
            *charts.against_learning_alone(model, history, self.companions[0].history, x),
            charts.confidence(model, history, x),
        ]

    def on_choosers(self, index: Any) -> None:
        self.picked = Whole(0, self.model.n_choosers - 1).clean("chooser", index)

    def on_inspect(self, _: Any) -> None:
        self.picked = 0 if self.picked is None else None

    def on_step_chooser(self, _: Any) -> None:
        if turn := self.model.step_agent():
            self.picked = turn.chooser.index
            self._stepped(str(turn))

    def on_step_stage(self, _: Any) -> None:
        """The picked chooser goes first, so that its turn can be told."""
        model, stage, turn = self.model, self.model.stage, None
        if self.picked is not None and not model._schedule.has_had_turn(self.picked):
            turn = model.step_agent(model.choosers[self.picked])
        if model.stage == stage:
            model.step_stage()
        self._stepped(str(turn or ""))

    def _stepped(self, words: str) -> None:
        self.recordings[0].record()
        self._aim_at(self.round)
        self._last_turn = self._moment(), words

    def _moment(self) -> Any:
        return self.round, self.model.stage, self.model._schedule.next_agent.index
