"""Solara's server, made private and frugal, however it is started."""

import warnings
from types import SimpleNamespace
from typing import Any, NoReturn

import solara.checks
import solara.server.app  # patch cannot be the first of the two to be imported
from ipyvue.VueTemplateWidget import Events
from solara.server import cdn_helper, patch, settings

_handle_any_message = Events._handle_event


def _handle_events_only(widget: Any, source: Any, content: dict[str, Any], buffers: Any) -> None:
    """ipyvue's other messages let a browser name any Python class for the server to make."""
    if content.keys() <= {"event", "data"}:
        _handle_any_message(widget, source, content, buffers)


def _stay_offline(url: str) -> NoReturn:
    raise FileNotFoundError(f"{url} is not among the installed assets, and is not fetched")


class _NoEvents:
    """Stands in for the mock that Solara builds for each message, in a third of a frame's time."""

    def __getattr__(self, name: str) -> Any:
        return lambda *args, **kwargs: None


def configure() -> None:
    settings.telemetry.mixpanel_enable = False
    solara.checks.should_perform_solara_check = lambda: False  # it calls solara.dev
    cdn_helper.fetch_from_cdn = _stay_offline
    Events._handle_event = _handle_events_only
    patch.mock = SimpleNamespace(MagicMock=_NoEvents)
    settings.kernel.cull_timeout = "10m"  # for a tab that vanishes without saying that it closed
    warnings.filterwarnings("ignore", "Cookies with samesite")  # it concerns iframes
    settings.theme.title = "ca-mesa"
    settings.theme.show_banner = False
