"""A room's data as one tidy table."""

from typing import Any

import numpy as np
import pandas as pd

from ca_mesa.rooms.limits import RoomError
from ca_mesa.rooms.restaurants import RESTAURANTS
from ca_mesa.rooms.room import Room


def room_table(room: Room) -> pd.DataFrame:
    """A row for each seat and finished round of ``room``. docs/rooms.md lists the columns.

    >>> from ca_mesa.rooms.settings import Game
    >>> room = Room(Game.checked(seats=10, max_rounds=3))
    >>> room.start()
    >>> room.let_bots_finish()
    >>> len(room_table(room))
    30
    """
    if room.round == 1:
        raise RoomError("No round has been played in this room, so it has no data.")
    tables = [
        pd.DataFrame(_acts(room, number) | _seen(room, number) | _settings(room, number))
        for number in range(len(room.worlds))
    ]
    return pd.concat(tables).sort_values(["world", "seat", "round"], ignore_index=True)


def _acts(room: Room, number: int) -> dict[str, Any]:
    world, treatment = room.worlds[number], room.game.worlds[number]
    cells = [(past, seat) for past in world.rounds for seat in range(world.n_seats)]
    players = [past.players.get(seat) for past, seat in cells]
    moves = [past.moves.get(seat) for past, seat in cells]
    choices = np.concatenate([past.choices for past in world.rounds])
    columns = {
        "room": room.code,
        "world": number + 1,
        "treatment": treatment.name,
        "seat": [seat for _, seat in cells],
        "player": pd.array(players, "Int64"),
        "nickname": pd.array([n and room.players[n - 1].nickname for n in players], "string"),
        "round": np.arange(len(cells)) // world.n_seats + 1,
        "choice": choices,
        "restaurant": [RESTAURANTS[obj][0] for obj in choices],
        "high": room.is_high[choices].astype(int),
        "payoff": np.concatenate([past.successes for past in world.rounds]),
        "stayed": np.concatenate([past.stays for past in world.rounds]),
        "person": [int(move is not None) for move in moves],
        "person_stayed": [int(move is not None and move.stayed is not None) for move in moves],
    }
    for name in ("seconds_to_choose", "seconds_to_stay"):
        columns[name] = np.array([move and getattr(move, name) for move in moves], float).round(3)
    return columns


def _seen(room: Room, number: int) -> dict[str, Any]:
    """What was on the screen at each row's choice: the acts of the rounds before."""
    world, objects = room.worlds[number], range(room.game.n_objects)
    earlier = [world.seen_in(past) for past in world.rounds[:-1]]
    seen = np.concatenate([np.zeros_like(world.seen), *earlier])
    columns: dict[str, Any] = {f"seen_stay_{obj}": seen[:, obj, 1] for obj in objects}
    columns |= {f"seen_leave_{obj}": seen[:, obj, 0] for obj in objects}
    chart = (world.visits.cumsum(axis=0) - world.visits).repeat(world.n_seats, axis=0)
    shown = chart if room.game.worlds[number].chart else np.full(chart.shape, np.nan)
    return columns | {f"chart_{obj}": pd.array(shown[:, obj], "Int64") for obj in objects}


def _settings(room: Room, number: int) -> dict[str, Any]:
    game, treatment = room.game, room.game.worlds[number]
    return (
        {name: getattr(treatment, name) for name in ("k", "network", "wording", "bots")}
        | {"chart": int(treatment.chart)}
        | {name: getattr(game, name) for name in ("n_objects", "n_high", "p_low", "p_high")}
    )
