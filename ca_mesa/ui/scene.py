"""The live part of a page: it advances, answers clicks, and says what to show."""

import random
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Self

from ca_mesa.ui.panels import Frame

SECONDS_OF_WORK = 0.012  # per frame, so that no tab holds up its own controls or the other tabs


@dataclass(frozen=True)
class Visit:
    """A scene's request to change the address: these settings, on this page or another."""

    changes: Mapping[str, str]
    path: str | None = None


class Scene:
    """It works only when a browser asks for a frame, so a hidden or closed tab costs no time."""

    busy = False  # whether another frame should follow
    is_worth_keeping = False  # for a return to its page

    def advance(self) -> bool:
        """Do a frame's work. Returns whether there is anything new to show."""
        return False

    def frame(self) -> Frame:
        raise NotImplementedError

    def table(self) -> Any:
        """The DataFrame to download."""
        raise NotImplementedError

    def bookmark(self) -> dict[str, Any]:
        """Where it stands, as JSON. The browser keeps this, to come back after a reload."""
        return {}

    def restore(self, bookmark: Mapping[str, Any]) -> None:
        """Go back there. The values come from a browser, and need checking."""

    def take_over(self, earlier: Self) -> None:
        """Carry on as the scene of the previous settings was doing, from the first round."""

    def act(self, action: str, value: Any = None) -> Visit | None:
        visit: Visit | None = getattr(self, f"on_{action}", lambda _: None)(value)
        return visit

    def on_new_seed(self, _: Any) -> Visit:
        return Visit({"run_seed": str(random.randrange(2, 100_000))})
