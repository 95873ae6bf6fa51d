"""The web application: our routes before Solara's, private and frugal however it is started."""

import functools
import sys
import warnings
from types import SimpleNamespace
from typing import Any

import solara.checks
import solara.server.app  # patch cannot be the first of the two to be imported
import solara.server.starlette as solara_server
import solara.settings
import uvicorn
from ipyvue.VueTemplateWidget import Events
from solara.server import patch, settings
from starlette.applications import Starlette
from starlette.middleware import Middleware
from starlette.routing import BaseRoute, Mount, Route, WebSocketRoute
from starlette.staticfiles import StaticFiles

from ca_mesa.ui.rooms.routes import routes as room_routes
from ca_mesa.ui.sessions import Sessions
from ca_mesa.ui.site import Gate, Site

_OPEN_FILES = 10_000
_KEPT_FROM_SOLARA = {"/readyz", "/jupyter/api/kernels/{id}", "/_solara/api/close/{kernel_id}"}
_KEPT_FROM_SOLARA |= {"/jupyter/nbextensions", "/static/public", "/static/assets", "/static"}

site = Site(url=settings.main.base_url or None)  # where this process serves


def run(where: Site) -> None:
    """Serve the app until Ctrl-C. No visitor's address is logged."""
    if sys.platform != "win32":  # each visitor is an open file, and a Mac allows 256 at first
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        if 0 <= soft < _OPEN_FILES:
            most = hard if 0 <= hard < _OPEN_FILES else _OPEN_FILES
            resource.setrlimit(resource.RLIMIT_NOFILE, (most, hard))
    uvicorn.run(
        application(where),
        host=where.host,
        port=where.port,
        loop="asyncio",
        lifespan="on",
        log_level="error",
        access_log=False,
        ws_per_message_deflate=False,
        timeout_graceful_shutdown=5,
    )


def application(where: Site) -> Starlette:
    """The app, for uvicorn to run. A process serves one."""
    global site
    site = where
    configure()
    solara.server.app.apps["__default__"] = solara.server.app.AppScript("ca_mesa.ui.app")
    return Starlette(
        routes=_routes(),
        lifespan=solara_server.lifespan,
        middleware=[Middleware(Gate, site), *solara_server.middleware],
    )


@functools.cache
def configure() -> None:
    """Keep Solara offline, and guard the application that ``solara run`` uses as we do ours."""
    settings.telemetry.mixpanel_enable = False
    solara.checks.should_perform_solara_check = lambda: False  # it calls solara.dev
    solara.settings.assets.proxy = True  # inside VS Code it would use the internet's copies
    Events._handle_event = _handle_events_only
    patch.mock = SimpleNamespace(MagicMock=_NoEvents)
    settings.kernel.cull_timeout = "10m"  # for a tab that vanishes without saying that it closed
    # Its advice is about iframes and logins.
    warnings.filterwarnings("ignore", category=UserWarning, module="solara.server.starlette")
    settings.theme.title = "ca-mesa"
    settings.theme.show_banner = False
    router = solara_server.app.router
    router.routes = _routes()
    router.middleware_stack = Gate(router.middleware_stack, site)


def _routes() -> list[BaseRoute]:
    sessions = Sessions(site.max_sessions)
    assets = _Assets(directory=settings.assets.proxy_cache_dir, follow_symlink=True)
    return [
        *room_routes(site),
        *(route for route in solara_server.routes if route.path in _KEPT_FROM_SOLARA),
        Mount("/_solara/cdn", assets),
        WebSocketRoute("/jupyter/api/kernels/{kernel_id}/{name}", sessions.connect),
        Route("/{page:path}", sessions.page),
    ]


class _Assets(solara_server.StaticCdn):
    """Solara's own look-up downloads what is missing, and deletes any folder that is asked for."""

    lookup_path = StaticFiles.lookup_path


_handle_any_message = Events._handle_event


def _handle_events_only(widget: Any, source: Any, content: dict[str, Any], buffers: Any) -> None:
    """ipyvue's other messages let a browser name any Python class for the server to make."""
    if content.keys() <= {"event", "data"}:
        _handle_any_message(widget, source, content, buffers)


class _NoEvents:
    """Stands in for the mock that Solara builds for each message, in a third of a frame's time."""

    def __getattr__(self, name: str) -> Any:
        return lambda *args, **kwargs: None
