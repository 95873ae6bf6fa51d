import contextlib
import re
import shutil
import socket
import subprocess
import sys

import pandas as pd
import pytest
from playwright.sync_api import expect

from ca_mesa.rooms.games import READY_GAMES
from ca_mesa.rooms.store import Store
from ca_mesa.rooms.table import room_table
from tests.app.conftest import PATIENCE, serving
from tests.app.test_server import NGINX, free_port, until
from tests.rooms.support import Client, open_room, serving_in_thread, token
from tests.support import PROJECT

PHONE = {"viewport": {"width": 360, "height": 560}, "has_touch": True, "reduced_motion": "reduce"}
OVERFLOWS = """() => [document.documentElement, ...document.querySelectorAll('.card, footer')]
    .filter(e => e.scrollHeight > e.clientHeight + 1 || e.scrollWidth > e.clientWidth + 1)
    .map(e => e.id || e.tagName)"""


@pytest.fixture(scope="module")
def rooms(tmp_path_factory):
    with serving_in_thread(tmp_path_factory.mktemp("rooms") / "rooms.sqlite") as address:
        yield address


@pytest.fixture
def device(browser):
    """Open a page with storage of its own. A script's error or an outside request fails."""
    faults = []
    with contextlib.ExitStack() as stack:

        def open_page(url, **options):
            context = stack.enter_context(browser.new_context(**options))
            context.set_default_timeout(PATIENCE)
            context.on("weberror", lambda error: faults.append(error.error))
            context.on("request", lambda r: "//127.0.0.1:" in r.url or faults.append(r.url))
            page = context.new_page()
            page.goto(url)
            return page

        yield open_page
    assert not faults


def press(page, words):
    page.get_by_role("button", name=words).first.click()


def tap(page, css):
    """New buttons ignore taps at first."""
    page.locator(f"{css}:enabled").wait_for()
    page.wait_for_timeout(500)
    page.tap(css)


def joined(device, url, nickname):
    page = device(url, **PHONE)
    page.fill("#nickname", nickname)
    press(page, "Join")
    expect(page.locator("#nickname")).to_be_hidden()
    return page


@pytest.mark.skipif(not shutil.which("nginx"), reason="needs nginx")
def test_a_class_from_start_to_debrief_behind_nginx_under_a_path(device, tmp_path):
    port = free_port()
    public = f"http://127.0.0.1:{port}/herds"
    with contextlib.ExitStack() as stack:
        upstream = stack.enter_context(serving(tmp_path, "ca_mesa", "app", "--url", public))
        (tmp_path / "nginx.conf").write_text(NGINX.format(port=port, upstream=upstream))
        command = ["nginx", "-p", tmp_path, "-c", "nginx.conf", "-e", "nginx.log"]
        stack.callback(stack.enter_context(subprocess.Popen(command)).terminate)
        until((tmp_path / "nginx.pid").exists)
        teacher = device(f"{public}/lessons")
        teacher.get_by_role("link", name="Rooms", exact=True).click()
        press(teacher, "Adjust")
        teacher.fill("#max_rounds", "2")
        teacher.fill("#seconds", "")
        teacher.fill("#k1", "40")
        press(teacher, "Open this room")
        expect(teacher.locator("label:has(#k1) .problem")).to_contain_text("seats - 1")
        teacher.fill("#k1", "4")
        press(teacher, "Open this room")
        expect(teacher.locator(".address")).to_have_text(f"127.0.0.1:{port}/herds/join")
        code = teacher.inner_text(".code")
        assert teacher.url == f"{public}/rooms/{code}"
        stranger = device(teacher.url)
        expect(stranger.locator("h1")).to_have_text("Only the teacher's key opens this room.")
        stranger.goto(f"{public}/join")
        stranger.fill("#code", code.lower())
        press(stranger, "Go in")
        stranger.wait_for_url(f"{public}/join/{code}")

        phone = joined(device, stranger.url, "<i>王</i>")
        expect(teacher.locator(".names")).to_have_text("<i>王</i>")
        press(teacher, "Start")
        tap(phone, "#object2")
        tap(phone, "#leave")
        expect(teacher.locator("h1")).to_have_text("Round 2 of 2")
        press(teacher, "Next round")
        expect(phone.locator(".truth")).to_contain_text("Look up")
        press(teacher, "Reveal")
        expect(phone.locator(".truth")).to_contain_text("Good:")
        expect(teacher.locator(".bars .high")).to_have_count(
            2 * READY_GAMES["watching"].game.n_high
        )
        press(teacher, "Seat by seat")
        expect(teacher.locator(".seats text")).to_have_count(32)
        press(teacher, "You and the Bayesians")
        expect(teacher.locator(".histogram")).to_have_count(4)
        with teacher.expect_download() as download:
            press(teacher, "Download data")
        own = pd.read_csv(download.value.path()).query("player == 1")
        assert own["person"].tolist() == [1, 0]
        assert own.iloc[0][["nickname", "choice", "stayed"]].tolist() == ["<i>王</i>", 2, 0]

        teacher.get_by_role("link", name="Rooms").click()
        teacher.get_by_role("link", name=code).click()
        press(teacher, "Delete…")
        teacher.get_by_role("button", name="Delete", exact=True).click()
        expect(phone.locator(".problem")).to_contain_text("deleted")


