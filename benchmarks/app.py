"""The app in Chromium at 1280 x 720. The browser and the server share this machine's cores."""

import contextlib
import os
import re
import shutil
import socket
import statistics
import subprocess
import sys
import time
import urllib.request
from collections.abc import Iterator
from typing import Any

import psutil
from playwright.sync_api import sync_playwright

from benchmarks.timing import PROJECT, Row

SECONDS, TABS = 4, 30
OURS = "ca_mesa", "app"
STOCK = "solara", "run", "benchmarks.baselines.stock_app", "--production", "--no-check-version"
_OTHERS = {
    "4,000 choosers": "?n_choosers=4000",
    "500 objects": "?n_objects=500&n_high=125",
    "hubs, with their links drawn": "?network=scale_free",
    "a compiled rival, the conformist": "?chooser_class=conformist",
    "a mix with one in ten a copier": "?share_of_copier=0.1",
    "Compare": "compare",
    "Games": "games",
    "Culture": "culture",
}

# The app changes its status line in the animation frame in which it draws a new round.
_COUNT_FRAMES = """() => {
  window.counter?.disconnect();
  window.frames_seen = 0;
  window.counter = new MutationObserver(() => window.frames_seen++);
  counter.observe(document.querySelector(".ca-progress p"), { subtree: true, characterData: true });
}"""
_RECEIVE_ONLY = """() => {
  const app = document.querySelector(".ca-app").__vue__;
  app.jupyter_answer = (answer) => {
    window.frames_seen += answer.frame !== null;
    app.connection.receive(answer);
    app.connection.askIfFree();
  };
}"""
_COLLECT_PICTURES = """() => {
  window.pictures = new Set();
  setInterval(() => pictures.add(document.querySelector("img[src^='blob:']")?.src), 10);
}"""
_TIME_ANSWER = """async ([selector, value, answered]) => {
  const start = performance.now(), control = document.querySelector(selector);
  if (value === null) control.click();
  else { control.value = value; control.dispatchEvent(new Event("change")); }
  while (!eval(answered)) await new Promise(requestAnimationFrame);
  await new Promise(requestAnimationFrame);
  return performance.now() - start;
}"""
_ROUND = "+document.querySelector('.ca-progress p').textContent.replace(/\\D/g, '')"


@contextlib.contextmanager
def _served(command: tuple[str, ...], first_round: int = 1) -> Iterator[tuple[str, Any]]:
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    address = f"http://127.0.0.1:{port}"
    server = psutil.Popen(
        [
            sys.executable,
            "-Wignore",
            "-m",
            *command,
            "--host",
            "127.0.0.1",
            "--port",
            str(port),
            "--no-open",
        ],
        cwd=PROJECT,
        env={**os.environ, "FIRST_ROUND": str(first_round)},
        stdout=subprocess.DEVNULL,
    )
    try:
        while server.poll() is None:
            with contextlib.suppress(OSError), urllib.request.urlopen(f"{address}/readyz"):
                break
            time.sleep(0.2)
        yield address, server
    finally:
        server.kill()


def _tab(browser: Any, address: str) -> Any:
    page = browser.new_page(viewport={"width": 1280, "height": 720})
    page.set_default_timeout(180_000)
    page.goto(address)
    return page


def _ours(
    browser: Any, address: str, first_round: int, page_and_query: str = "?certainty=none"
) -> Any:
    """Paused, and set to show every round, as stock does."""
    page = _tab(browser, f"{address}/{page_and_query}")
    if first_round:
        page.get_by_label("Speed").select_option("Fast")
        page.get_by_role("button", name="Play").click()
        page.wait_for_function(f"{_ROUND} >= {first_round}")
        page.get_by_role("button", name="Pause").click()
    page.get_by_label("Speed").select_option("A round a frame")
    return page


def _rates(pages: list[Any], seconds: float = SECONDS) -> list[float]:
    for page in pages:
        page.evaluate(_COUNT_FRAMES)
    read = "[window.frames_seen, performance.now() / 1000]"
    before = [page.evaluate(read) for page in pages]
    time.sleep(seconds)
    after = [page.evaluate(read) for page in pages]
    return [(n - m) / (t - s) for (m, s), (n, t) in zip(before, after, strict=True)]


