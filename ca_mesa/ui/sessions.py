"""Solara's pages and their connections, with a limit on how many are open at once."""

import json
from pathlib import Path
from typing import Any

import solara.server.starlette as solara_server
from solara.server import kernel_context, settings
from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.websockets import WebSocket

from ca_mesa.ui.site import notice

_TRY_LATER = 1013  # a websocket's closing code
_SCRIPT = Path(__file__).with_suffix(".js").read_text(encoding="utf-8")


class Sessions:
    """Each open tab is a session, with a thread and a model of its own."""

    def __init__(self, limit: int) -> None:
        self.limit, self.n_open = limit, 0

    async def page(self, request: Request) -> Any:
        if self.n_open >= self.limit:
            words = (
                f"It is open in as many tabs as it allows, which is {self.limit}. This page will "
                "open it when one closes. Whoever runs it can allow more, with --max-sessions."
            )
            return notice(503, "The app is full", words, {"Refresh": "5", "Retry-After": "5"})
        settings.main.root_path = request.scope["root_path"]  # or a visitor's headers could say
        try:
            response = await solara_server.root(request)
        except HTTPException:
            words, home = "The app has no page at this address.", f"{settings.main.root_path}/"
            return notice(404, "No such page", words, link=("Go to the first page", home))
        prefix = json.dumps(settings.main.root_path).replace("<", r"\u003c")
        script = f"<script>({_SCRIPT})({prefix})</script></head>"
        response.body = response.body.replace(b"</head>", script.encode(), 1)
        response.headers["content-length"] = str(len(response.body))
        return response

    async def connect(self, socket: WebSocket) -> None:
        if self.n_open >= self.limit:
            await socket.accept()
            return await socket.close(_TRY_LATER)
        self.n_open += 1
        try:
            await run_in_threadpool(self._drop_abandoned, socket.path_params["kernel_id"])
            await solara_server.kernel_connection(socket)
        finally:
            self.n_open -= 1

    def _drop_abandoned(self, returning: str) -> None:
        """A session that lost its tab waits for it only while there is room, the newest longest."""
        lost = {kernel_context.PageStatus.DISCONNECTED, kernel_context.PageStatus.CLOSED}
        abandoned = [
            session
            for name, session in kernel_context.contexts.copy().items()
            if name != returning and (tabs := set(session.page_status.values())) and tabs <= lost
        ]
        for session in abandoned[: max(0, len(abandoned) + self.n_open - self.limit)]:
            session.close(reason="evicted")