def test_after_a_kill_all_are_at_their_step_and_a_tap_meanwhile_counts_once(device, tmp_path):
    port, path = free_port(), tmp_path / "rooms.sqlite"
    address = f"http://127.0.0.1:{port}"

    def start():
        command = [sys.executable, "-m", "tests.rooms.support", path, str(port)]
        server = stack.enter_context(subprocess.Popen(command, cwd=PROJECT))
        stack.callback(server.kill)
        until(listens)
        return server

    def listens():
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", port)) == 0

    with contextlib.ExitStack() as stack:
        server, room = start(), open_room(address)
        phone = joined(device, f"{address}/join/{room['code']}", "Ann")
        Client(stack, address, "teacher", **room).do("start")
        bo = Client(stack, address, "player", code=room["code"], token=token(1))
        bo.do("join", "Bo")
        tap(phone, "#object1")
        result = phone.inner_text(".result")
        before = bo.do("choose", 4, round=1)["view"]
        server.kill()
        server.wait()
        expect(phone.locator("#notice")).to_contain_text("No connection")
        assert phone.inner_text(".result") == result
        tap(phone, "#stay")
        start()
        expect(phone.locator("footer")).to_contain_text("You stayed at Night Owl")
        bo = Client(stack, address, "player", code=room["code"], token=token(1))
        assert bo.first["view"] == before
        bo.do("stay", False, round=1)
        expect(phone.locator(".round")).to_have_text("Round 2 of 20")
    with Store(path) as store:
        table = room_table(store.load(room["code"])).query("person == 1").sort_values("player")
    assert table[["choice", "stayed"]].values.tolist() == [[1, 1], [4, 0]]


def test_be_a_chooser_survives_a_double_tap_a_reload_and_a_second_tab(device, rooms):
    phone = device(f"{rooms}/be-a-chooser?max_rounds=2&run_seed=1", **PHONE)
    press(phone, "Let's eat")
    phone.wait_for_timeout(500)
    phone.dblclick("#object3")
    result = phone.inner_text(".result")
    phone.reload()
    assert phone.inner_text(".result") == result
    other = phone.context.new_page()
    other.goto(phone.url)
    tap(other, "#stay")
    expect(phone.locator("footer")).to_contain_text(re.compile(r"Your neighbours: \d stayed"))
    press(phone, "The rules")
    press(phone, "New game")
    press(phone, "Cancel")
    phone.wait_for_timeout(500)
    phone.press("#object0", "Enter")
    expect(phone.locator("#stay")).to_be_focused()
    tap(phone, "#leave")
    expect(phone.locator(".truth")).to_contain_text("Good:")
    assert phone.evaluate(OVERFLOWS) == []
    press(phone, "New game")
    expect(phone.locator(".round")).to_have_text("Round 1 of 2")
    assert "run_seed" not in phone.url
    phone.goto(f"{rooms}/be-a-chooser?k=99")
    expect(phone.locator(".problem")).to_contain_text("k=99")


@pytest.mark.parametrize("n_objects", [6, 9, 20])
def test_a_round_fits_a_small_phone_and_the_first_page_is_light(device, rooms, n_objects):
    room = open_room(rooms, n_objects=n_objects, worlds=[{"k": 14, "chart": n_objects < 20}])
    phone = joined(device, f"{rooms}/join/{room['code']}", "Ann")
    sizes = phone.evaluate("performance.getEntries().map(e => e.transferSize ?? 0)")
    assert 10_000 < sum(sizes) < 50_000
    with contextlib.ExitStack() as stack:
        teacher = Client(stack, rooms, "teacher", **room)
        teacher.do("start")
        teacher.do("move_on", 1)
    expect(phone.locator(".round")).to_have_text("Round 2 of 20")
    assert phone.evaluate(OVERFLOWS) == []
    tap(phone, "#object0")
    phone.locator("#stay").wait_for()
    assert phone.evaluate(OVERFLOWS) == []


def test_the_projector_says_how_to_let_phones_in_and_its_controls_work(device, rooms):
    room = open_room(rooms)
    teacher = device(f"{rooms}/rooms/{room['code']}#{room['key']}")
    expect(teacher.locator(".warning")).to_contain_text("--host 0.0.0.0")
    assert room["key"] not in teacher.url + teacher.content()
    phone = joined(device, f"{rooms}/join/{room['code']}", "Ann")
    press(teacher, "Start")
    press(teacher, "Pause")
    expect(phone.locator("footer")).to_contain_text("Paused")
    teacher.select_option("#limit", "120")
    press(teacher, "Resume")
    expect(phone.locator(".clock")).to_contain_text(" s")
    press(teacher, "Ann")
    press(teacher, "Remove")
    expect(phone.locator("h1")).to_contain_text("given your seat to a bot")
