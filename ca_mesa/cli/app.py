"""``ca-mesa app``: serve the app on this machine."""

import socket

import click


@click.command()
@click.option("--port", type=click.IntRange(1, 65535), default=8765, show_default=True)
@click.option(
    "--host",
    default="127.0.0.1",
    show_default=True,
    help="The address to listen on. 0.0.0.0 lets the rest of the network in.",
)
@click.option("--open/--no-open", "open_browser", default=True, help="Open a browser tab.")
def app(port: int, host: str, open_browser: bool) -> None:
    """Open the app in a browser. It works offline."""
    try:
        socket.create_server((host, port), family=socket.getaddrinfo(host, port)[0][0]).close()
    except OSError as error:
        reason = (error.strerror or str(error)).partition(" (")[0]
        message = f"cannot listen on {host}, port {port}: {reason}. Try another --port or --host."
        raise click.ClickException(message) from None

    from solara.__main__ import run as serve

    options = ["--production", "--no-check-version", "--open" if open_browser else "--no-open"]
    serve.main(
        ["ca_mesa.ui.app", "--host", host, "--port", str(port), *options], standalone_mode=False
    )
