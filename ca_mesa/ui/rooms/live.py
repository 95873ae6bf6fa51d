"""The rooms that are open in this server, and who is connected to each.

Acts change a room at once, and nothing is sent until ``LiveRoom.save`` has returned. So acts that
arrive together share one write to the disk, and no view shows what a crash could lose.
"""

import asyncio
import contextlib
import functools
import logging
from collections import defaultdict
from collections.abc import AsyncIterator, Callable, Iterator
from pathlib import Path
from typing import Any, TypeVar

from ca_mesa.domains import ParameterError
from ca_mesa.rooms.debrief import Stories
from ca_mesa.rooms.limits import RoomError
from ca_mesa.rooms.room import Room
from ca_mesa.rooms.state import Act
from ca_mesa.rooms.store import Entry, Store

_KEPT_SECONDS = 60  # how long a room stays in memory after its last visitor
TEACHER = ""  # in place of a player's token
Result = TypeVar("Result")
log = logging.getLogger("ca_mesa.rooms")


class LiveRoom:
    """A room in memory, with its timer, and a flag for each screen that may be out of date."""

    def __init__(self, room: Room, store: Store) -> None:
        self.room, self._store = room, store
        self.screens: defaultdict[str, set[asyncio.Event]] = defaultdict(set)  # by token
        self.stories: Stories | None = None
        self.is_stale = False  # memory and disk may differ, so it must be loaded again
        self.is_deleted = False
        self._timer: asyncio.TimerHandle | None = None
        self._results: dict[Callable[[Room], Any], asyncio.Future[Any]] = {}
        room.reopen()
        self._tell_everyone()

    @contextlib.contextmanager
    def changing(self, token: str = TEACHER) -> Iterator[Room]:
        """Act on the room. Those whom it concerns then get a new view."""
        room = self.room
        before = room.round, room.n_acts
        try:
            yield room
        except (RoomError, ParameterError):
            raise
        except Exception:
            self.close()
            raise
        if room.round != before[0] or (token == TEACHER and room.n_acts != before[1]):
            self._tell_everyone()
        elif room.n_acts != before[1]:
            self._tell(token)
            self._tell(TEACHER)

    def save(self) -> bool:
        """Whether the room as it stands is on the disk."""
        if not self.is_stale:
            try:
                self._store.save(self.room)
            except RoomError as error:
                log.error("Room %s was not saved. %s", self.room.code, error)
                self.close()
        return not self.is_stale

    def close(self) -> None:
        self.is_stale = True
        self._tell_everyone()

    def worked_out(self, function: Callable[[Room], Result]) -> "asyncio.Future[Result]":
        """Something slow about the ended room, computed once and in another thread."""
        if self.room.phase != "ended":
            raise RoomError("The debrief comes when the game has ended.")
        if function not in self._results:
            self._results[function] = asyncio.ensure_future(asyncio.to_thread(function, self.room))
        return asyncio.shield(self._results[function])

    def _tell(self, token: str) -> None:
        for screen in self.screens.get(token, ()):
            screen.set()

    def _tell_everyone(self) -> None:
        for token in self.screens:
            self._tell(token)
        if self._timer:
            self._timer.cancel()
        if self.is_stale:
            return
        room = self.room
        if (seconds := room.seconds_left(room.now())) is not None and not room.is_paused:
            self._timer = asyncio.get_running_loop().call_later(seconds, self._time_is_up)
        if room.phase == "ended" and Stories not in self._results:
            self.worked_out(Stories).add_done_callback(self._tell_stories)

    def _time_is_up(self) -> None:
        with self.changing() as room:
            room.time_is_up()
        self.save()

    def _tell_stories(self, done: "asyncio.Future[Stories]") -> None:
        if not done.cancelled():
            self.stories = done.result()
            self._tell_everyone()


class LiveRooms:
    """Loads each room of the store at ``path`` once, for as long as it has visitors."""

    def __init__(self, path: Path | None = None) -> None:
        self._path = path
        self._loads: dict[str, asyncio.Future[LiveRoom]] = {}
        self._visitors: defaultdict[str, int] = defaultdict(int)

    @functools.cached_property
    def store(self) -> Store:
        """Opened on first use, so that an app without rooms writes no file."""
        return Store(self._path)

    @contextlib.asynccontextmanager
    async def visit(self, entry: Entry) -> AsyncIterator[LiveRoom]:
        code = entry.code
        self._visitors[code] += 1
        try:
            if code not in self._loads or _is_spent(self._loads[code]):
                self._loads[code] = asyncio.ensure_future(self._load(entry))
            live = await asyncio.shield(self._loads[code])
            try:
                yield live
            finally:
                live.save()
        finally:
            asyncio.get_running_loop().call_later(_KEPT_SECONDS, self._leave, code)

    async def delete(self, entry: Entry) -> None:
        self.store.delete(entry.code)
        if load := self._loads.get(entry.code):
            with contextlib.suppress(RoomError):
                live = await asyncio.shield(load)
                live.is_deleted = True
                live.close()

    async def _load(self, entry: Entry) -> LiveRoom:
        room = await asyncio.to_thread(_replayed, entry, self.store.log(entry.code))
        return LiveRoom(room, self.store)

    def _leave(self, code: str) -> None:
        self._visitors[code] -= 1
        if not self._visitors[code]:
            del self._visitors[code]
            load = self._loads.pop(code)
            if load.done() and not _is_spent(load):
                load.result().close()


def _is_spent(load: "asyncio.Future[LiveRoom]") -> bool:
    return load.done() and (load.exception() is not None or load.result().is_stale)


def _replayed(entry: Entry, acts: list[Act]) -> Room:
    room = entry.replayed(acts)
    if room.round == 1:  # compile here, and not while the class waits for its first round
        for number in range(len(room.game.worlds)):
            room.new_world(number, room.game.seats).rehearse()
    return room
