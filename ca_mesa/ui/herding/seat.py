"""Play one chooser with the qualities hidden, against a Bayesian in the same seat."""

from collections import Counter
from typing import Any

import numpy as np
import pandas as pd

from ca_mesa import palette
from ca_mesa.charts.parts import Axis, Chart, Panel, Series
from ca_mesa.domains import Whole
from ca_mesa.herding.agents import Chooser
from ca_mesa.herding.model import CumulativeAdvantage
from ca_mesa.herding.parameters import Parameters
from ca_mesa.ui.panels import Button, Card, Frame, Words
from ca_mesa.ui.scene import Scene


class Player(Chooser):
    """Its next pick also settles whether it is seen to stay."""

    pick = 0

    def choose(self) -> None:
        self.move_to(self.pick)

    def rechoose(self) -> None:
        super().rechoose()
        self.stayed = self.pick == self.choice


class Seat(Scene):
    def __init__(self, p: Parameters) -> None:
        self._p = p
        self.on_again(None)

    def on_again(self, _: Any) -> None:
        settings: dict[str, Any] = self._p.as_dict() | {"certainty": None}
        seats = [Player, *[Chooser] * (self._p.n_choosers - 1)]
        self.model = CumulativeAdvantage(**settings | {"chooser_class": seats})
        self._twin = CumulativeAdvantage(**settings)  # the same neighbours, qualities and luck
        self._log: list[dict[str, Any]] = []
        self._seen: Counter[tuple[int, bool]] = Counter()
        self._just_seen: Counter[tuple[int, bool]] = Counter()

    @property
    def has_ended(self) -> bool:
        return len(self._log) == self._p.max_rounds

    def on_objects(self, obj: Any) -> None:
        if self.has_ended:
            return
        player: Any = self.model.choosers[0]
        player.pick = Whole(0, self._p.n_objects - 1).clean("object", obj)
        if self._log:
            self.model.step()
        self.model.step_until(lambda model: model.stage == "rechoose", by="stage")
        for neighbour in player.neighbours:
            neighbour.rechoose()
        self._just_seen = Counter((other.choice, other.stayed) for other in player.neighbours)
        self._seen += self._just_seen
        self._twin.step()
        row = {"round": len(self._log) + 1}
        for who, chooser in (("your", player), ("bayesian", self._twin.choosers[0])):
            row |= {f"{who}_object": chooser.choice, f"{who}_success": chooser.success}
        self._log.append(row)
        if self.has_ended:
            self.model.step()

    def frame(self) -> Frame:
        p, buttons = self._p, [Button("Start again", "again"), Button("New game", "new_seed")]
        rules = (
            f"{p.n_high} of these {p.n_objects} succeed {p.p_high:.0%} of the time, and the rest "
            f"{p.p_low:.0%}. You see who stays or leaves, and never how they fared."
        )
        cards = [self._card(obj) for obj in range(p.n_objects)]
        objects = Words(key="objects", title="Objects", span=12, cards=cards, text=rules)
        return Frame(buttons, self._status(), [objects, self._score()])

    def _status(self) -> str:
        if self.has_ended:
            (yours, your_high), (its, its_high) = map(self._tally, ("your", "bayesian"))
            return (
                f"You had {yours} successes, and spent {your_high} of {len(self._log)} rounds on "
                f"high quality. A Bayesian in your seat had {its}, and spent {its_high} there."
            )
        prompt = f"Round {len(self._log) + 1} of {self._p.max_rounds}: pick an object."
        if not self._log:
            return prompt
        last = self._log[-1]
        result = "succeeded" if last["your_success"] else "failed"
        return f"Object {last['your_object']} {result}. {prompt}"

    def _tally(self, who: str) -> tuple[int, int]:
        successes = sum(row[f"{who}_success"] for row in self._log)
        chooser = (self.model if who == "your" else self._twin).chooser_table().iloc[0]
        return successes, len(self._log) - chooser["total_expected_search_cost"]

    def _card(self, obj: int) -> Card:
        results = [row["your_success"] for row in self._log if row["your_object"] == obj]
        lines = [f"You: {sum(results)} ✓  {results.count(False)} ✗"]
        if self.model.choosers[0].neighbours:
            for words, seen in (("Just now", self._just_seen), ("In all", self._seen)):
                lines.append(f"{words}: {seen[obj, True]} stayed, {seen[obj, False]} left")
        if not self.has_ended:
            is_last = bool(self._log) and self._log[-1]["your_object"] == obj
            return Card(f"Object {obj}", lines, is_last, value=obj)
        quality, colour = (
            ("high", palette.HIGH) if self.model.is_high[obj] else ("low", palette.LOW)
        )
        return Card(f"Object {obj}: {quality}", lines, colour=colour)

    def _score(self) -> Panel:
        players = [("you", "your", palette.INK), ("a Bayesian", "bayesian", palette.OTHER)]
        series = [
            Series(
                name,
                np.arange(len(self._log) + 1),
                [np.cumsum([0, *(row[f"{who}_success"] for row in self._log)])],
                [colour],
            )
            for name, who, colour in players[: 1 + self.has_ended]
        ]
        x, y = Axis("Round", 0, self._p.max_rounds), Axis(most=self._p.max_rounds)
        return Chart(key="score", title="Successes so far", span=12, series=series, x=x, y=y)

    def table(self) -> pd.DataFrame:
        table = pd.DataFrame(self._log)
        return table if self.has_ended else table.filter(regex="round|your")
