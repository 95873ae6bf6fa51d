"""Rooms beside oTree 6.0.15, with real websockets on loopback (Linux)."""

import asyncio
import contextlib
import json
import os
import random
import resource
import shutil
import socket
import statistics
import subprocess
import sys
import tempfile
import time
import urllib.request
import venv
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import platformdirs
import psutil
from playwright.sync_api import sync_playwright
from websockets.asyncio.client import connect
from websockets.exceptions import WebSocketException

from benchmarks.timing import PROJECT, Row
from ca_mesa.rooms.store import Store
from ca_mesa.rooms.table import room_table

OTREE = Path(__file__).with_name("baselines") / "otree"


class Server:
    """The whole app, as a teacher starts it."""

    def __init__(self, folder: str) -> None:
        with socket.create_server(("127.0.0.1", 0)) as free:
            self.port = free.getsockname()[1]
        self.url, self.store = f"http://127.0.0.1:{self.port}", Path(folder, "rooms.sqlite")
        self.peak_megabytes = 0.0
        self.start()

    def start(self) -> None:
        command = [sys.executable, "-m", "ca_mesa", "app", "--no-open", "--port", str(self.port)]
        env = os.environ | {"CA_MESA_ROOMS": str(self.store)}
        self.process = psutil.Popen(command, cwd=PROJECT, env=env, stdout=subprocess.DEVNULL)

    def wait_until_idle(self) -> None:
        """It imports and compiles for a while after it starts."""
        while self.process.cpu_percent(1.5) > 2:
            pass

    def cpu_seconds(self) -> float:
        return sum(self.process.cpu_times()[:2])

    def kill(self) -> None:
        status = Path(f"/proc/{self.process.pid}/status").read_text()
        peak = int(status.split("VmHWM:")[1].split()[0]) / 1e3
        self.peak_megabytes = max(self.peak_megabytes, peak)
        self.process.kill()
        self.process.wait()

    def open_room(self, **game: Any) -> dict[str, str]:
        with urllib.request.urlopen(f"{self.url}/rooms/api/open", json.dumps(game).encode()) as got:
            return json.load(got)


@contextlib.contextmanager
def serving() -> Iterator[Server]:
    with tempfile.TemporaryDirectory() as folder:
        server = Server(folder)
        try:
            server.wait_until_idle()
            yield server
        finally:
            server.kill()


class Phone:
    """As the page does, it dials again and repeats an act until that is acknowledged."""

    def __init__(self, server: Server, role: str, **greeting: str) -> None:
        self.url = f"ws://127.0.0.1:{server.port}/rooms/api/{role}"
        self.greeting, self.count = greeting, 0
        self.socket: Any = None
        self.view: dict[str, Any] = {}

    async def do(self, wish: str, **details: Any) -> float:
        """Returns when it was sent."""
        self.count += 1
        while True:
            try:
                if not self.socket:
                    self.socket = await connect(self.url, ping_interval=None, max_queue=None)
                    await self.socket.send(json.dumps(self.greeting))
                sent = time.perf_counter()
                await self.socket.send(json.dumps({"do": wish, "id": self.count} | details))
                while (await self._receive()).get("ack") != self.count:
                    pass
                return sent
            except (OSError, WebSocketException):
                self.drop()
                await asyncio.sleep(1 + 2 * random.random())

    async def wait_for_round(self, number: int) -> None:
        while self.view.get("round", number) < number:
            try:
                await self._receive()
            except WebSocketException:
                await self.do("look")

    def drop(self) -> None:
        if self.socket:
            self.socket.transport.abort()
        self.socket = None

    async def _receive(self) -> dict[str, Any]:
        message = json.loads(await self.socket.recv())
        self.view = message["view"]
        return message


async def seated(server: Server, room: dict[str, str], n: int) -> tuple[Phone, list[Phone]]:
    teacher = Phone(server, "teacher", **room)
    phones = [Phone(server, "player", code=room["code"], token=f"{i:032}") for i in range(n)]
    for number, phone in enumerate(phones):
        await phone.do("join", value=f"Player {number}")
    await teacher.do("start")
    return teacher, phones


