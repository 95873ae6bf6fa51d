"""python run.py N: N seats play 10 rounds on oTree's production server (Linux); prints JSON."""

import asyncio
import html
import json
import os
import re
import shutil
import signal
import socket
import sqlite3
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import httpx
import psutil
import websockets
from playwright.async_api import async_playwright


async def receive(ws):
    return json.loads(await ws.recv())["live_method_payload"]


async def act(ws, step, seat):
    sent = time.perf_counter()
    await ws.send(json.dumps({"step": step, "value": (seat + step) % (2 if step % 2 else 6)}))
    return sent, await receive(ws)


async def barrier(seats, step, burst):
    """Milliseconds from last act to last view. Unless burst, the last seat waits for the rest."""
    first = len(seats) if burst else len(seats) - 1
    acks = await asyncio.gather(*(act(ws, step, i) for i, ws in enumerate(seats[:first])))
    if not burst:
        await asyncio.sleep(0.05)
        acks.append(await act(seats[-1], step, first))
    for ws, (_, message) in zip(seats, acks, strict=False):
        assert message["ack"] == step
        assert (message if "view" in message else await receive(ws))["step"] == step + 1
    return 1000 * (time.perf_counter() - max(sent for sent, _ in acks))


async def page_bytes(url):
    async with async_playwright() as p:
        page = await (await p.chromium.launch(executable_path=shutil.which("chromium"))).new_page()
        await page.goto(url, wait_until="networkidle")
        return await page.evaluate(
            "performance.getEntries().reduce((n, e) => n + (e.transferSize || 0), 0)"
        )


async def measure(server, page, urls):
    """Rounds alternate between a lone last act and a burst; then kill -9 on one more ack."""
    seats, process = (
        [await websockets.connect(url, ping_interval=None) for url in urls],
        psutil.Process(server.pid),
    )
    waits, cpu = {"lone": [], "burst": []}, sum(process.cpu_times()[:2])
    for step in range(20):
        mode = "burst" if step // 2 % 2 else "lone"
        waits[mode].append(await asyncio.wait_for(barrier(seats, step, mode == "burst"), 120))
    out = {
        "n": len(seats),
        "cpu_ms_per_act": round((sum(process.cpu_times()[:2]) - cpu) * 50 / len(seats), 3),
    }
    for mode, ms in waits.items():
        out |= {
            f"{mode}_median_ms": round(statistics.median(ms), 1),
            f"{mode}_worst_ms": round(max(ms), 1),
        }
    out["peak_mb"] = (
        int(re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{server.pid}/status").read_text())[1]) // 1024
    )
    out["page_bytes"] = await page_bytes(page) if shutil.which("chromium") else None
    await act(seats[0], 20, 0)
    server.kill()
    return out | {"acts_acked": 20 * len(seats) + 1}


def join(port, n):
    with httpx.Client(
        base_url=f"http://127.0.0.1:{port}",
        timeout=120,
        follow_redirects=True,
        trust_env=False,
        transport=httpx.HTTPTransport(retries=7),
    ) as web:
        session = web.post(
            "/api/sessions", json={"session_config_name": "game", "num_participants": n}
        ).json()
        pages = []
        for _ in range(n):
            web.cookies.clear()  # a new phone
            pages.append(web.get(session["session_wide_url"]))
    paths = [re.search(r'id="otree-live" data-socket-url="(.*?)"', page.text)[1] for page in pages]
    return str(pages[0].url), [f"ws://127.0.0.1:{port}{html.unescape(path)}" for path in paths]


if __name__ == "__main__":
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    with tempfile.TemporaryDirectory() as folder:
        shutil.copytree(Path(__file__).parent, folder, dirs_exist_ok=True)
        Path(folder, "_static").mkdir()
        env = {"PATH": str(Path(sys.executable).parent), "OTREE_PRODUCTION": "1"}
        server = subprocess.Popen(
            ["otree", "prodserver", f"127.0.0.1:{port}"],
            cwd=folder,
            env=env,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            start_new_session=True,
        )
        try:
            result = asyncio.run(measure(server, *join(port, int(sys.argv[1]))))
        finally:
            os.killpg(server.pid, signal.SIGKILL)  # its timeout worker too
            server.wait()
        stored = (
            sqlite3.connect(Path(folder, "db.sqlite3"))
            .execute("select count(*) from game_act")
            .fetchone()[0]
        )
    print(json.dumps(result | {"acts_stored_after_kill": stored}))
