"""A room's settings: what its worlds share, and how they differ."""

import dataclasses
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Self

from ca_mesa.domains import OneOf, OrNone, ParameterError, Real, Whole, YesOrNo, check_names, refuse
from ca_mesa.herding.choosers import LIBRARY
from ca_mesa.herding.parameters import Parameters
from ca_mesa.networks.choice import NAMES
from ca_mesa.parameters import declarations, parameter
from ca_mesa.rooms import limits
from ca_mesa.rooms.restaurants import RESTAURANTS

TIME_LIMIT = OrNone(Whole(5, 600))
_CHANCE = Real(0, 1, "()")
_NETWORKS = tuple(name for name in NAMES if name != "complete")  # its k grows with the class


@dataclass(frozen=True)
class Text:
    most: int
    kind = str

    def __str__(self) -> str:
        return f"text of at most {self.most} characters"

    def clean(self, name: str, value: Any) -> str:
        if isinstance(value, str):
            text = " ".join(value.split())
            if len(text) <= self.most and text.replace("\u200d", "").isprintable():
                return text
        raise refuse(name, value, f"must be {self}")

    def parse(self, text: str) -> Any:
        return text


@dataclass(frozen=True, kw_only=True)
class Treatment:
    """What is particular to one world."""

    name: str = parameter("", Text(30), "Name")
    k: int = parameter(4, Whole(0, limits.MAX_NEIGHBOURS), "Neighbours that each sees (k)")
    network: str = parameter("regular", OneOf(_NETWORKS), "Network")
    rewiring: float | None = parameter(None, OrNone(Real(0, 1)), "Share of links redrawn")
    n_communities: int | None = parameter(None, OrNone(Whole(2, 100)), "Communities")
    chart: bool = parameter(False, YesOrNo(), "Show the chart of everyone's visits")
    bots: str = parameter("bayesian", OneOf(LIBRARY), "Bots")
    wording: str = parameter("", Text(limits.MAX_WORDING), "Added to the instructions")


@dataclass(frozen=True, kw_only=True)
class Game:
    """The settings of a room. Make them with ``checked``."""

    title: str = parameter("Our own game", Text(60), "Title")
    n_objects: int = parameter(6, Whole(2, len(RESTAURANTS)), "Restaurants")
    n_high: int = parameter(2, Whole(1, len(RESTAURANTS) - 1), "Good restaurants")
    p_high: float = parameter(0.7, _CHANCE, "Chance of a great meal at a good one")
    p_low: float = parameter(0.4, _CHANCE, "Chance of a great meal at the others")
    max_rounds: int = parameter(20, Whole(1, limits.MAX_ROUNDS), "Rounds")
    seats: int = parameter(16, Whole(1, limits.MAX_SEATS), "Seats in a world, at least")
    seconds: int | None = parameter(None, TIME_LIMIT, "Seconds for a round")
    rationality: str = parameter(
        "optimal", OneOf(("optimal", "common", "private")), "How Bayesians read a stay"
    )
    epsilon: float | None = parameter(None, OrNone(Real(0, 1)), "Their doubt in others (ε)")
    worlds: tuple[Treatment, ...] = (Treatment(name="World 1"),)

    @classmethod
    def checked(cls, /, worlds: Any = ({},), **given: Any) -> Self:
        """Settings that can be played, or a ParameterError.

        ``worlds`` has a dict of ``Treatment``'s fields for each world, and the other keywords are
        this class's fields. A number may be given as text.

        >>> game = Game.checked(max_rounds=10, worlds=[{"k": 0}, {"k": "4"}])
        >>> [world.k for world in game.worlds]
        [0, 4]
        """
        if not isinstance(worlds, list | tuple) or not 1 <= len(worlds) <= limits.MAX_WORLDS:
            raise refuse("worlds", worlds, f"must be a list of 1 to {limits.MAX_WORLDS} worlds")
        game, treatments = cls(**_cleaned(cls, given)), []
        game._parameters(Treatment(k=0), game.seats)
        for number, world in enumerate(worlds, 1):
            try:
                treatment = Treatment(**_cleaned(Treatment, world))
                game._parameters(treatment, game.seats)
            except ParameterError as error:
                raise _of_world(error, number, len(worlds)) from None
            name = treatment.name or f"World {number}"
            treatments.append(dataclasses.replace(treatment, name=name))
        game = dataclasses.replace(game, worlds=tuple(treatments))
        if game.seats > game.most_seats:
            reason = f"must be at most {game.most_seats:,} with this many worlds and rounds"
            raise refuse("seats", game.seats, reason)
        return game

    def as_dict(self) -> dict[str, Any]:
        """The keywords for ``checked``."""
        return dataclasses.asdict(self)

    @property
    def most_seats(self) -> int:
        """The size to which a world can grow."""
        in_all = min(limits.MAX_SEATS, limits.MAX_ROWS // self.max_rounds)
        return in_all // len(self.worlds) // 2 * 2

    def seats_for(self, n_players: int) -> int:
        """The size of each world: its share of the players, and a seat for a latecomer."""
        wanted = -(-n_players // len(self.worlds)) + 1
        # Any k fits an even number of seats.
        return self.seats if wanted <= self.seats else min(wanted + wanted % 2, self.most_seats)

    def model_settings(self, treatment: Treatment, n_seats: int) -> dict[str, Any]:
        """Keywords for ``simulate`` that give such a world of Bayesians."""
        shared = ("n_objects", "n_high", "p_high", "p_low", "max_rounds", "rationality", "epsilon")
        own = ("k", "network", "rewiring", "n_communities")
        return (
            {name: getattr(self, name) for name in shared}
            | {name: getattr(treatment, name) for name in own}
            | {"n_choosers": n_seats, "certainty": None}
        )

    def _parameters(self, treatment: Treatment, n_seats: int) -> Parameters:
        return Parameters.checked(**self.model_settings(treatment, n_seats))


def _of_world(error: ParameterError, number: int, n_worlds: int) -> ParameterError:
    message, reason = (text.replace("n_choosers", "seats") for text in (str(error), error.reason))
    where = f"World {number}: " * (n_worlds > 1)
    return ParameterError(where + message, field=error.field, index=(number - 1,), reason=reason)


def _cleaned(cls: type, given: Any) -> dict[str, Any]:
    if not isinstance(given, Mapping):
        raise refuse("world", given, "must be a dict of settings")
    declared, values = declarations(cls), {}
    check_names(given, declared, "setting")
    for name, value in given.items():
        domain = declared[name].domain
        values[name] = domain.clean(name, domain.parse(value) if isinstance(value, str) else value)
    return values
