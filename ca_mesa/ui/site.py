"""Where the app is served, and the gate that lets in only the requests meant for it."""

import contextlib
import html
import ipaddress
import re
import socket
from dataclasses import dataclass
from urllib.parse import urlsplit

import psutil
from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import HTMLResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from starlette.websockets import WebSocketClose

from ca_mesa.domains import refuse

_EVERY_ADDRESS = {"0.0.0.0": "127.0.0.1", "::": "::1"}
_PUBLIC_URL = re.compile(r"https?://([\w.-]+|\[[\da-f:]+\])(:\d{1,5})?(/[\w~-][\w.~-]*)*/?", re.A)


@dataclass(frozen=True)
class Site:
    """Where the server listens, the ``url`` that a proxy gives it, and how many tabs it allows.

    >>> Site(url="https://example.org/herds/").local_url
    'http://127.0.0.1:8765/herds'
    """

    host: str = "127.0.0.1"
    port: int = 8765
    url: str | None = None
    max_sessions: int = 100

    def __post_init__(self) -> None:
        if self.url is not None and not _PUBLIC_URL.fullmatch(self.url):
            raise refuse("url", self.url, "must be an address like https://example.org/herds")

    @property
    def prefix(self) -> str:
        """What stands before every path: nothing, or the likes of ``/herds``."""
        return urlsplit(self.url or "").path.rstrip("/")

    @property
    def local_host(self) -> str:
        """How this machine reaches the server."""
        return _EVERY_ADDRESS.get(self.host, self.host)

    @property
    def local_url(self) -> str:
        """The address for a browser on this machine, with no slash at its end."""
        return self._url_at(self.local_host)

    def shared_urls(self) -> list[str]:
        """The addresses for other machines, with no slash at their end. Empty if private."""
        if self.url:
            return [self.url.rstrip("/")]
        hosts = _network_addresses() if self.host in _EVERY_ADDRESS else [self.host]
        return [self._url_at(host) for host in hosts if not _is_private(host)]

    def knows_host(self, host: str) -> bool:
        """Another site could point a name of its own at this machine, but not a number."""
        name = re.sub(r":\d+$", "", host.lower()).strip("[]").removesuffix(".")
        with contextlib.suppress(ValueError):
            return ipaddress.ip_address(name) is not None
        machine = socket.gethostname().lower()
        short = machine.partition(".")[0]
        public = urlsplit(self.url or "").hostname
        return name in ("localhost", self.host.lower(), machine, short, f"{short}.local", public)

    def knows_origin(self, origin: str, host: str) -> bool:
        """Whether a page at this origin is one of ours."""
        public = urlsplit(self.url or "")
        ours = [f"http://{host}", f"https://{host}", f"{public.scheme}://{public.netloc}"]
        return _plain(origin) in map(_plain, ours)

    def _url_at(self, host: str) -> str:
        return f"http://{f'[{host}]' if ':' in host else host}:{self.port}{self.prefix}"


def _plain(origin: str) -> str:
    return re.sub(r"^(http://.*):80$|^(https://.*):443$", r"\1\2", origin.lower())


def _network_addresses() -> list[str]:
    up = {name for name, card in psutil.net_if_stats().items() if card.isup}
    cards = (entries for name, entries in psutil.net_if_addrs().items() if name in up)
    return [entry.address for card in cards for entry in card if entry.family == socket.AF_INET]


def _is_private(host: str) -> bool:
    return host in ("localhost", "::1") or host.startswith(("127.", "169.254."))


def notice(
    status: int,
    title: str,
    words: str,
    headers: dict[str, str] | None = None,
    link: tuple[str, str] | None = None,
) -> ASGIApp:
    """A plain page that says why the app is not shown. A link is its words and address."""
    page = (
        "<!doctype html><html lang=en><meta name=viewport content='width=device-width'>"
        f"<title>{html.escape(title)}</title><link rel=icon href=data:,>"
        "<body style='font:1.1rem/1.5 system-ui,sans-serif;max-width:34rem;margin:15vh auto;"
        f"padding:1rem'><h1>{html.escape(title)}</h1><p>{html.escape(words)}</p>"
    )
    if link:
        page += f'<p><a href="{html.escape(link[1])}">{html.escape(link[0])}</a></p>'
    return HTMLResponse(page, status, headers)


@dataclass
class Gate:
    """Middleware that turns other sites away, and puts the app under its prefix."""

    app: ASGIApp
    site: Site

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            return await self.app(scope, receive, send)
        if reason := self._objection(Headers(scope=scope)):
            is_page = scope["type"] == "http"
            refusal = notice(403, "Not at this address", reason) if is_page else WebSocketClose()
            return await refusal(scope, receive, send)

        async def send_unframed(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                headers.append("content-security-policy", "frame-ancestors 'self'")
            await send(message)

        await self.app(self._under_prefix(scope), receive, send_unframed)

    def _objection(self, headers: Headers) -> str | None:
        host, origin = headers.get("host", ""), headers.get("origin")
        if not self.site.knows_host(host):
            return (
                f"ca-mesa was not started for the name {host}. To use that name, whoever runs it "
                "gives the address that you typed: ca-mesa app --url ADDRESS"
            )
        if origin is not None and not self.site.knows_origin(origin, host):
            return f"ca-mesa answers its own pages only, and this request came from {origin}."
        return None

    def _under_prefix(self, scope: Scope) -> Scope:
        """A proxy may pass the prefix on, or take it off."""
        prefix, path = self.site.prefix, scope["path"]
        if not prefix:
            return scope
        rest = path.removeprefix(prefix) if f"{path}/".startswith(f"{prefix}/") else path
        return {**scope, "root_path": prefix, "path": prefix + (rest or "/")}
