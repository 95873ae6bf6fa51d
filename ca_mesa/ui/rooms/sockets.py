"""A player's and a teacher's websocket. Each message is answered with the whole of their view."""

import asyncio
import contextlib
import json
import time
from collections.abc import Callable
from typing import Any

import segno
from starlette.websockets import WebSocket, WebSocketDisconnect

from ca_mesa.domains import ParameterError
from ca_mesa.rooms import views
from ca_mesa.rooms.limits import RoomError
from ca_mesa.rooms.room import Room, checked_token
from ca_mesa.rooms.store import Entry, StoreError
from ca_mesa.ui.rooms.live import TEACHER, LiveRoom, LiveRooms, log
from ca_mesa.ui.site import Site

MAX_CONNECTIONS = 3_000
MAX_MESSAGE = 1_000  # characters
MESSAGE_RATE = 20, 100  # a second, and at once
WRONG_KEY = "Only the teacher's key opens this room."
NOT_SAVED = "The server cannot save just now. Its terminal says why."
_GREETING_SECONDS = 30
_BOARD_SECONDS = 0.25  # between two views of the projector, which lists everyone
_encode = json.JSONEncoder(separators=(",", ":"), check_circular=False).encode

_COMMANDS: dict[str, Callable[[Room, Any], None]] = {
    "start": lambda room, _: room.start(),
    "move_on": Room.move_on,
    "pause": Room.pause,
    "lock": Room.lock,
    "limit": Room.limit_time,
    "remove": Room.remove,
    "end": lambda room, _: room.end(),
    "finish": lambda room, _: room.let_bots_finish(),
    "reveal": lambda room, _: room.reveal(),
}


class Allowance:
    """Allows ``rate`` things a second, and up to ``burst`` at once."""

    def __init__(self, rate: float, burst: int) -> None:
        self._rate, self._burst, self._left, self._at = rate, burst, float(burst), time.monotonic()

    def take(self) -> bool:
        now = time.monotonic()
        self._left = min(self._burst, self._left + (now - self._at) * self._rate)
        self._at, allowed = now, self._left >= 1
        self._left -= allowed
        return allowed


class _Interrupted(Exception):
    """Ends a connection that is welcome to try again."""


class _Screen:
    """One connection. A subclass says what it may do and see."""

    token = TEACHER
    seconds_between_views = 0.0

    def __init__(self, socket: WebSocket, site: Site) -> None:
        self._socket, self._site = socket, site
        self._allowance = Allowance(*MESSAGE_RATE)
        self._is_due = asyncio.Event()
        self._extras: dict[str, Any] = {}  # for the next view alone

    def admit(self, greeting: dict[str, Any], entry: Entry) -> None:
        raise NotImplementedError

    def first(self, room: Room) -> dict[str, Any]:
        return {"rules": views.rules(room)}

    def act(self, room: Room, message: dict[str, Any]) -> None:
        raise NotImplementedError

    def view(self, live: LiveRoom) -> dict[str, Any]:
        raise NotImplementedError

    async def serve(self, rooms: LiveRooms) -> None:
        async with asyncio.timeout(_GREETING_SECONDS):
            greeting = await self._receive()
        entry = rooms.store.entry(greeting.get("code"))
        self.admit(greeting, entry)
        async with rooms.visit(entry) as live:
            self._extras = self.first(live.room)
            self._is_due.set()
            live.screens[self.token].add(self._is_due)
            writer = asyncio.create_task(self._write(live))
            try:
                await self._read(live)
            finally:
                writer.cancel()
                live.screens[self.token].discard(self._is_due)
                if not live.screens[self.token]:
                    del live.screens[self.token]

    async def _receive(self) -> dict[str, Any]:
        event = await self._socket.receive()
        if event["type"] == "websocket.disconnect":
            raise WebSocketDisconnect
        text = event.get("text") or ""
        if len(text) > MAX_MESSAGE:
            raise RoomError(f"A message has at most {MAX_MESSAGE:,} characters.")
        if not self._allowance.take():
            raise _Interrupted(f"More than {MESSAGE_RATE[0]} messages a second are too many.")
        with contextlib.suppress(ValueError, RecursionError):
            if isinstance(message := json.loads(text), dict):
                return message
        raise RoomError("A message is a JSON object.")

    async def _read(self, live: LiveRoom) -> None:
        while True:
            message = await self._receive()
            try:
                if message.get("do") != "look" and not live.is_stale:
                    with live.changing(self.token) as room:
                        self.act(room, message)
            except (RoomError, ParameterError) as error:
                self._extras["error"] = str(error)
            if "id" in message:
                self._extras["ack"] = message["id"]
            self._is_due.set()

    async def _write(self, live: LiveRoom) -> None:
        """A slow reader misses views that are out of date, and holds up nobody else."""
        with _unless_gone():
            while await self._is_due.wait() and live.save():
                self._is_due.clear()
                message, self._extras = {"view": self.view(live), **self._extras}, {}
                await self._socket.send_text(_encode(message))
                if self.seconds_between_views:
                    await asyncio.sleep(self.seconds_between_views)
            farewell = (
                {"refused": "This room was deleted."} if live.is_deleted else {"retry": NOT_SAVED}
            )
            await self._socket.send_text(_encode(farewell))
            await self._socket.close()


