"""The rooms' addresses: pages, websockets, and what is asked for once."""

import asyncio
import contextlib
import dataclasses
import functools
import html
import json
from collections.abc import Awaitable, Callable
from pathlib import Path
from typing import Any

from starlette.requests import Request
from starlette.responses import FileResponse, HTMLResponse, JSONResponse, Response
from starlette.routing import BaseRoute, Route, WebSocketRoute

from ca_mesa.domains import ParameterError
from ca_mesa.parameters import declarations
from ca_mesa.rooms.debrief import class_debrief, class_trust
from ca_mesa.rooms.games import READY_GAMES
from ca_mesa.rooms.limits import MAX_WORLDS, RoomError
from ca_mesa.rooms.room import checked_token
from ca_mesa.rooms.settings import Game, Treatment
from ca_mesa.rooms.solo import solo_game
from ca_mesa.rooms.store import Entry, NoSuchRoom, StoreError
from ca_mesa.rooms.table import room_table
from ca_mesa.tables import as_csv
from ca_mesa.ui.rooms.live import LiveRooms, log
from ca_mesa.ui.rooms.sockets import NOT_SAVED, WRONG_KEY, Allowance, Sockets
from ca_mesa.ui.site import Site

MAX_BODY = 16_000  # bytes
OPENING_RATE = 2, 300  # new rooms a second, and at once
_STATIC = Path(__file__).with_name("static")
_TYPES = {".js": "text/javascript", ".css": "text/css"}  # Windows' registry may say otherwise
_HEADERS = {
    "cache-control": "no-cache",
    "content-security-policy": "default-src 'self'; img-src data:; connect-src 'self' ws: wss:",
}
Endpoint = Callable[[Request], Awaitable[Response]]


class _Refused(RoomError):
    def __init__(self, status: int, message: str) -> None:
        super().__init__(message)
        self.status = status


def routes(site: Site, store: Path | None = None) -> list[BaseRoute]:
    """The routes for a server at ``site``, whose rooms are in the file ``store``."""
    rooms = LiveRooms(store)
    sockets, api = Sockets(rooms, site), _Api(rooms)
    pages = {
        "player": ("/join", "/join/", "/join/{code}", "/be-a-chooser", "/be-a-chooser/"),
        "teacher": ("/rooms", "/rooms/", "/rooms/{code}"),
    }
    return [
        WebSocketRoute("/rooms/api/player", sockets.player),
        WebSocketRoute("/rooms/api/teacher", sockets.teacher),
        Route("/rooms/api/games", _answering(api.games)),
        Route("/rooms/api/open", _answering(api.open), methods=["POST"]),
        Route("/rooms/api/solo", _answering(api.solo), methods=["POST"]),
        Route("/rooms/api/{code}", _answering(api.delete), methods=["DELETE"]),
        Route("/rooms/api/{code}/data", _answering(api.data)),
        Route("/rooms/api/{code}/debrief", _answering(api.debrief)),
        Route("/rooms/api/{code}/trust", _answering(api.trust)),
        *(
            Route(f"/rooms/static/{file.name}", _file(file))
            for file in _STATIC.iterdir()
            if file.suffix in _TYPES
        ),
        *(Route(path, _page(name, site)) for name, paths in pages.items() for path in paths),
    ]


def _page(name: str, site: Site) -> Endpoint:
    text = (_STATIC / f"{name}.html").read_text(encoding="utf-8")

    async def page(_: Request) -> Response:
        return HTMLResponse(text.replace("{prefix}", html.escape(site.prefix)), headers=_HEADERS)

    return page


def _file(path: Path) -> Endpoint:
    async def file(_: Request) -> Response:
        return FileResponse(path, media_type=_TYPES[path.suffix], headers=_HEADERS)

    return file


def _answering(handler: Callable[[Request], Awaitable[Any]]) -> Endpoint:
    @functools.wraps(handler)
    async def endpoint(request: Request) -> Response:
        try:
            answer = await handler(request)
        except ParameterError as error:
            blame = {"field": error.field, "index": error.index, "reason": error.reason}
            return JSONResponse({"error": str(error)} | blame, 400)
        except StoreError as error:
            log.error("%s", error)
            return JSONResponse({"error": NOT_SAVED}, 503)
        except RoomError as error:
            status = 404 if isinstance(error, NoSuchRoom) else getattr(error, "status", 409)
            return JSONResponse({"error": str(error)}, status)
        response = answer if isinstance(answer, Response) else JSONResponse(answer)
        response.headers["cache-control"] = "no-store"
        return response

    return endpoint


class _Api:
    def __init__(self, rooms: LiveRooms) -> None:
        self._rooms, self._openings = rooms, Allowance(*OPENING_RATE)

    async def games(self, _: Request) -> Any:
        return {
            "ready": [dataclasses.asdict(ready) for ready in READY_GAMES.values()],
            "game": _fields(Game),
            "world": _fields(Treatment),
            "most_worlds": MAX_WORLDS,
        }

    async def open(self, request: Request) -> Any:
        entry = self._add(Game.checked(**await _body(request)))
        return {"code": entry.code, "key": entry.key}

    async def solo(self, request: Request) -> Any:
        token = checked_token((await _body(request)).get("token"))
        game, seed = solo_game(request.query_params)
        secret = None if seed is None else self._rooms.store.secret_seed(seed)
        entry = self._add(game, is_solo=True, seed=secret)
        async with self._rooms.visit(entry) as live:
            with live.changing() as room:
                room.join(token, "You")
                room.lock(True)
                room.start()
            if not live.save():
                raise _Refused(503, NOT_SAVED)
        return {"code": entry.code}

    async def delete(self, request: Request) -> Any:
        await self._rooms.delete(self._entry(request))
        return {}

    async def data(self, request: Request) -> Any:
        entry = self._entry(request)
        acts = self._rooms.store.log(entry.code)  # a copy, since the game may go on meanwhile
        text = await asyncio.to_thread(lambda: as_csv(room_table(entry.replayed(acts))))
        return Response(text, media_type="text/csv")

    async def debrief(self, request: Request) -> Any:
        async with self._rooms.visit(self._entry(request)) as live:
            return await live.worked_out(class_debrief)

    async def trust(self, request: Request) -> Any:
        async with self._rooms.visit(self._entry(request)) as live:
            return {"trust": await live.worked_out(class_trust)}

    def _add(self, game: Game, **details: Any) -> Entry:
        if not self._openings.take():
            raise _Refused(429, "Too many rooms are being opened. Try again in a moment.")
        return self._rooms.store.add(game, **details)

    def _entry(self, request: Request) -> Entry:
        entry = self._rooms.store.entry(request.path_params["code"])
        # Not Authorization, which a proxy's own password may need.
        if not entry.opens_with(request.headers.get("x-room-key")):
            raise _Refused(403, WRONG_KEY)
        return entry


async def _body(request: Request) -> dict[str, Any]:
    body = b""
    async for chunk in request.stream():
        if len(body := body + chunk) > MAX_BODY:
            raise _Refused(413, f"A request has at most {MAX_BODY:,} bytes.")
    with contextlib.suppress(ValueError, RecursionError):
        if isinstance(given := json.loads(body), dict):
            return given
    raise _Refused(400, "A request is a JSON object.")


def _fields(settings: type) -> list[dict[str, Any]]:
    return [
        {
            "name": name,
            "label": declared.help,
            "default": declared.default,
            "options": getattr(declared.domain, "options", None),
        }
        for name, declared in declarations(settings).items()
    ]
