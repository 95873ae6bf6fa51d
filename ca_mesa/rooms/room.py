"""What players and the teacher may do in a room. Doing anything twice is the same as once."""

import hashlib
import time
import unicodedata
from collections.abc import Callable, Iterable
from typing import Any

from ca_mesa.domains import ParameterError, Whole, YesOrNo
from ca_mesa.parameters import choose_seed
from ca_mesa.rooms.limits import MAX_NICKNAME, MAX_OTHER_ACTS, RoomError
from ca_mesa.rooms.settings import TIME_LIMIT, Game, Text
from ca_mesa.rooms.state import Act, Player, RoomState

_RATIONED = {"join", "limit", "pause", "lock"}  # the acts that could be repeated without end


class Room(RoomState):
    """A game in which people and bots play the herding model's rounds together.

    ``seed`` is the secret that fixes the qualities, the networks and everyone's luck. ``code``
    names the room in its data, and ``log`` holds earlier acts to replay. In a room that
    ``is_solo``, the end reveals the qualities, since there is no teacher to do so.

    >>> room = Room(Game.checked(max_rounds=2))
    >>> ann = room.join("a secret that only Ann's phone knows", "Ann")
    >>> room.start()
    >>> room.choose(ann, 1, 3)
    >>> room.stay(ann, 1, True)
    >>> room.round
    2
    """

    def __init__(
        self,
        game: Game,
        seed: int | None = None,
        *,
        code: str = "ROOM",
        is_solo: bool = False,
        log: Iterable[Act] = (),
        now: Callable[[], float] = time.time,
    ) -> None:
        super().__init__(game, choose_seed(seed))
        self.code, self.is_solo, self.now = code, is_solo, now
        self.is_revealed = is_solo
        self.unsaved: list[Act] = []
        self.n_acts = self._n_rationed = 0
        for act in log:
            self.apply(act)

    def apply(self, act: Act) -> None:
        super().apply(act)
        self.n_acts += 1
        self._n_rationed += act.kind in _RATIONED

    def _do(self, kind: str, *details: Any) -> None:
        if kind in _RATIONED and self._n_rationed >= MAX_OTHER_ACTS:
            raise RoomError(f"This room has had its {MAX_OTHER_ACTS:,} joins and commands.")
        act = Act(self.now(), kind, list(details))
        self.apply(act)
        self.unsaved.append(act)

    # Players

    def player_with(self, token: Any) -> Player | None:
        """Whoever joined with this secret."""
        return self._by_token.get(_hashed(token))

    def join(self, token: Any, nickname: Any) -> Player:
        """Take a seat, a bot's if the game has begun. ``token`` is the player's own secret."""
        if player := self.player_with(token):
            return player
        if refusal := self.why_closed():
            raise RoomError(refusal)
        place = self._free_seat() if self.phase == "playing" else ()
        self._do("join", _hashed(token), self._checked_nickname(nickname), *place)
        return self.players[-1]

    def why_closed(self) -> str | None:
        """The reason that nobody can join, if there is one."""
        if self.phase == "ended":
            return "This game is over."
        if self.is_locked:
            return "This room is closed to newcomers."
        n_seats = self.worlds[0].n_seats if self.worlds else self.game.most_seats
        if len(self.present) >= n_seats * len(self.game.worlds):
            return "Every seat in this room is taken."
        return None

    def choose(self, player: Player, round_number: Any, obj: Any) -> None:
        """Step 1, in the round that the player saw. The result is in ``move_of(player)``."""
        obj = Whole(0, self.game.n_objects - 1).clean("restaurant", obj)
        if self._may_move(player, round_number) and self.move_of(player) is None:
            self._do("choose", player.number, obj)

    def stay(self, player: Player, round_number: Any, stayed: Any) -> None:
        """Step 4. The round turns when nobody else is awaited."""
        stayed = YesOrNo().clean("stay", stayed)
        if self._may_move(player, round_number):
            move = self.move_of(player)
            if move is None:
                raise RoomError("Pick a restaurant first.")
            if move.stayed is None:
                self._do("stay", player.number, stayed)
                self._turn_if_all_have_moved()

    def _may_move(self, player: Player, round_number: Any) -> bool:
        if self.phase != "playing" or player.is_removed:
            return False
        if round_number != self.round and player.is_away:  # too late, but worth waiting for
            self._do("back", player.number)
        return bool(round_number == self.round) and not self.is_paused

    def _checked_nickname(self, given: Any) -> str:
        try:
            nickname = unicodedata.normalize("NFC", Text(MAX_NICKNAME).clean("nickname", given))
        except ParameterError:
            nickname = ""
        if not any(unicodedata.category(letter)[0] in "LNS" for letter in nickname):
            raise RoomError(f"A nickname has 1 to {MAX_NICKNAME} letters.")
        if nickname.casefold() in {player.nickname.casefold() for player in self.present}:
            raise RoomError("Someone here has that nickname. Try another.")
        return nickname

    def _free_seat(self) -> tuple[int, int]:
        """At random, in a world with the fewest people."""
        return min(
            (len(world.players), self.drawn("late", len(self.players), number, seat), number, seat)
            for number, world in enumerate(self.worlds)
            for seat in range(world.n_seats)
            if seat not in world.players
        )[2:]

    # The teacher

    def start(self) -> None:
        """Deal the players into the worlds at random, and open round 1."""
        if self.phase == "lobby":
            self._do("start", *self.deal([player.number for player in self.present]))

    def deal(self, numbers: list[int]) -> tuple[int, list[list[int]]]:
        """The size of each world, and a number, a world and a seat for each of these players."""
        n_worlds, n_seats = len(self.game.worlds), self.game.seats_for(len(numbers))
        worlds = sorted(range(n_worlds), key=lambda world: self.drawn("first", world))
        seats = sorted(range(n_seats), key=lambda seat: self.drawn("seat", seat))
        return n_seats, [
            [number, worlds[turn % n_worlds], seats[turn // n_worlds]]
            for turn, number in enumerate(sorted(numbers, key=lambda n: self.drawn("deal", n)))
        ]

    def move_on(self, round_number: Any) -> None:
        """End this round. Bots play for those who have not, and these are no longer awaited."""
        if self.phase == "playing" and round_number == self.round:
            self._do("turn")
            self.unsaved[-1].details.extend(world.record() for world in self.worlds)

    def time_is_up(self) -> None:
        """Move on. If nobody has moved, pause instead: the class may have lost its network."""
        if self.present and not self._anyone_has_moved():
            self.pause(True)
        else:
            self.move_on(self.round)

    def end(self) -> None:
        """Stop early. The open round is played out if anyone has moved in it."""
        if self.phase == "playing" and (self._anyone_has_moved() or self.round == 1):
            self.move_on(self.round)
        if self.phase == "playing":
            self._do("end")

    def let_bots_finish(self) -> None:
        """Play every round that is left."""
        while self.phase == "playing":
            self.move_on(self.round)

    def reveal(self) -> None:
        """After the end, let everyone know which objects were good."""
        if self.phase == "ended" and not self.is_revealed:
            self._do("reveal")

    def pause(self, is_paused: Any) -> None:
        """Stop or resume play. The time limit starts afresh."""
        is_paused = YesOrNo().clean("pause", is_paused)
        if self.phase == "playing" and is_paused != self.is_paused:
            self._do("pause", is_paused)
            self._turn_if_all_have_moved()

    def lock(self, is_locked: Any) -> None:
        """Keep newcomers out, or let them in again."""
        if (is_locked := YesOrNo().clean("lock", is_locked)) != self.is_locked:
            self._do("lock", is_locked)

    def limit_time(self, seconds: Any) -> None:
        """Give each round this many seconds, from now on. None waits for everyone."""
        if (seconds := TIME_LIMIT.clean("seconds", seconds)) != self.seconds:
            self._do("limit", seconds)

    def remove(self, number: Any) -> None:
        """Give a player's seat to a bot. Their finished rounds stay in the data."""
        if not any(player.number == number for player in self.present):
            return
        self._do("remove", int(number))
        self._turn_if_all_have_moved()

    def reopen(self) -> None:
        """A server has taken the room up again. The time since the last act does not count."""
        if self.phase == "playing":
            self._do("reopen")

    def _anyone_has_moved(self) -> bool:
        return any(world.moves for world in self.worlds)

    def _turn_if_all_have_moved(self) -> None:
        if not self.awaited and not self.is_paused and self._anyone_has_moved():
            self.move_on(self.round)


def checked_token(token: Any) -> str:
    """The secret by which a player's device is known, or a RoomError."""
    if not (isinstance(token, str) and 16 <= len(token) <= 64 and token.isascii()):
        raise RoomError("A player's token has 16 to 64 characters.")
    return token


def _hashed(token: Any) -> str:
    return hashlib.sha256(checked_token(token).encode()).hexdigest()[:32]