class _PlayerScreen(_Screen):
    def admit(self, greeting: dict[str, Any], entry: Entry) -> None:
        self.token = checked_token(greeting.get("token"))

    def act(self, room: Room, message: dict[str, Any]) -> None:
        wish, value, player = message.get("do"), message.get("value"), room.player_with(self.token)
        if wish == "join":
            room.join(self.token, value)
        elif player is None:
            raise RoomError("Join the room first.")
        elif wish == "choose":
            room.choose(player, message.get("round"), value)
        elif wish == "stay":
            room.stay(player, message.get("round"), value)
        else:
            raise RoomError("A player can join, choose and stay.")

    def view(self, live: LiveRoom) -> dict[str, Any]:
        player = live.room.player_with(self.token)
        view = views.player_view(live.room, player)
        if player and live.stories and view["step"] == "ended":
            view["story"] = live.stories.of(player)
        return view


class _TeacherScreen(_Screen):
    seconds_between_views = _BOARD_SECONDS

    def admit(self, greeting: dict[str, Any], entry: Entry) -> None:
        if not entry.opens_with(greeting.get("key")):
            raise RoomError(WRONG_KEY)

    def first(self, room: Room) -> dict[str, Any]:
        addresses = [
            (f"{url}/join", segno.make_qr(f"{url}/join/{room.code}").svg_data_uri(light="#fff"))
            for url in self._site.shared_urls()
        ]
        return super().first(room) | {"addresses": addresses, "title": room.game.title}

    def act(self, room: Room, message: dict[str, Any]) -> None:
        if (command := _COMMANDS.get(str(message.get("do")))) is None:
            raise RoomError(f"The teacher's commands are {', '.join(_COMMANDS)}.")
        command(room, message.get("value"))

    def view(self, live: LiveRoom) -> dict[str, Any]:
        return views.board_view(live.room)


class Sockets:
    """The two websocket endpoints."""

    def __init__(self, rooms: LiveRooms, site: Site) -> None:
        self._rooms, self._site, self._n_open = rooms, site, 0

    async def player(self, socket: WebSocket) -> None:
        await self._serve(socket, _PlayerScreen)

    async def teacher(self, socket: WebSocket) -> None:
        await self._serve(socket, _TeacherScreen)

    async def _serve(self, socket: WebSocket, screen: type[_Screen]) -> None:
        await socket.accept()
        self._n_open += 1
        try:
            if self._n_open > MAX_CONNECTIONS:
                raise _Interrupted(f"This server has its limit of {MAX_CONNECTIONS:,} connections.")
            return await screen(socket, self._site).serve(self._rooms)
        except WebSocketDisconnect:
            return
        except TimeoutError:
            farewell = {"retry": "No room was named."}
        except _Interrupted as error:
            farewell = {"retry": str(error)}
        except StoreError as error:
            log.error("%s", error)
            farewell = {"retry": NOT_SAVED}
        except RoomError as error:
            farewell = {"refused": str(error)}
        finally:
            self._n_open -= 1
        with _unless_gone():
            await socket.send_text(_encode(farewell))
            await socket.close()


def _unless_gone() -> contextlib.suppress:
    """Starlette raises RuntimeError for a socket that is already closed."""
    return contextlib.suppress(WebSocketDisconnect, RuntimeError)
