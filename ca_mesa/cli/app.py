"""``ca-mesa app``: serve the app on this machine."""

import contextlib
import os
import socket
import threading
import time
import webbrowser
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import click

if TYPE_CHECKING:
    from ca_mesa.ui.site import Site


def server_options(command: Callable[..., None]) -> Callable[..., None]:
    for option in (
        click.option("--open/--no-open", "open_browser", default=True, help="Open a browser tab."),
        click.option(
            "--max-sessions",
            type=click.IntRange(1),
            default=100,
            show_default=True,
            help="How many tabs may have the app open at once.",
        ),
        click.option(
            "--url",
            help="The address that people type, if a proxy or a domain name leads here, "
            "like https://example.org/herds.",
        ),
        click.option(
            "--host",
            default="127.0.0.1",
            show_default=True,
            help="The address to listen on. 0.0.0.0 lets the rest of the network in.",
        ),
        click.option("--port", type=click.IntRange(1, 65535), default=8765, show_default=True),
    ):
        command = option(command)
    return command


@click.command()
@click.option(
    "--chooser-class",
    metavar="FILE.py:CLASS",
    help="Open with your own chooser, which joins the library's in the menus.",
)
@server_options
def app(chooser_class: str | None, **server: Any) -> None:
    """Open the app in a browser. It works offline."""
    page = "/"
    if chooser_class:
        from ca_mesa.herding.parameters import Parameters
        from ca_mesa.ui.pages import address_of

        page = address_of(Parameters.checked(chooser_class=chooser_class, run_seed=1))
    serve(page, **server)


def serve(page: str, open_browser: bool, **where: Any) -> None:
    from ca_mesa.ui.site import Site

    site = Site(**where)
    _check_free(site.host, site.port)

    os.environ.pop("SOLARA_APP", None)  # Solara would load it on import

    from ca_mesa.ui import server

    threading.Thread(target=_announce, args=(site, page, open_browser), daemon=True).start()
    server.run(site)


def _check_free(host: str, port: int) -> None:
    try:
        socket.create_server((host, port), family=socket.getaddrinfo(host, port)[0][0]).close()
    except OSError as error:
        reason = (error.strerror or str(error)).partition(" (")[0]
        message = f"cannot listen on {host}, port {port}: {reason}. Try another --port or --host."
        raise click.ClickException(message) from None


def _announce(site: "Site", page: str, open_browser: bool) -> None:
    while True:
        with contextlib.suppress(OSError), socket.create_connection((site.local_host, site.port)):
            break
        time.sleep(0.1)
    click.echo(f"The app is at {site.local_url}{page}")
    if shared := site.shared_urls():
        click.echo(f"Others open {' or '.join(url + page for url in shared)}")
    click.echo("Ctrl-C stops it.")
    if open_browser:
        webbrowser.open(site.local_url + page)
