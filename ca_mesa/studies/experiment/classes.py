"""How often one class sees the effect that each of the rooms' ready games is meant to show."""

from dataclasses import dataclass
from types import SimpleNamespace
from typing import Any, Self

from ca_mesa.domains import OneOf
from ca_mesa.experiments.models import Model
from ca_mesa.experiments.summaries import summarise
from ca_mesa.herding.choosers.conformist import Conformist
from ca_mesa.parameters import Settings, parameter
from ca_mesa.rooms.games import READY_GAMES
from ca_mesa.rooms.trials import simulated_class
from ca_mesa.studies.report import Section
from ca_mesa.studies.runner import Runner

CLASS_SIZE = 30
PEOPLE = ("bayesian", "conformist")
_ABOUT = (
    f"{CLASS_SIZE} simulated people are dealt into a ready game's two worlds, and its bots fill "
    "the other seats. The class *sees* the effect if the game's measure is higher in the second "
    "world. That is a demonstration and not a test: with no effect, half of all classes would see "
    "it. Where there is a chart, conformists lean towards its counts as they would towards their "
    "neighbours'. Bayesians ignore it, so they show what the bots do alone."
)


class ChartConformist(Conformist, compiled=True):
    """A conformist whose majority is that of the chart."""

    def observe(self) -> None:
        for obj in range(self.model.n_objects):
            self.seen[obj] = self.model.totals[obj] ** self.conformity


@dataclass(frozen=True, kw_only=True)
class _Class(Settings):
    game: str = parameter("watching", OneOf(tuple(READY_GAMES)), "The ready game")
    people: str = parameter(PEOPLE[0], OneOf(PEOPLE), "The rule that the people follow")

    @classmethod
    def checked(cls, **given: Any) -> Self:
        return cls(**cls.cleaned(given))


def _play(history: Any, **settings: Any) -> Any:
    p = _Class.checked(**settings)
    ready = READY_GAMES[p.game]
    people = [
        ChartConformist if world.chart and p.people == "conformist" else p.people
        for world in ready.game.worlds
    ]
    worlds = simulated_class(ready.game, CLASS_SIZE, people, p.run_seed)
    first, second = (world[ready.measure] for world in worlds)
    outcomes = {"first": first, "second": second, "sees_it": second > first}  # NaN does not
    return SimpleNamespace(parameters=p, outcomes=outcomes)


_CLASS = Model("class", _Class, _play, {"first": float, "second": float, "sees_it": bool})


def section(runner: Runner) -> Section:
    """Play each ready game with many classes of each kind of people."""
    grid = {"game": list(READY_GAMES), "people": PEOPLE}
    runs = runner.sweep("classes", _CLASS, replicates=400, grid=grid).runs
    table = summarise(runs, list(grid), "sees_it").rename(columns={"mean": "sees_it"})
    means = runs.groupby(list(grid), as_index=False)[["first", "second"]].mean()
    means.insert(2, "measure", [READY_GAMES[name].measure for name in means["game"]])
    shown = means.merge(table[[*grid, "sees_it", "low", "high"]])
    return Section(f"One class of {CLASS_SIZE}", [_ABOUT], tables={"classes": shown})
