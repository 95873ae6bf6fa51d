"""The Solara app. Every page is the same widget, which follows the browser's address."""

import threading
from pathlib import Path
from typing import Any

import solara

# It extends Numba's operators, which is not safe once another thread may be compiling.
import ca_mesa.herding.compiler.handles  # noqa: F401
from ca_mesa.learning.rules import RULES
from ca_mesa.learning.simulation import learn
from ca_mesa.ui import server
from ca_mesa.ui.pages import LESSONS_PATH, PAGES
from ca_mesa.ui.tab import Tab
from ca_mesa.ui.widgets.window import Window

server.configure()
_STYLE = Path(__file__).with_name("style.css").read_text(encoding="utf-8")


@solara.component
def Layout(children: list[Any]) -> Any:
    return solara.Div(children=[solara.Style(_STYLE), Window.element()])


@solara.component
def Nothing() -> Any:
    """A route only tells Solara that its address exists."""


def _warm_up() -> None:
    """Compile while the browser opens, and not at a first click in front of a class."""
    tab = Tab()
    for page in PAGES:
        tab.handle("open", page.path)
        for action in ("step", "inspect", *["step_stage"] * 5):
            tab.handle("press", [action, None])
            tab.next_frame(is_needed=True)
    for rule in RULES:
        learn(rule=rule, max_rounds=1)


threading.Thread(target=_warm_up, daemon=True).start()
routes = [
    solara.Route(path.strip("/") or "/", component=Nothing, layout=Layout if path == "/" else None)
    for path in (*(page.path for page in PAGES), LESSONS_PATH)
]