async def bursts(server: Server, n: int) -> tuple[float, float]:
    """As in oTree's game: 10 rounds, 6 objects, 4 neighbours. The projector is connected too."""
    teacher, phones = await seated(server, server.open_room(worlds=[{"k": 4}]), n)
    waits, cpu = [], server.cpu_seconds()
    for r in range(1, 11):
        await asyncio.gather(*(p.do("choose", round=r, value=i % 6) for i, p in enumerate(phones)))
        sent = await asyncio.gather(*(p.do("stay", round=r, value=r % 2 == 0) for p in phones))
        for phone in phones:
            await phone.wait_for_round(r + 1)
        waits.append(time.perf_counter() - max(sent))
    cpu = server.cpu_seconds() - cpu
    for phone in (teacher, *phones):
        phone.drop()
    return 1000 * statistics.median(waits), 1000 * cpu / (20 * n)


async def lecture(server: Server, n: int, n_rounds: int) -> tuple[int, float]:
    """Phones drop out at random, and the server is killed in the middle of a round.

    Returns how many acknowledged acts the data lack, and the slowest turn of a round in seconds.
    """
    room = server.open_room(max_rounds=n_rounds, worlds=[{"k": 2}, {"k": 14}])
    teacher, phones = await seated(server, room, n)
    chance, acknowledged, turns = random.Random(1), {}, []

    async def play(number: int, phone: Phone, r: int) -> float:
        choice, stayed = chance.randrange(6), chance.random() < 0.6
        await asyncio.sleep(chance.random() / 2)
        await phone.do("choose", round=r, value=choice)
        success = phone.view["success"]
        if chance.random() < 0.05:
            phone.drop()
        if (r, number) == (n_rounds // 2, n // 2):
            server.kill()
            server.start()
        sent = await phone.do("stay", round=r, value=stayed)
        acknowledged[f"Player {number}", r] = choice, success, stayed
        return sent

    for r in range(1, n_rounds + 1):
        sent = await asyncio.gather(*(play(number, p, r) for number, p in enumerate(phones)))
        await asyncio.gather(*(phone.wait_for_round(r + 1) for phone in phones))
        if r != n_rounds // 2:  # that one includes the phones' pause before they dial again
            turns.append(time.perf_counter() - max(sent))
        await teacher.do("look")
    with Store(server.store) as store:
        table = room_table(store.load(room["code"])).query("person == 1 and person_stayed == 1")
    stored = {(r.nickname, r.round): (r.choice, r.payoff, r.stayed) for r in table.itertuples()}
    for phone in (teacher, *phones):
        phone.drop()
    return sum(stored.get(key) != acts for key, acts in acknowledged.items()), max(turns)


def first_page_bytes(server: Server) -> int:
    code = server.open_room()["code"]
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        page.goto(f"{server.url}/join/{code}", wait_until="networkidle")
        return page.evaluate(
            "performance.getEntries().reduce((n, e) => n + (e.transferSize || 0), 0)"
        )


def otree(n: int) -> dict[str, float]:
    """oTree pins its own Starlette, so the first run installs it in the user's cache."""
    home = platformdirs.user_cache_path("ca-mesa") / "otree"
    python = home / "bin" / "python"
    if not (home / "bin" / "otree").exists():
        venv.create(home, with_pip=True)
        install = [python, "-m", "pip", "install", "-q", "-r", OTREE / "requirements.txt"]
        subprocess.run(install, check=True)
    return json.loads(subprocess.check_output([python, OTREE / "run.py", str(n)]))


def rows() -> Iterator[Row]:
    _, most = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (most, most))
    theirs = otree(300)
    with serving() as server:
        wait, cpu = asyncio.run(bursts(server, 300))
        page = first_page_bytes(server)
    yield Row("300 act at once: last act to last view", "ms", wait, theirs["burst_median_ms"], 20)
    yield Row("server CPU for an act", "ms", cpu, theirs["cpu_ms_per_act"], 20)
    yield Row(
        "the player's first page, beside oTree's", "kB", page / 1e3, theirs["page_bytes"] / 1e3
    )
    yield Row("the player's first page", "kB", page / 1e3, goal=50)
    with serving() as server:
        lost, turn = asyncio.run(lecture(server, 1000, 20))
    yield Row("1,000 players, 20 rounds, drop-outs and a kill: lost", "moves", lost, goal=0)
    yield Row("the same: the slowest turn of a round", "s", turn, goal=1)
    yield Row("the same: the server's peak memory", "MB", server.peak_megabytes, goal=500)