def _stock_frames_a_second(page: Any) -> float:
    """A frame needs a step and a new picture. Stock may make more of either than of the other."""
    page.evaluate(_COLLECT_PICTURES)
    readings = []
    for seconds in (SECONDS / 2, 3 * SECONDS):
        time.sleep(seconds)
        step = float(page.get_by_text(re.compile("(Step|Time): ")).inner_text().split()[1])
        readings.append((step, page.evaluate("pictures.size"), time.perf_counter()))
    steps, pictures, seconds = (after - before for before, after in zip(*readings, strict=True))
    return min(steps, pictures) / seconds


def _frame_rate(browser: Any, first_round: int) -> Row:
    with _served(OURS) as (address, _), _ours(browser, address, first_round) as page:
        page.get_by_role("button", name="Play").click()
        (ours,) = _rates([page])
    with _served(STOCK, first_round or 1) as (address, _), _tab(browser, address) as page:
        page.get_by_role("button", name="▶").click()
        stock = _stock_frames_a_second(page)
    path = f"playing from round {first_round:,}, against stock SolaraViz"
    return Row(path, "frames a second", ours, stock, 10, more_is_better=True)


def _answers(browser: Any, address: str) -> Iterator[Row]:
    pauses, edits = [], []
    with _ours(browser, address, 0) as page:
        for k in (16, 64, 2, 32, 4, 8, 64, 2, 16):
            page.get_by_role("button", name="Play").click()
            page.wait_for_function(f"{_ROUND} > 15")
            edits.append(page.evaluate(_TIME_ANSWER, ["#k", k, f"{_ROUND} < 15"]))
            time.sleep(0.2)
            paused = "control.textContent == 'Play'"
            pauses.append(page.evaluate(_TIME_ANSWER, [".ca-primary", None, paused]))
    yield Row("Pause, from the click to the paint", "ms", statistics.median(pauses), goal=100)
    yield Row("a new k during play, likewise", "ms", statistics.median(edits), goal=100)


def _other_pages(browser: Any, address: str) -> Iterator[Row]:
    for name, link in (*_OTHERS.items(), ("the inspector", "")):
        with _ours(browser, address, 0, link) as page:
            if not link:
                page.get_by_role("button", name="Inspect").click()
            page.get_by_role("button", name="Play").click()
            page.wait_for_function(f"{_ROUND} > 3")  # past any compiling
            (rate,) = _rates([page], SECONDS / 2)
        yield Row(name, "frames a second", rate, None, 25, True)


def _class_of_tabs(browser: Any, address: str, server: Any) -> Iterator[Row]:
    pages = [_ours(browser, address, 0) for _ in range(TABS)]
    for page in pages:
        page.evaluate("document.querySelector('.ca-primary').click()")
    unit = "frames a second"
    rates = _rates(pages)
    yield Row(f"{TABS} tabs, all drawn here: the slowest", unit, min(rates), None, 5, True)
    # In a class each visitor draws on a device of their own. The frames are still sent in full.
    for page in pages:
        page.evaluate(_RECEIVE_ONLY)
    server.cpu_percent()
    rates = _rates(pages)
    yield Row(
        f"{TABS} tabs, frames received but not drawn: the slowest", unit, min(rates), None, 5, True
    )
    yield Row(
        f"{TABS} tabs: the server's time", "ms a frame", 10 * server.cpu_percent() / sum(rates)
    )
    yield Row(f"{TABS} tabs: the server's memory", "MB", server.memory_info().rss / 1e6, goal=1500)


def rows() -> Iterator[Row]:
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        for first_round in (0, 20_000):
            yield _frame_rate(browser, first_round)
        with _served(OURS) as (address, server):
            yield from _answers(browser, address)
            yield from _other_pages(browser, address)
            yield from _class_of_tabs(browser, address, server)
