"""A whole class played by simulated people, to learn how often a game shows its effect."""

from typing import Any

from ca_mesa.rooms.room import Room
from ca_mesa.rooms.settings import Game
from ca_mesa.rooms.world import simulated_measures


def simulated_class(
    game: Game, n_people: int, people: Any, seed: int, **parameters: Any
) -> list[dict[str, float]]:
    """Each world's measures, when ``n_people`` are dealt into a room and bots fill the rest.

    ``people`` is a chooser class or a library name, or a list with one for each world, and
    ``parameters`` are those of the classes.

    >>> [world] = simulated_class(Game.checked(), 12, "bayesian", seed=1)
    >>> sorted(world)
    ['agreement', 'cost', 'inequality']
    """
    room = Room(game, seed)
    n_seats, places = room.deal(list(range(n_people)))
    kinds = people if isinstance(people, list) else [people] * len(game.worlds)
    measures = []
    for number, (treatment, kind) in enumerate(zip(game.worlds, kinds, strict=True)):
        taken = {seat for _, world, seat in places if world == number}
        seats = [kind if seat in taken else treatment.bots for seat in range(n_seats)]
        measures.append(simulated_measures(room.settings_of(number, n_seats) | parameters, seats))
    return measures
