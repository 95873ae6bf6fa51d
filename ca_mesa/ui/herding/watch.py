"""Watch one run, and look into any chooser."""

import time
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any, Self

from ca_mesa.charts import herding as charts
from ca_mesa.charts.parts import Panel
from ca_mesa.domains import Whole, without_ignored
from ca_mesa.herding.agents import Chooser
from ca_mesa.herding.model import CumulativeAdvantage
from ca_mesa.herding.parameters import Parameters
from ca_mesa.herding.summaries import ending_in_words
from ca_mesa.ui.herding.choosers import Choosers
from ca_mesa.ui.herding.inspector import inspector
from ca_mesa.ui.herding.trace import Trace, held_by
from ca_mesa.ui.panels import Button
from ca_mesa.ui.playback import Playback
from ca_mesa.ui.scene import SECONDS_OF_WORK


def maker(p: Parameters, **changes: Any) -> Callable[[], CumulativeAdvantage]:
    return partial(CumulativeAdvantage, **p.as_dict() | changes)


def _alone(p: Parameters) -> Callable[[], CumulativeAdvantage]:
    """The same choosers, objects and luck, with no neighbours."""
    unlinked = {
        "network": "regular",
        "k": 0,
        "rewiring": None,
        "n_communities": None,
        "deviator_k": None,
    }
    settings = p.as_dict() | unlinked | {"certainty": None}
    return partial(CumulativeAdvantage, **without_ignored(Parameters.checked, settings))


class HerdingPlayback(Playback):
    def __init__(self, settings: Sequence[Parameters], companions: Sequence[Any] = ()) -> None:
        super().__init__([maker(p) for p in settings], companions)
        self.crowds = [Choosers(recording.model) for recording in self.recordings]

    def bookmark(self) -> dict[str, Any]:
        return super().bookmark() | {"on_network": self.crowds[0].on_network}

    def restore(self, bookmark: Mapping[str, Any]) -> None:
        super().restore(bookmark)
        self.on_view(bookmark["on_network"])

    def more_buttons(self) -> Sequence[Button]:
        is_sorted = not self.crowds[0].on_network
        return [Button("Show seats" if is_sorted else "Sort by object", "view", is_sorted)]

    def on_view(self, on_network: Any) -> None:
        for crowd in self.crowds:
            crowd.on_network = bool(on_network)


class Watch(HerdingPlayback):
    def __init__(self, p: Parameters) -> None:
        super().__init__([p], [_alone(p)])
        self._trace: Trace | None = None  # of the picked chooser
        self._awaits_leaving, self._memory = False, ""
        self._remark = None, ""  # the moment that it is about, and its words

    @property
    def model(self) -> CumulativeAdvantage:
        return self.recordings[0].model  # type: ignore[no-any-return]

    @property
    def picked(self) -> int | None:
        return self._trace.index if self._trace else None

    def take_over(self, earlier: Self) -> None:
        super().take_over(earlier)
        if earlier.picked is not None:
            self.on_choosers(min(earlier.picked, self.model.n_choosers - 1))

    def bookmark(self) -> dict[str, Any]:
        return super().bookmark() | {"picked": self.picked, "stage": self.model.stage}

    def restore(self, bookmark: Mapping[str, Any]) -> None:
        super().restore(bookmark)
        if self._has_arrived:
            for _ in range(Chooser.stages.index(bookmark["stage"])):
                self.model.step_stage()
        if bookmark["picked"] is not None:
            self.on_choosers(bookmark["picked"])

    def ending(self) -> str:
        return ending_in_words(self.model)

    def more_buttons(self) -> Sequence[Button]:
        if self.picked is None:
            return [*super().more_buttons(), Button("Inspect", "inspect")]
        names = list(held_by(self.model.choosers[self.picked]))
        return [
            *super().more_buttons(),
            Button("Charts", "charts"),
            Button("Step stage", "step_stage", enabled=self.model.running),
            Button("Step chooser", "step_chooser", enabled=self.model.running),
            Button("Run until it leaves", "until_leaving", enabled=self.model.running),
            *[Button("Memory", "memory", self._memory_shown(), options=names)] * (len(names) > 1),
        ]

    def panels(self) -> Sequence[Panel]:
        model, history, x = self.model, self.recordings[0].history, self.time_axis()
        crowd, dots = self.crowds[0], {"key": "choosers", "title": "Choosers", "can_pick": True}
        if self._trace:
            chooser, (moment, words) = model.choosers[self._trace.index], self._remark
            neighbours = [other.index for other in chooser.neighbours]
            remark = words if moment == self._moment() else ""
            return [
                crowd.dots(model, span=4, picked=self.picked, neighbours=neighbours, **dots),
                *self._trace.charts(self._memory_shown(), charts.colours(model)),
                *inspector(chooser, self._memory_shown(), remark),
            ]
        measures = charts.measures(model, history, x, alone=self.companions[0].history)
        if model.parameters.kind_columns:
            measures[-1] = charts.by_kind(model, history, x)
        return [
            crowd.dots(model, span=6, **dots),
            charts.shares(model, history, key="shares", title="Share on each object", span=6, x=x),
            *measures,
        ]

    def on_choosers(self, index: Any) -> None:
        index = Whole(0, self.model.n_choosers - 1).clean("chooser", index)
        if index != self.picked:
            self._trace, self._has_arrived = Trace(self._makers[0], index), False

    def on_inspect(self, _: Any) -> None:
        self.on_choosers(0)

    def on_charts(self, _: Any) -> None:
        self._trace, self._awaits_leaving = None, False

    def on_memory(self, name: Any) -> None:
        self._memory = str(name)

    def _memory_shown(self) -> str:
        """The one that was asked for, if this chooser has it; or its first, if it has any."""
        held = held_by(self.model.choosers[self.picked or 0])
        return self._memory if self._memory in held else next(iter(held), "")

    def on_until_leaving(self, _: Any) -> None:
        self._aim_at(self.round)
        self._awaits_leaving = self._trace is not None

    def _aim_at(self, to_round: int) -> None:
        super()._aim_at(to_round)
        self._awaits_leaving = False

    def _play(self, deadline: float) -> None:
        if self._awaits_leaving and self._trace:
            self._play_until_leaving(self.model.choosers[self._trace.index], deadline)
        super()._play(deadline)
        self._has_arrived &= not self._awaits_leaving
        if self._trace:
            self._has_arrived &= self._trace.play_to(self.round, deadline + SECONDS_OF_WORK)

    def _play_until_leaving(self, chooser: Chooser, deadline: float) -> None:
        has_left = False
        while self.model.running and not has_left:
            self.recordings[0].play_to(self.round + 1)
            has_left = not chooser.stayed
            if time.perf_counter() > deadline:
                break
        self._target = self.round
        if has_left:
            self._stepped(f"{chooser} left object {chooser.choice} in round {self.round:,}.")
        elif not self.model.running:
            self._stepped(f"The run ended, and {chooser} had not left.")

    def on_step_chooser(self, _: Any) -> None:
        if turn := self.model.step_agent():
            self.on_choosers(turn.chooser.index)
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
        self._remark = self._moment(), words

    def _moment(self) -> Any:
        return self.round, self.model.stage, self.model._schedule.next_agent.index
