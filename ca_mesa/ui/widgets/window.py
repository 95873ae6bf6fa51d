"""The one channel between a browser and its Tab.

The browser asks and the server answers, so a lost message is mended by asking again. Requests are
numbered, and each is carried out once. An answer holds only what is new since the last, unless the
browser says that it missed that one.
"""

import dataclasses
import threading
import time
from pathlib import Path
from typing import Any

import ipyvue
import numpy as np

from ca_mesa.charts.parts import Series
from ca_mesa.ui.tab import Tab
from ca_mesa.ui.views import view_of

_SECONDS_BETWEEN_SIGNS = 0.5


class Window(ipyvue.VueTemplate):
    """Answers go past Solara's rendering, as JSON with the arrays in binary."""

    template_file = (__file__, "window.vue")

    def __init__(self, **traits: Any) -> None:
        for file in Path(__file__).parent.glob("*.vue"):
            if file.stem != "window":
                ipyvue.register_component_from_string(f"ca-{file.stem}", file.read_text("utf-8"))
        super().__init__(**traits)
        self.tab = Tab()
        self._done = 0  # the latest request
        self._answered: int | None = None  # the latest question
        self._view: dict[str, Any] | None = None
        self._arrays: dict[str, Any] = {}
        self._working_since: float | None = None
        self._closed = threading.Event()
        threading.Thread(target=self._give_signs_of_life, daemon=True).start()

    def close(self) -> None:
        self._closed.set()
        self.tab, self._arrays = Tab(), {}
        super().close()

    def vue_ask(self, question: dict[str, Any]) -> None:
        self._working_since = time.monotonic()
        try:
            self._answer(question)
        finally:
            self._working_since = None

    def _answer(self, question: dict[str, Any]) -> None:
        tab, missed = self.tab, question["seen"] != self._answered
        requests = [r for r in question["requests"] if r["number"] > self._done]
        if missed:
            self._view, self._arrays = None, {}
        for request in requests:
            self._done = request["number"]
            tab.handle(request["action"], request.get("value"))
        buffers: list[bytes] = []
        frame = tab.next_frame(is_needed=missed or bool(requests))
        answer = {
            "number": question["number"],
            "done": self._done,
            "frame": self._encoded(frame, "", buffers),
            "busy": tab.scene is not None and tab.scene.busy,
            "bookmark": tab.bookmark(),
            "download": tab.download,
        }
        if (missed or requests or tab.failure) and (view := view_of(tab)) != self._view:
            answer["view"] = self._view = view
        self._answered, tab.download = question["number"], None
        self.send({"method": "answer", "args": [answer]}, buffers)

    def _give_signs_of_life(self) -> None:
        """So that the browser can tell long work, such as compiling, from a dead connection."""
        while not self._closed.wait(_SECONDS_BETWEEN_SIGNS):
            since = self._working_since
            if since and time.monotonic() - since > _SECONDS_BETWEEN_SIGNS:
                self.send({"method": "working", "args": []})

    def _encoded(self, value: Any, path: str, buffers: list[bytes]) -> Any:
        """An array that was sent last time is only named."""
        if isinstance(value, np.ndarray):
            if self._arrays.get(path) is value:
                return {"array": path}
            self._arrays[path] = value
            buffers.append(np.asarray(value, "<f4").tobytes())
            return {"array": path, "buffer": len(buffers) - 1}
        if dataclasses.is_dataclass(value):
            fields = vars(value) | {"kind": type(value).__name__}
            if isinstance(value, Series):
                fields["y"] = np.asarray(value.y)
            path = fields.get("key", path)
            return {k: self._encoded(v, f"{path}/{k}", buffers) for k, v in fields.items()}
        if isinstance(value, list | tuple) and value and dataclasses.is_dataclass(value[0]):
            return [self._encoded(item, f"{path}/{i}", buffers) for i, item in enumerate(value)]
        return value
