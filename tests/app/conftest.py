import contextlib
import os
import shutil
import socket
import subprocess
import sys
import time
import urllib.request

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.support import PROJECT

PATIENCE = 120_000  # ms; on a clean machine, the first pages wait for the compiler
expect.set_options(timeout=PATIENCE)

# Run in the server's process: it records and refuses any look-up of another host.
WATCHED_START = """
import os, runpy, sys

def watch(event, arguments):
    if event == "socket.getaddrinfo" and arguments[0] not in ("127.0.0.1", "localhost"):
        print(arguments[0], file=open(os.environ["OUTSIDE_HOSTS"], "a"), flush=True)
        raise OSError("offline")

sys.addaudithook(watch)
runpy.run_module(sys.argv.pop(1), run_name="__main__")
"""


@contextlib.contextmanager
def serving(folder, *command):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    address, outside, log = f"http://127.0.0.1:{port}", folder / "outside", folder / "log"
    # Solara holds back its calls home when it sees pytest, or that it has run before.
    as_a_new_user = {k: v for k, v in os.environ.items() if not k.startswith("PYTEST")}
    with log.open("w") as output:
        server = subprocess.Popen(
            [sys.executable, "-c", WATCHED_START, *command, "--port", str(port), "--no-open"],
            cwd=PROJECT,
            env=as_a_new_user | {"OUTSIDE_HOSTS": str(outside), "SOLARA_HOME": str(folder)},
            stdout=output,
            stderr=output,
        )
    try:
        for _ in range(1200):
            assert server.poll() is None, log.read_text()
            with contextlib.suppress(OSError), urllib.request.urlopen(f"{address}/readyz"):
                break
            time.sleep(0.1)
        yield address
    finally:
        server.terminate()
        try:
            server.wait(20)
        finally:
            server.kill()
    assert not outside.exists(), outside.read_text()
    assert "Traceback" not in log.read_text(), log.read_text()


@pytest.fixture(scope="package")
def address(browser, tmp_path_factory):
    with serving(tmp_path_factory.mktemp("server"), "ca_mesa", "app") as address:
        yield address


@pytest.fixture(scope="package")
def browser():
    names = ("chromium", "chromium-browser", "google-chrome")
    program = os.environ.get("CHROMIUM") or next(filter(None, map(shutil.which, names)), None)
    if not program:
        missing = pytest.fail if os.environ.get("CI") else pytest.skip
        missing("browser tests need Chromium on the PATH, or its path in CHROMIUM")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


@pytest.fixture
def visit(browser):
    """Open pages. The test fails on a console error or a request to anywhere else."""
    context, faults = browser.new_context(viewport={"width": 1280, "height": 720}), []

    context.set_default_timeout(PATIENCE)

    def local_only(route):
        faults.append(f"outside request: {route.request.url}")
        route.abort()

    context.route(lambda url: not url.startswith(("http://127.0.0.1:", "blob:")), local_only)
    context.on("weberror", lambda error: faults.append(str(error.error)))
    context.on("console", lambda line: line.type == "error" and faults.append(line.text))

    def open_page(url):
        page = context.new_page()
        page.goto(url)
        return page

    yield open_page
    context.close()
    assert not faults
