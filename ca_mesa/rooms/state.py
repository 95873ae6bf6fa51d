"""A room's state, and how each act of its log changes it. ``room`` decides which acts to allow."""

import hashlib
from dataclasses import dataclass, field
from itertools import zip_longest
from typing import Any, Literal, NamedTuple

import numpy as np

from ca_mesa.parameters import SEED_BITS
from ca_mesa.rooms.limits import RoomError
from ca_mesa.rooms.settings import Game
from ca_mesa.rooms.world import Move, World

READING_SECONDS = 30  # added to the first round's time limit


class Act(NamedTuple):
    """An entry of the log. ``at`` is in seconds since 1970."""

    at: float
    kind: str
    details: list[Any]


@dataclass(slots=True, eq=False)
class Player:
    number: int
    nickname: str
    world: int = -1  # until the start
    seat: int = -1
    since: float = 0.0  # on the room's clock, when they sat down
    is_away: bool = False
    is_removed: bool = False
    meals: list[bool | None] = field(default_factory=list)  # a round each; None if a bot chose


class RoomState:
    """Everything follows from the game, the seed and the acts."""

    def __init__(self, game: Game, seed: int) -> None:
        self.game, self.seed = game, seed
        self.phase: Literal["lobby", "playing", "ended"] = "lobby"
        self.is_paused = self.is_locked = self.is_revealed = False
        self.seconds = game.seconds
        self.round = 1  # the open one
        self.players: list[Player] = []
        self.worlds: list[World] = []
        self.awaited: set[Player] = set()
        ranked = sorted(range(game.n_objects), key=lambda obj: self.drawn("quality", obj))
        self.is_high = np.isin(np.arange(game.n_objects), ranked[: game.n_high])
        self._by_token: dict[str, Player] = {}
        # The room's clock stands still in a pause, and while no server has the room open.
        self._clock = self._opened = self._limit_from = self._last_at = 0.0

    def drawn(self, *purpose: object) -> int:
        """A random number that the seed fixes, and from which the seed cannot be worked out."""
        digest = hashlib.sha256(" ".join(map(str, (self.seed, *purpose))).encode()).digest()
        return int.from_bytes(digest[: SEED_BITS // 8])

    @property
    def present(self) -> list[Player]:
        return [player for player in self.players if not player.is_removed]

    def move_of(self, player: Player) -> Move | None:
        return self.worlds[player.world].moves.get(player.seat)

    def seconds_left(self, now: float) -> float | None:
        if self.seconds is None or self.phase != "playing":
            return None
        allowed = self.seconds + READING_SECONDS * (self.round == 1)
        return max(0.0, self._limit_from + allowed - self._clock_at(now))

    def settings_of(self, world: int, n_seats: int) -> dict[str, Any]:
        """The model's keywords for a world. Worlds share the qualities, and not their luck."""
        game = self.game
        return game.model_settings(game.worlds[world], n_seats) | {
            "run_seed": self.drawn("world", world),
            "qualities": np.where(self.is_high, game.p_high, game.p_low).tolist(),
        }

    def new_world(self, number: int, n_seats: int) -> World:
        return World(self.settings_of(number, n_seats), self.game.worlds[number].bots)

    def apply(self, act: Act) -> None:
        if act.kind != "reopen":
            self._clock = self._clock_at(act.at)
        self._last_at = act.at
        getattr(self, f"_on_{act.kind}")(*act.details)

    def _clock_at(self, now: float) -> float:
        runs = self.phase == "playing" and not self.is_paused
        return self._clock + runs * max(0.0, now - self._last_at)

    def _on_join(self, token_hash: str, nickname: str, *place: int) -> None:
        player = Player(len(self.players) + 1, nickname, meals=[None] * (self.round - 1))
        self.players.append(player)
        self._by_token[token_hash] = player
        if place:
            self._seat(player, *place)

    def _on_start(self, n_seats: int, places: list[list[int]]) -> None:
        self.worlds = [self.new_world(number, n_seats) for number in range(len(self.game.worlds))]
        self.phase = "playing"
        for number, world, seat in places:
            self._seat(self.players[number - 1], world, seat)

    def _seat(self, player: Player, world: int, seat: int) -> None:
        player.world, player.seat, player.since = world, seat, self._clock
        self.worlds[world].players[seat] = player.number
        self.awaited.add(player)

    def _on_choose(self, number: int, obj: int) -> None:
        player = self.players[number - 1]
        world = self.worlds[player.world]
        success = world.result_of(player.seat, obj)
        world.moves[player.seat] = Move(obj, success, self._seconds_taken(player))
        self._on_back(number)

    def _on_stay(self, number: int, stayed: bool) -> None:
        player = self.players[number - 1]
        move = self.worlds[player.world].moves[player.seat]
        move.stayed = stayed
        move.seconds_to_stay = self._seconds_taken(player) - move.seconds_to_choose
        self.awaited.discard(player)

    def _seconds_taken(self, player: Player) -> float:
        return self._clock - max(self._opened, player.since)

    def _on_back(self, number: int) -> None:
        player = self.players[number - 1]
        player.is_away = False
        self.awaited.add(player)

    def _on_turn(self, *records: list[Any]) -> None:
        for world, record in zip_longest(self.worlds, records):
            moves = world.play_round(record).moves
            if record and record != world.record():
                raise RoomError(
                    f"Round {self.round} of this room does not replay as it was played. "
                    "Open it with the version of ca-mesa that made it."
                )
            for seat, number in world.players.items():
                player, move = self.players[number - 1], moves.get(seat)
                player.meals.append(move.success if move else None)
                player.is_away = move is None
        self.round += 1
        self._opened = self._limit_from = self._clock
        self.awaited = {player for player in self.present if not player.is_away}
        if self.round > self.game.max_rounds:
            self._on_end()

    def _on_remove(self, number: int) -> None:
        player = self.players[number - 1]
        player.is_removed = True
        self.awaited.discard(player)
        if self.phase == "playing":
            world = self.worlds[player.world]
            del world.players[player.seat]
            world.moves.pop(player.seat, None)

    def _on_limit(self, seconds: int | None) -> None:
        self.seconds, self._limit_from = seconds, self._clock

    def _on_pause(self, is_paused: bool) -> None:
        self.is_paused, self._limit_from = is_paused, self._clock

    def _on_reopen(self) -> None:
        self._limit_from = self._clock

    def _on_lock(self, is_locked: bool) -> None:
        self.is_locked = is_locked

    def _on_end(self) -> None:
        self.phase, self.is_paused = "ended", False
        self.awaited.clear()

    def _on_reveal(self) -> None:
        self.is_revealed = True
