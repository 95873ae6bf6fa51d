"""What is shown once a game has ended: each player's story, and the class beside Bayesians."""

import math
from typing import Any

from ca_mesa.fitting.trust import fitted_trust
from ca_mesa.rooms.limits import RoomError
from ca_mesa.rooms.room import Room
from ca_mesa.rooms.state import Player
from ca_mesa.rooms.table import room_table
from ca_mesa.rooms.world import simulated_measures

N_CLASSES = 200
_PLACES = 3
_MOST_SEATS_DRAWN = 80


class Stories:
    """Each seat of an ended room, beside a Bayesian with the same luck and the same neighbours."""

    def __init__(self, room: Room) -> None:
        _require_end(room)
        self._room = room
        self._bayesians = [world.bayesians_in_the_same_seats() for world in room.worlds]
        self._scores = [[_score(p) for p in _players(room, n)] for n in range(len(room.worlds))]

    def of(self, player: Player) -> dict[str, Any]:
        """It tells which objects were good only once the teacher has revealed them."""
        room, seat, scores = self._room, player.seat, self._scores[player.world]
        rounds = room.worlds[player.world].rounds
        story = {
            "meals": player.meals,
            "yours": [(int(past.choices[seat]), int(past.successes[seat])) for past in rounds],
            "bayesian": self._bayesians[player.world][:, :, seat].tolist(),
            "place": 1 + sum(score > _score(player) for score in scores),
            "among": len(scores),
            "world": room.game.worlds[player.world].name if len(room.worlds) > 1 else None,
        }
        return story | {"is_high": room.is_high.tolist()} if room.is_revealed else story


def class_debrief(room: Room, n_classes: int = N_CLASSES) -> dict[str, Any]:
    """The qualities, and each world's visits and measures beside ``n_classes`` of Bayesians."""
    _require_end(room)
    worlds = [_world(room, number, n_classes) for number in range(len(room.worlds))]
    return {"title": room.game.title, "is_high": room.is_high.tolist(), "worlds": worlds}


def class_trust(room: Room) -> str | None:
    """A sentence on how far the people trusted a stay, or None if their choices cannot tell."""
    _require_end(room)
    trust = fitted_trust(room_table(room))
    return None if trust is None else str(trust)


def _world(room: Room, number: int, n_classes: int) -> dict[str, Any]:
    world, treatment = room.worlds[number], room.game.worlds[number]
    settings, seats = (
        world.settings | {"max_rounds": len(world.rounds)},
        ["bayesian"] * world.n_seats,
    )
    simulated = [
        simulated_measures(settings | {"run_seed": room.drawn("simulated", number, run)}, seats)
        for run in range(n_classes)
    ]
    ranked = sorted(_players(room, number), key=_score, reverse=True)
    by_people = sum(len(past.moves) for past in world.rounds)
    by_seat = {
        "choices": world.choices.tolist(),
        "links": [(one, other) for one, other in world.links.tolist() if one < other],
    }
    return (by_seat if world.n_seats <= _MOST_SEATS_DRAWN else {}) | {
        "name": treatment.name,
        "k": treatment.k,
        "network": treatment.network,
        "chart": treatment.chart,
        "wording": treatment.wording,
        "seats": world.n_seats,
        "people": len(ranked),
        "by_people": by_people / (world.n_seats * len(world.rounds)),
        "visits": world.visits.tolist(),
        "measures": {
            name: {"own": _or_none(own), "simulated": [_or_none(run[name]) for run in simulated]}
            for name, own in world.measures.items()
        },
        "best": [
            (player.nickname, _score(player))
            for player in ranked
            if _score(player) >= max(1, _score(ranked[:_PLACES][-1]))
        ],
    }


def _or_none(value: float) -> float | None:
    return None if math.isnan(value) else value


def _players(room: Room, world: int) -> list[Player]:
    return [player for player in room.present if player.world == world]


def _score(player: Player) -> int:
    return player.meals.count(True)


def _require_end(room: Room) -> None:
    if room.phase != "ended":
        raise RoomError("The debrief comes when the game has ended.")
