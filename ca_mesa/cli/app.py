"""``ca-mesa app``: serve the app on this machine."""

import contextlib
import socket
import threading
import time
import webbrowser
from collections.abc import Callable

import click


def server_options(command: Callable[..., None]) -> Callable[..., None]:
    for option in (
        click.option("--open/--no-open", "open_browser", default=True, help="Open a browser tab."),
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
@server_options
def app(port: int, host: str, open_browser: bool) -> None:
    """Open the app in a browser. It works offline."""
    serve("/", port, host, open_browser)


def serve(page: str, port: int, host: str, open_browser: bool) -> None:
    try:
        socket.create_server((host, port), family=socket.getaddrinfo(host, port)[0][0]).close()
    except OSError as error:
        reason = (error.strerror or str(error)).partition(" (")[0]
        message = f"cannot listen on {host}, port {port}: {reason}. Try another --port or --host."
        raise click.ClickException(message) from None
    here = "127.0.0.1" if host == "0.0.0.0" else host
    url = f"http://{f'[{here}]' if ':' in here else here}:{port}{page}"

    def announce() -> None:
        while True:
            with contextlib.suppress(OSError), socket.create_connection((here, port)):
                break
            time.sleep(0.1)
        click.echo(f"The app is at {url}\nCtrl-C stops it.")
        if open_browser:
            webbrowser.open(url)

    from solara.__main__ import run

    threading.Thread(target=announce, daemon=True).start()
    options = [
        "--host",
        host,
        "--port",
        str(port),
        "--production",
        "--no-check-version",
        "--no-open",
    ]
    run.main(["ca_mesa.ui.app", *options], standalone_mode=False)
