"""Send a scene's frames to the browser, each when the last has been painted."""

import contextlib
import dataclasses
from collections.abc import Callable
from typing import Any

import ipyvue
import numpy as np

from ca_mesa.domains import ParameterError
from ca_mesa.ui.panels import Frame, Series
from ca_mesa.ui.scene import Scene, Visit


class Screen(ipyvue.VueTemplate):
    """Frames go past Solara's rendering, as JSON with the arrays in binary."""

    template_file = (__file__, "screen.vue")

    def __init__(self, **traits: Any) -> None:
        for name in ("chart", "dots"):
            ipyvue.register_component_from_file(f"ca-{name}", f"{name}.vue", __file__)
        super().__init__(**traits)
        self._scene: Scene | None = None
        self._visit: Callable[[Visit], None] = print
        self._number = 0
        self._sent: dict[str, Any] = {}
        self.frame: Frame | None = None

    def show(self, scene: Scene, visit: Callable[[Visit], None]) -> None:
        earlier, self._scene, self._visit = self._scene, scene, visit
        if scene is not earlier:
            if type(earlier) is type(scene):
                scene.take_over(earlier)
            self._send_frame(afresh=True)

    def close(self) -> None:
        self._scene = self.frame = None
        super().close()

    def vue_ready(self, _: Any) -> None:
        self._send_frame(afresh=True)

    def vue_painted(self, number: int) -> None:
        if number == self._number:  # otherwise a newer frame is on its way
            self._send_frame(afresh=False)

    def vue_act(self, event: dict[str, Any]) -> None:
        visit = None
        with contextlib.suppress(ParameterError):  # a click on a frame that is out of date
            visit = self._scene and self._scene.act(str(event["action"]), event.get("value"))
        if visit:
            self._visit(visit)
        self._send_frame(afresh=True)

    def _send_frame(self, afresh: bool) -> None:
        if self._scene is None:
            return
        self._number += 1
        content, buffers = None, []  # type: ignore[var-annotated]
        if afresh:
            self._sent = {}
        if self._scene.advance() or afresh:
            self.frame = self._scene.frame()
            content = self._encoded(self.frame, "", buffers)
        self.send({"method": "show", "args": [self._number, self._scene.busy, content]}, buffers)

    def _encoded(self, value: Any, path: str, buffers: list[Any]) -> Any:
        """An array that was sent last time is only named."""
        if isinstance(value, np.ndarray):
            if self._sent.get(path) is value:
                return {"array": path}
            self._sent[path] = value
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
